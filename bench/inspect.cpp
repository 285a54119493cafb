// Listing the kernels of Debian's rocSPARSE, against LLVM's tools.
#include "comparison.hpp"

namespace bench {

void add_inspect() {
  const std::string library = "/usr/lib/*/librocsparse.so.0";
  const std::string folder = "'" REGBUDGET_BINARY_DIR "/bench/rocsparse'";
  // The peer writes beside its input, so it gets a copy. Making and clearing that is not timed.
  const Body tools =
      command("sh -c 'cd \"$0\" && llvm-objdump-22 --offloading copy.so && llvm-readelf-22 --notes copy.so.*amdgcn*' " +
              folder);
  const Body peer = [=](benchmark::State& state) {
    output_of("mkdir -p " + folder + " && cp -u " + library + " " + folder + "/copy.so");
    tools(state);
    output_of("rm " + folder + "/copy.so.*");
  };
  add({"`inspect --json` on rocSPARSE", "`llvm-objdump --offloading`, `llvm-readelf --notes`",
       command("'" REGBUDGET_BINARY_DIR "/regbudget' inspect --json " + library), peer, true});
  // Whatever diff takes beyond reading both sides is the pairing.
  const std::string ours = "'" REGBUDGET_BINARY_DIR "/regbudget' ";
  add({"`diff` of rocSPARSE with itself", "reading it twice, with `check`",
       command(ours + "diff " + library + " " + library),
       command("sh -c 'for i in 1 2; do \"$0\" check --min-waves 0 " + library + "; done' " + ours), true});
  const std::string profiles = "'" REGBUDGET_BINARY_DIR "/bench/profiles'";
  output_of("test -d " + profiles + " || python3 '" REGBUDGET_SOURCE_DIR "/scripts/make_profiles.py' " + profiles +
            " 1000000");
  const auto listing = [&](const std::string& name) {
    return command(ours + "inspect --target MI300X " + profiles + "/" + name);
  };
  add({"`inspect` on a database of a million dispatches", "the same rows as CSV", listing("1_results.db"),
       listing("1_kernel_trace.csv"), true});
}

}  // namespace bench
