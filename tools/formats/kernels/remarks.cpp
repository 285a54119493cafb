#include <array>
#include <map>

#include "formats/kernels/readers.hpp"
#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

constexpr std::string_view name_label = " Function Name: ";
constexpr std::array<std::pair<std::string_view, Figure Kernel::*>, 9> labels{{
    {" TotalSGPRs: ", &Kernel::sgprs},
    {" SGPRs: ", &Kernel::sgprs},
    {" VGPRs: ", &Kernel::vgprs},
    {" AGPRs: ", &Kernel::agprs},
    {" ScratchSize [bytes/lane]: ", &Kernel::scratch},
    {" Occupancy [waves/SIMD]: ", &Kernel::printed_waves},
    {" SGPRs Spill: ", &Kernel::sgpr_spills},
    {" VGPRs Spill: ", &Kernel::vgpr_spills},
    {" LDS Size [bytes/block]: ", &Kernel::lds},
}};

std::string without_colour(std::string_view line) {
  std::string plain;
  while (!line.empty()) {
    plain += take_until(line, '\x1b');
    if (consume(line, "["))
      line.remove_prefix(std::min(line.size(), std::min(line.find_first_not_of("0123456789;"), line.size()) + 1));
  }
  return plain;
}

// The last word before the label, leaving out "remark:", which clang puts after the location and llc before it.
std::string_view location_in(std::string_view head) {
  head = trim(head);
  if (head.ends_with("remark:")) head = trim(head.substr(0, head.size() - 7));
  return head.substr(head.rfind(' ') + 1);
}

}  // namespace

Kernels read_remarks(std::string_view text) {
  Kernels kernels;
  // A parallel build mixes its jobs' lines, so each goes to the latest kernel at its source location.
  std::map<std::string, std::size_t, std::less<>> latest;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view raw = take_line(text);
    if (!contains(raw, "remark:")) continue;
    const std::string plain = without_colour(raw);
    const std::string_view line = std::string_view{plain}.substr(0, plain.find(" [-Rpass"));
    if (const std::size_t at = line.find(name_label); at != std::string_view::npos) {
      if (kernels.size() == limit::kernels) refuse("more than {} kernels", limit::kernels);
      latest[std::string{location_in(line.substr(0, at))}] = kernels.size();
      kernels.emplace_back().name = trim(line.substr(at + name_label.size()));
      continue;
    }
    for (const auto& [label, member] : labels) {
      const std::size_t at = line.find(label);
      const auto owner = at == std::string_view::npos ? latest.end() : latest.find(location_in(line.substr(0, at)));
      if (owner == latest.end()) continue;
      Figure& figure = kernels[owner->second].*member;
      if (figure) refuse("line {}: the remarks of two kernels are mixed; build with one job, or with make -O", number);
      // An expression stands where the count depends on a callee.
      figure = parse_integer(line.substr(at + label.size()));
    }
  }
  for (const Kernel& kernel : kernels) {
    if (!kernel.vgpr_spills) refuse("the remarks of '{}' are cut short, or mixed with another's", kernel.name);
  }
  return kernels;
}

}  // namespace regbudget::tool
