// What regbudget.toml says of a project's kernels.
#pragma once

#include <ranges>
#include <regbudget/regression.hpp>
#include <string>
#include <vector>

#include "support/names.hpp"
#include "support/numbers.hpp"

namespace regbudget::tool {

// The launch of a kernel, and the rules of the gate for it.
struct KernelSettings {
  Maybe<Range<Threads>> workgroup{};
  Maybe<Bytes> dynamic_lds{};
  Maybe<Waves> min_waves{};
  Maybe<bool> no_spills{};
  // Of VGPRs.
  MaybeNumber max_spills{};
  Maybe<bool> no_loop_spills{};
  Maybe<bool> no_scratch{};
  Maybe<Bytes> max_scratch{};

  [[nodiscard]] bool has_rule() const {
    return min_waves || no_spills == true || max_spills || no_loop_spills == true || no_scratch == true || max_scratch;
  }
};

// `visit` gets a key and its member.
void each_rule(auto visit) {
  visit("min_waves", &KernelSettings::min_waves);
  visit("no_spills", &KernelSettings::no_spills);
  visit("max_spills", &KernelSettings::max_spills);
  visit("no_loop_spills", &KernelSettings::no_loop_spills);
  visit("no_scratch", &KernelSettings::no_scratch);
  visit("max_scratch", &KernelSettings::max_scratch);
}

void each_setting(auto visit) {
  visit("workgroup", &KernelSettings::workgroup);
  visit("dynamic_lds", &KernelSettings::dynamic_lds);
  each_rule(visit);
}

struct Project {
  struct Entry {
    std::string pattern;
    std::uint32_t line = 0;
    KernelSettings settings{};
  };

  // Empty if there is no file.
  std::string path{};
  KernelSettings common{};
  Tolerance tolerance{};
  std::vector<Entry> entries{};

  // `flags` win over the entries, a later entry over an earlier one, and any entry over what is common.
  [[nodiscard]] KernelSettings settings_for(std::string_view symbol, KernelSettings flags) const {
    const auto fill_from = [&](const KernelSettings& weaker) {
      each_setting([&](std::string_view, auto member) {
        if (!(flags.*member)) flags.*member = weaker.*member;
      });
    };
    if (!entries.empty()) {
      const KernelNames names{symbol};
      for (const Entry& entry : std::views::reverse(entries)) {
        if (names.match(entry.pattern)) fill_from(entry.settings);
      }
    }
    fill_from(common);
    return flags;
  }

  void add_note(std::vector<std::string>& notes) const {
    if (!path.empty()) notes.push_back("the project's settings come from " + path);
  }
};

}  // namespace regbudget::tool
