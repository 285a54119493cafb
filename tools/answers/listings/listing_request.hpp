// Which functions of a file a question is about.
#pragma once

#include <algorithm>
#include <filesystem>

#include "answers/kernels/inspect.hpp"
#include "support/bad_input.hpp"
#include "support/names.hpp"
#include "support/progress.hpp"

namespace regbudget::tool {

struct ListingRequest {
  std::string path;
  // That function, or those with this in their name.
  std::string function;
  TargetChoice gpu;
  // The disassembler for binaries, or empty to look for one.
  std::string objdump;
  // Only the worst few of a long list are wanted.
  bool brief = false;
  // How those are chosen from a binary, before any is disassembled.
  KernelOrder worst_by = KernelOrder::waves;
  ProgressSink progress;
  // What if its kernels were launched so?
  Maybe<Range<Threads>> workgroup{};
  Maybe<Bytes> dynamic_lds{};
  isa::AssemblerFlags assembler{};
  Project project{};

  [[nodiscard]] isa::AssemblerOptions assembling(std::shared_ptr<const TextPlace> place = {}) const {
    return {gpu.id, gpu.wave_size == 64, objdump, assembler, std::move(place)};
  }

  [[nodiscard]] KernelRequest kernels(std::string name = {}) const {
    return {
        .name = std::move(name), .gpu = gpu, .workgroup = workgroup, .dynamic_lds = dynamic_lds, .project = project};
  }
};

// Keeps the one with exactly the `wanted` name, or else all that have it in theirs.
template <class Item, class Name>
void keep_named(std::vector<Item>& items, const std::string& wanted, Name name_of) {
  const bool is_exact = !wanted.empty() && std::ranges::count(items, wanted, name_of) != 0;
  std::erase_if(items, [&](const Item& item) {
    const std::string& name = std::invoke(name_of, item);
    return is_exact ? name != wanted : !is_named(name, wanted);
  });
  if (items.empty()) refuse("no function has '{}' in its name", wanted);
}

}  // namespace regbudget::tool
