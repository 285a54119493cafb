#include "formats/kernels/triton.hpp"

#include "support/text.hpp"

namespace regbudget::tool {

bool may_be_triton_record(std::string_view text) {
  return trim(text).starts_with('{') &&
         (trim(text).starts_with(R"({"hash")") || contains_any(text, {"\"num_warps\"", "\"shared\""}));
}

std::string read_triton_record(const Json& json, Kernels& kernels) {
  ObjectReader object{json};
  const auto shared = object.required<std::uint32_t>("shared");
  const Threads warps{object.required<std::uint32_t>("num_warps")};
  MaybeNumber warp_size;
  object.visit("target", [&](const Json& target) {
    if (target.is_object()) ObjectReader{target}.optional("warp_size", warp_size);
  });
  object.optional("warp_size", warp_size);
  for (Kernel& kernel : kernels) {
    kernel.dynamic_lds = shared;
    kernel.dialect = Dialect::triton;
    kernel.required_workgroup = (warps * warp_size.value_or(kernel.wave_size.value_or(64))).value();
  }
  std::string options;
  for (const char* key : {"num_warps", "num_stages", "waves_per_eu", "matrix_instr_nonkdim", "kpack"}) {
    if (json.contains(key) && json[key].is_number())
      options += fmt::format("{}{}={}", options.empty() ? "" : " ", key, json[key].dump());
  }
  return options;
}

bool is_triton_record(std::string_view text) {
  return trim(text).starts_with('{') && contains(text, "\"hip\"") && contains(text, "\"num_warps\"") &&
         contains(text, "\"shared\"");
}

}  // namespace regbudget::tool
