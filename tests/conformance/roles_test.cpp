// The roles of registers, against kernels whose registers can be counted from their source.
#include <fmt/format.h>

#include <string>

#include "support/json.hpp"
#include "support/shell.hpp"

namespace {

// Compiles a file of tests/kernels to `k`.
void compile_for_roles(const support::Scratch& dir, const std::string& file, const std::string& flags) {
  dir.succeed(
      fmt::format("clang-22 -x hip --cuda-device-only --no-gpu-bundle-output -O3 -nogpulib -nogpuinc {} "
                  "$SOURCE/tests/kernels/{} -o k",
                  flags, file));
}

// The registers of each role, which must be those of the groups.
nlohmann::json roles_in(const support::Scratch& dir, const std::string& function) {
  const auto peak = nlohmann::json::parse(dir.succeed("regbudget peak k --json --objdump llvm-objdump-22 --function " +
                                                      function))["functions"][0]["peaks"][0];
  nlohmann::json summed{{"accumulator", 0}, {"address", 0}, {"load", 0}, {"invariant", 0}, {"other", 0}};
  for (const nlohmann::json& group : peak["groups"]) {
    nlohmann::json& sum = summed.at(group["role"].get<std::string>());
    sum = sum.get<int>() + group["registers"].get<int>();
  }
  CHECK(summed == peak["roles"]);
  summed["before_loop"] = peak["addresses_before_loop"];
  return summed;
}

}  // namespace

TEST_CASE("registers have the roles that the source gives them") {
  const support::Scratch dir;
  for (const char* flags : {"--offload-arch=gfx900 -S", "--offload-arch=gfx942 -S", "--offload-arch=gfx1100 -c",
                            "--offload-arch=gfx900 -S -mllvm -stop-after=machine-scheduler"}) {
    compile_for_roles(dir, "roles.hip", flags);
    // A kernel also holds its thread's id and an index, which may take any role.
    const auto check = [&](const char* function, const char* role, int counted, int more) {
      const nlohmann::json found = roles_in(dir, function);
      INFO(flags << ": " << function << " has " << found.dump());
      CHECK(found[role] >= counted);
      CHECK(found[role] <= counted + more);
    };
    check("sums", "accumulator", 48, 2);
    check("sums", "invariant", 24, 2);
    check("pointers", "address", 40, 2);
    check("pointers", "before_loop", 40, 2);
    check("loads", "load", 32, 0);
  }
}

TEST_CASE("the stencil holds addresses, and the attention kernel accumulators") {
  const support::Scratch dir;
  compile_for_roles(dir, "stencil.hip", "--offload-arch=gfx942 -S");
  CHECK(roles_in(dir, "stencil")["address"] > 100);
  support::require_text(dir.succeed("regbudget peak k"), "For fewer addresses, ");
  // The results are 2 x 8 x 4 registers, and the scores 2 x 4 x 4. The queries are 2 x 8 x 2.
  compile_for_roles(dir, "attention.hip", "--offload-arch=gfx942 -S");
  const nlohmann::json found = roles_in(dir, "attention");
  INFO(found.dump());
  CHECK(found["accumulator"] >= 64);
  CHECK(found["accumulator"] <= 100);
  CHECK(found["invariant"] >= 32);
  CHECK(found["address"] < 20);
}
