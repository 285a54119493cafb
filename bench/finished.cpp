// Explaining finished code, against assembling it and against listing its kernels.
#include <fstream>

#include "comparison.hpp"

namespace bench {
namespace {

// One function with `copies` times a loop of 100 instructions, around a masked write. Returns its path.
std::string long_kernel(int copies) {
  const std::string path = REGBUDGET_BINARY_DIR "/bench/long-" + std::to_string(copies) + ".s";
  std::ofstream out{path};
  out << "long:\n";
  for (int copy = 0; copy < copies; ++copy) {
    out << ".L" << copy << ":\n s_and_saveexec_b64 s[2:3], vcc\n v_mov_b32 v1, 0\n s_or_b64 exec, exec, s[2:3]\n";
    for (int i = 1; i <= 96; ++i) out << " v_fmac_f32 v" << i << ", v0, v" << i + 1 << "\n";
    out << " s_cbranch_scc1 .L" << copy << "\n";
  }
  out << " s_endpgm\n";
  return "'" + path + "'";
}

}  // namespace

void add_finished() {
  const std::string ours = "'" REGBUDGET_BINARY_DIR "/regbudget' ";
  const std::string assembly = " '" REGBUDGET_BINARY_DIR "/corpus/rocprim-gfx90a.s'";
  add({"`peak` on rocPRIM's assembly", "`llvm-mc`", command(ours + "peak" + assembly),
       command("llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx90a -filetype=obj -o /dev/null" + assembly), true});
  const std::string peak = "peak --target gfx90a ";
  add({"`peak` on 500,000 instructions", "10 of a tenth the size", command(ours + peak + long_kernel(5000)),
       command("sh -c 'for i in 0 1 2 3 4 5 6 7 8 9; do \"$0\" " + peak + "\"$1\"; done' " + ours + long_kernel(500)),
       true});
  const std::string library = " /usr/lib/*/librocsparse.so.0";
  std::string name = output_of(ours + "inspect --json --target gfx90a:xnack- --sort registers --top 1" + library);
  name.erase(0, name.find(R"({"name":")") + 9).erase(name.find('"'));
  add({"`peak` on one kernel of rocSPARSE", "`inspect` on all of it",
       command(ours + "peak --objdump llvm-objdump-22 --target gfx90a:xnack- --function " + name + library),
       command(ours + "inspect" + library), true});
}

}  // namespace bench
