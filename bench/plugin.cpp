// What the plug-in adds to the time of llc.
#include <fmt/format.h>

#include "comparison.hpp"

namespace bench {

void add_plugin() {
  const auto compare = [](const std::string& name, const std::string& files) {
    const auto llc = [&](std::string_view flags) {
      return command(fmt::format(
          R"(sh -ec 'for file; do gpu=${{file##*-}}; llc-22 {} -O3 -mcpu=${{gpu%.ll}} "$file" -o /dev/null; done' sh '{}'/corpus/{})",
          flags, REGBUDGET_BINARY_DIR, files));
    };
    add({"llc with the plug-in on " + name, "llc alone", llc("-load \"" REGBUDGET_BINARY_DIR "/regbudget-llvm.so\""),
         llc(""), true});
  };
  compare("rocPRIM", "rocprim-gfx90a.ll");
  compare("the pressed kernels", "pressed/*.ll");
}

}  // namespace bench
