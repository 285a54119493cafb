// What a reader makes of one file. Whatever it cannot turn into a kernel, it says here.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/isa/assembler.hpp"
#include "formats/kpack.hpp"
#include "model/kernel.hpp"
#include "support/expansion.hpp"
#include "support/input_limits.hpp"
#include "support/progress.hpp"

namespace regbudget::tool {

struct Findings {
  Kernels kernels{};
  // Why some finished kernels were not read. One bad piece of a file costs only its own kernels.
  std::vector<std::string> faults{};
  // GPU code that holds no finished kernel.
  std::vector<std::string> skipped{};
  // What the figures rest on.
  std::vector<std::string> notes{};
  // Its code is in other files.
  std::vector<KpackReference> references{};

  [[nodiscard]] bool empty() const {
    return kernels.empty() && faults.empty() && skipped.empty() && references.empty();
  }

  Kernel& add_kernel() {
    if (kernels.size() >= limit::kernels) refuse("more than {} kernels", limit::kernels);
    return kernels.emplace_back();
  }

  void add(Findings more) {
    if (kernels.capacity() == 0) kernels.swap(more.kernels);
    std::ranges::move(more.kernels, std::back_inserter(kernels));
    std::ranges::move(more.faults, std::back_inserter(faults));
    for (std::string& reason : more.skipped) add_once(skipped, std::move(reason));
    for (std::string& note : more.notes) add_once(notes, std::move(note));
  }

  // Runs `action`, and takes what it refuses as a fault.
  template <class Action>
  void attempt(Action action) {
    try {
      action();
    } catch (const BadInput& fault) {
      faults.emplace_back(fault.what());
    }
  }

  static void add_once(std::vector<std::string>& list, std::string text) {
    if (std::ranges::find(list, text) == list.end()) list.push_back(std::move(text));
  }
};

struct ReadOptions {
  ProgressSink progress{};
  // The kernels whose code to keep. Several threads may ask at once.
  std::function<bool(const Kernel&)> wants_code{};
  // A named file may be the output of `inspect --json`.
  bool takes_baseline = false;
  isa::AssemblerOptions assembler{};
  // Patterns of files and members to leave out.
  std::vector<std::string> exclude{};
  std::shared_ptr<Expansion> expansion = std::make_shared<Expansion>();

  // Gives one copy of `bytes` to those of `kernels` whose code is wanted.
  void keep_code(std::string_view bytes, Kernels& kernels) const {
    std::shared_ptr<const std::string> code;
    for (Kernel& kernel : kernels) {
      if (!kernel.code && (!wants_code || !wants_code(kernel))) continue;
      if (!code) code = std::make_shared<const std::string>(bytes);
      kernel.code = code;
    }
  }
};

}  // namespace regbudget::tool
