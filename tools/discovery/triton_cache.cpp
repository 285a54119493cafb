#include "discovery/triton_cache.hpp"

#include "formats/kernels/triton.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

bool has_any(const SiblingFiles& siblings, const std::string& name, std::initializer_list<const char*> extensions) {
  return std::ranges::any_of(extensions,
                             [&](const char* extension) { return siblings.has(with_extension(name, extension)); });
}

// A user's own NAME.json, such as a baseline, may lie beside NAME.hsaco.
bool has_record(const SiblingFiles& siblings, const std::string& name) {
  const std::string record = with_extension(name, ".json");
  return siblings.has(record) &&
         at_place(file_name(record), [&] { return may_be_triton_record(siblings.open(record).head()); });
}

}  // namespace

std::string triton_code(const SiblingFiles& siblings, const std::string& name) {
  if (!is_one_of(extension_of(name), {".json", ".hsaco", ".amdgcn"})) return "";
  for (const char* extension : {".hsaco", ".amdgcn"}) {
    if (std::string code = with_extension(name, extension); siblings.has(code))
      return has_any(siblings, name, {".ttir", ".ttgir"}) || has_record(siblings, name) ? code : "";
  }
  return "";
}

void add_triton_record(const SiblingFiles& siblings, const std::string& code, Kernels& kernels, Source& source) {
  // Gluon has only the second.
  for (const char* extension : {".ttir", ".ttgir"}) {
    if (const std::string ir = with_extension(code, extension); source.specialization.empty() && siblings.has(ir))
      source.specialization = triton_specialization(siblings.open(ir).text());
  }
  const std::string record = with_extension(code, ".json");
  at_place(file_name(record), [&] {
    if (!siblings.has(record)) refuse("this record of Triton's is missing, and with it the kernel's LDS");
    read_triton_record(parse_json(siblings.open(record).text()), kernels, source);
  });
}

}  // namespace regbudget::tool
