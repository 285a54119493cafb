#include "discovery/triton_cache.hpp"

#include "formats/kernels/triton.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

bool has_any(const SiblingFiles& siblings, const std::string& name, std::initializer_list<const char*> extensions) {
  return std::ranges::any_of(extensions,
                             [&](const char* extension) { return siblings.has(with_extension(name, extension)); });
}

}  // namespace

std::string triton_code(const SiblingFiles& siblings, const std::string& name) {
  if (!is_one_of(extension_of(name), {".json", ".hsaco", ".amdgcn"}) ||
      !has_any(siblings, name, {".json", ".ttir", ".ttgir"}))
    return "";
  for (const char* extension : {".hsaco", ".amdgcn"}) {
    if (std::string code = with_extension(name, extension); siblings.has(code)) return code;
  }
  return "";
}

std::string add_triton_record(const SiblingFiles& siblings, const std::string& code, Kernels& kernels) {
  const std::string record = with_extension(code, ".json");
  return at_place(file_name(record), [&]() -> std::string {
    if (!siblings.has(record)) refuse("this record of Triton's is missing, and with it the kernel's LDS");
    // What cannot be parsed may be Triton's, so only sound JSON can be passed over as another tool's.
    const Json json = parse_json(siblings.open(record).text());
    const bool is_tritons = has_triton_launch(json) || has_any(siblings, code, {".amdgcn", ".ttir", ".ttgir"});
    return is_tritons ? read_triton_record(json, kernels) : "";
  });
}

}  // namespace regbudget::tool
