#include "render/words.hpp"

#include <cxxabi.h>

#include <array>
#include <cstdlib>
#include <memory>

namespace regbudget::tool {

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string demangled(std::string_view symbol) {
  std::string name{symbol};
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> readable{
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free};
  return readable ? readable.get() : name;
}

std::string shortened(std::string_view text, std::size_t width) {
  if (text.size() <= width) return printable(text);
  const std::size_t tail = width / 4;
  return printable(text.substr(0, width - tail - 3)) + "..." + printable(text.substr(text.size() - tail));
}

std::string kernel_words(std::string_view symbol) {
  std::string name = demangled(symbol);
  if (name == symbol) return shortened(name, 200);
  // Every kernel returns void, and its template arguments tell it from its kin better than its parameters do.
  if (name.starts_with("void ")) name.erase(0, 5);
  if (const std::size_t parameters = name.find(">("); parameters != std::string::npos) name.resize(parameters + 1);
  return shortened(name, 90);
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? " and " : ", ";
    text += items[i];
  }
  return text;
}

std::string target_words(const Target& target) {
  std::string text = fmt::format("{} (wave{}", target.name(), target.wave_size());
  if (target.gpu().has_wgp) text += fmt::format(", {} mode", unit_word(target));
  if (const auto block = target.mode().dynamic_vgpr_block; block != 0)
    text += fmt::format(", dynamic VGPR blocks of {}", block);
  if (target.mode().rules != Mode{}.rules) text += fmt::format(", {} rules", name(target.mode().rules));
  return text + ")";
}

std::string_view unit_word(const Target& target) { return target.wgp_mode() ? "WGP" : "CU"; }

std::string limiter_words(ResourceSet limiters) {
  constexpr std::array<std::string_view, resources.size()> words{"VGPRs", "SGPRs", "LDS", "workgroup size",
                                                                 "wave slots"};
  std::vector<std::string> items;
  for (std::size_t i = 0; i < resources.size(); ++i) {
    if (limiters.contains(resources[i])) items.emplace_back(words[i]);
  }
  return listed(items);
}

std::string saving_words(const Target& target, const Usage& usage, const NextStep& step, Bytes lds) {
  std::vector<std::string> items;
  if (step.total_vgprs) {
    std::string_view what = "VGPRs";
    if (usage.agprs != Agprs{})
      what = target.gpu().agpr_file == AgprFile::shared ? "VGPRs and AGPRs together" : "in each vector bank";
    items.push_back(fmt::format("{} {} ({} fewer)", *step.total_vgprs, what,
                                total_vgprs(target, usage.vgprs, usage.agprs) - *step.total_vgprs));
  }
  if (step.sgprs) items.push_back(fmt::format("{} SGPRs ({} fewer)", *step.sgprs, usage.sgprs - *step.sgprs));
  if (step.lds) items.push_back(fmt::format("{} bytes of LDS ({} fewer)", *step.lds, lds - *step.lds));
  return "at most " + listed(items);
}

}  // namespace regbudget::tool
