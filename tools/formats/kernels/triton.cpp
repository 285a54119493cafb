#include "formats/kernels/triton.hpp"

#include "formats/json.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

bool has_any(const Shelf& shelf, const std::string& name, std::initializer_list<const char*> extensions) {
  return std::ranges::any_of(extensions,
                             [&](const char* extension) { return shelf.has(with_extension(name, extension)); });
}

}  // namespace

std::string triton_code(const Shelf& shelf, const std::string& name) {
  if (!is_one_of(extension_of(name), {".json", ".hsaco", ".amdgcn"}) ||
      !has_any(shelf, name, {".json", ".ttir", ".ttgir"}))
    return "";
  for (const char* extension : {".hsaco", ".amdgcn"}) {
    if (std::string code = with_extension(name, extension); shelf.has(code)) return code;
  }
  return "";
}

std::string add_triton_record(const Shelf& shelf, const std::string& code, Kernels& kernels) {
  const std::string record = with_extension(code, ".json");
  return at_place(file_name(record), [&]() -> std::string {
    if (!shelf.has(record)) refuse("this record of Triton's is missing, and with it the kernel's LDS");
    // What cannot be parsed may be Triton's, so only sound JSON can be passed over as another tool's.
    const Json json = parse_json(shelf.open(record).text());
    const bool is_tritons =
        json.contains("num_warps") || json.contains("shared") || has_any(shelf, code, {".amdgcn", ".ttir", ".ttgir"});
    if (!is_tritons) return "";
    ObjectReader object{json};
    const auto shared = object.required<std::uint32_t>("shared");
    const Threads warps{object.required<std::uint32_t>("num_warps")};
    Figure warp_size;
    object.visit("target", [&](const Json& target) {
      if (target.is_object()) ObjectReader{target}.optional("warp_size", warp_size);
    });
    object.optional("warp_size", warp_size);
    for (Kernel& kernel : kernels) {
      kernel.dynamic_lds = shared;
      kernel.required_workgroup = (warps * warp_size.value_or(kernel.wave_size.value_or(64))).value();
    }
    std::string options;
    for (const char* key : {"num_warps", "num_stages", "waves_per_eu", "matrix_instr_nonkdim", "kpack"}) {
      if (json.contains(key) && json[key].is_number())
        options += fmt::format("{}{}={}", options.empty() ? "" : " ", key, json[key].dump());
    }
    return options;
  });
}

bool is_triton_record(std::string_view text) {
  return trim(text).starts_with('{') && contains(text, "\"hip\"") && contains(text, "\"num_warps\"") &&
         contains(text, "\"shared\"");
}

}  // namespace regbudget::tool
