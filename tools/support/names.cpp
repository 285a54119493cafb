#include "support/names.hpp"

// Without this, libiberty declares a basename that clashes with the C library's.
#define HAVE_DECL_BASENAME 1
#include <fmt/format.h>
#include <fnmatch.h>
#include <libiberty/demangle.h>
#include <utf8/core.h>
#include <utf8/unchecked.h>

#include <stdexcept>

#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// C0 and C1 controls, the overrides that reorder a line, and the two code points that XML forbids.
bool is_control(std::uint32_t c) {
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
         c == 0xfffe || c == 0xffff;
}

void append_escaped(std::string_view bytes, std::string& text) {
  for (const char byte : bytes) text += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
}

std::string demangle(std::string_view symbol, int options) {
  std::string name{symbol};
  if (!name.starts_with("_Z") || name.size() > limit::mangled_name) return name;
  // A short symbol can stand for gigabytes. This demangler holds no memory, so its output may simply be broken off.
  const auto append = [](const char* piece, std::size_t size, void* text) {
    if (static_cast<std::string*>(text)->append(piece, size).size() > limit::demangled_name)
      throw std::length_error{"name"};
  };
  try {
    std::string readable;
    return cplus_demangle_v3_callback(name.c_str(), options | DMGL_NO_RECURSE_LIMIT, append, &readable) != 0 ? readable
                                                                                                             : name;
  } catch (const std::length_error&) {
    return name;
  }
}

std::string instance_name(std::string_view symbol) {
  constexpr std::string_view unnamed = "(anonymous namespace)::";
  // A profile has names that are demangled already.
  std::string name = demangle(symbol, DMGL_NO_OPTS);
  if (name.starts_with("void ")) name.erase(0, 5);
  if (const std::size_t at = name.find(unnamed); at < name.find('<')) name.erase(at, unnamed.size());
  if (name.ends_with(')'))
    name.resize(name.find(">(") == std::string::npos ? std::min(name.find('('), name.size()) : name.find(">(") + 1);
  return name;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  const char* const end = end_of(text);
  for (const char* next = text.data(); next != end;) {
    for (const char* const invalid = utf8::find_invalid(next, end); next != invalid;) {
      const char* const start = next;
      if (is_control(utf8::unchecked::next(next))) {
        append_escaped({start, next}, result);
      } else {
        result.append(start, next);
      }
    }
    if (next != end) append_escaped({next++, 1}, result);
  }
  return result;
}

std::string shortened(std::string_view text, std::size_t width) {
  if (text.size() <= width) return printable(text);
  const std::size_t tail = width / 4;
  return printable(text.substr(0, width - tail - 3)) + "..." + printable(text.substr(text.size() - tail));
}

std::string demangled(std::string_view symbol) { return demangle(symbol, DMGL_PARAMS); }

bool is_named(std::string_view symbol, std::string_view part) {
  return contains(symbol, part) || contains(demangled(symbol), part);
}

std::string template_name(std::string_view symbol) { return std::string{before_any(instance_name(symbol), "<")}; }

KernelNames::KernelNames(std::string_view symbol)
    : names_{std::string{symbol}, demangled(symbol), instance_name(symbol), template_name(symbol)} {}

bool KernelNames::match(const std::string& pattern) const {
  return std::ranges::any_of(names_, [&](const std::string& name) {
    return name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  });
}

std::string kernel_words(std::string_view symbol) {
  std::string name = demangled(symbol);
  if (name == symbol && !name.ends_with(')')) return shortened(name, 200);
  // Every kernel returns void, and its template arguments tell it from its kin better than its parameters do.
  if (name.starts_with("void ")) name.erase(0, 5);
  if (const std::size_t parameters = name.find(">("); parameters != std::string::npos) name.resize(parameters + 1);
  return shortened(name, 90);
}

}  // namespace regbudget::tool
