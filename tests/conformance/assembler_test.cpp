// What the library tells a generator to write, against llvm-mc.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <regbudget/directives.hpp>
#include <regbudget/regbudget.hpp>
#include <regbudget/register_pool.hpp>

#include "support/shell.hpp"
#include "support/test.hpp"

using namespace regbudget;

namespace {

constexpr std::array assembled_gpus{"gfx600", "gfx700", "gfx802",  "gfx803",  "gfx900",  "gfx908",  "gfx90a",
                                    "gfx942", "gfx950", "gfx1010", "gfx1030", "gfx1100", "gfx1201", "gfx1250"};

std::string assembler(const Target& target) {
  return fmt::format("llvm-mc-22 -triple amdgcn-amd-amdhsa -mcpu={} -mattr=+wavefrontsize{}{}", target.name(),
                     target.wave_size(), target.mode().xnack == Feature::off ? ",-xnack" : "");
}

// The register fields of one 64-byte descriptor. RSRC3 is at byte 44, and RSRC1 at 48.
DescriptorFields fields_in(std::string_view descriptor) {
  const auto byte = [&](std::size_t at) { return std::uint32_t{static_cast<unsigned char>(descriptor.at(at))}; };
  return {byte(48) & 63, (byte(48) >> 6 | byte(49) << 2) & 15, byte(44) & 63};
}

void check_directives(const Target& target) {
  std::string source = ".rodata\n";
  std::vector<DescriptorFields> expected;
  const std::uint32_t most_sgprs = budget(target, Waves{1}).sgprs.value();
  for (std::uint32_t i = 0; i < 4 * most_sgprs; ++i) {
    const SpecialSgprs used{.vcc = (i & 1) != 0, .flat_scratch = (i & 2) != 0};
    RegisterPool pool{target};
    REQUIRE(pool.take(RegisterKind::sgpr, 1 + (i / 4)));
    REQUIRE(pool.take(RegisterKind::vgpr, 1 + (i * 5 % target.gpu().bank_vgprs.value())));
    if (target.gpu().agpr_file != AgprFile::none && i % 3 != 0)
      REQUIRE(pool.take(RegisterKind::agpr, 1 + (i * 7 % 256)));
    expected.push_back(*encode_descriptor(target, pool.usage(used)));
    source += fmt::format(".amdhsa_kernel k{}\n", i);
    for (const Directive& line : *directives(target, pool.usage(used), used))
      source += fmt::format("{} {}\n", line.name, line.value);
    source += ".end_amdhsa_kernel\n";
  }
  const std::string bytes = support::Scratch{}.succeed(
      assembler(target) + " -filetype=obj -o k.o && llvm-objcopy-22 --dump-section .rodata=k.bin k.o && cat k.bin",
      source);
  REQUIRE(bytes.size() == 64 * expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    INFO(assembler(target) << ", kernel " << i);
    REQUIRE(fields_in(std::string_view{bytes}.substr(64 * i)) == expected[i]);
  }
}

// An instruction that names `count` registers from `first`.
std::string naming(RegisterKind kind, std::uint32_t first, std::uint32_t count) {
  const std::string tuple = fmt::format("{}[{}:{}]", name(kind).front(), first, first + count - 1);
  if (kind == RegisterKind::sgpr)
    return fmt::format("s_load_dword{} {}, s[0:1], 0", count == 1 ? "" : fmt::format("x{}", count), tuple);
  return fmt::format("ds_read_b{} {}, v0", 32 * count, tuple);
}

void check_alignment(const Target& target, RegisterKind kind, std::initializer_list<std::uint32_t> counts) {
  std::string source;
  std::vector<bool> allowed;
  for (const std::uint32_t count : counts) {
    for (std::uint32_t first = 0; first <= 8; ++first) {
      source += naming(kind, first, count) + "\n";
      allowed.push_back(first % alignment(target, kind, count) == 0);
    }
  }
  const std::string errors = support::Scratch{}.run(assembler(target), source).err;
  for (std::size_t line = 1; line <= allowed.size(); ++line) {
    INFO(target.name() << ", " << name(kind) << ", line " << line << "\n" << errors);
    REQUIRE(allowed[line - 1] == (errors.find(fmt::format("<stdin>:{}:", line)) == std::string::npos));
  }
}

}  // namespace

TEST_CASE("the directives assemble to the fields that encode_descriptor gives") {
  for (const char* gpu : assembled_gpus) check_directives(*find_target(gpu));
  for (const char* id : {"gfx900:xnack-", "gfx90a:xnack-", "gfx942:xnack-"}) check_directives(*find_target(id));
  for (const char* gpu : {"gfx1030", "gfx1100", "gfx1201"}) check_directives(*find_target(gpu, {.wave_size = 64}));
}

TEST_CASE("llvm-mc refuses exactly the tuples that are not aligned") {
  for (const char* gpu : assembled_gpus) {
    const Target target = *find_target(gpu);
    check_alignment(target, RegisterKind::sgpr, {1, 2, 4, 8, 16});
    check_alignment(target, RegisterKind::vgpr, {1, 2});
    // gfx6 has no wider read of LDS.
    if (target.name() != "gfx600") check_alignment(target, RegisterKind::vgpr, {3, 4});
    if (target.gpu().agpr_file == AgprFile::shared) check_alignment(target, RegisterKind::agpr, {1, 2, 3, 4});
  }
}

TEST_CASE("the toy compiler's kernel assembles, also if it spills, and has the figures that it promised") {
  const support::Scratch dir;
  // 64 sums of 4 registers are more than the 168 of 3 waves.
  for (const auto& [tile, spills] : {std::pair{" 5 5 3", false}, {" 8 8 3", true}}) {
    const std::string source = dir.succeed("'" REGBUDGET_TOY_COMPILER "'" + std::string{tile});
    dir.write("tile.s", source);
    dir.succeed(assembler(gfx942) + " -filetype=obj tile.s -o tile.o");
    const nlohmann::json kernel =
        nlohmann::json::parse(dir.succeed("regbudget inspect --json tile.s"))["kernels"].at(0);
    INFO(kernel);
    support::require_text(
        source.substr(0, source.find('\n')),
        fmt::format("{} VGPRs, {} bytes of scratch: 3 waves", kernel["total_vgprs"].dump(), kernel["scratch"].dump()));
    CHECK(kernel["waves"].at(1) == 3);
    const std::string loop = source.substr(0, source.find(".LBB2:")).substr(source.find(".LBB1:"));
    CHECK((loop.find("scratch_") != std::string::npos) == spills);
    CHECK((spills || (loop.find("_mov_") == std::string::npos && loop.find("v_accvgpr") == std::string::npos)));
  }
}
