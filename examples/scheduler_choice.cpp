// A scheduler picks between two orders of a region by their peak pressures.
#include <cstdio>
#include <regbudget/regbudget.hpp>

using namespace regbudget;

int main() {
  const Budget allowed = budget(gfx908);  // No launch bounds: 64 VGPRs and 102 SGPRs.
  const Pressure loads_first{.sgprs = Sgprs{110}, .vgprs = Vgprs{64}};
  const Pressure interleaved{.sgprs = Sgprs{112}, .vgprs = Vgprs{63}};

  // Both spill SGPRs, but only one has a VGPR left to hold them.
  const bool interleave = rank(gfx908, allowed, interleaved) < rank(gfx908, allowed, loads_first);
  const Excess over = excess(gfx908, allowed, interleave ? interleaved : loads_first);
  std::printf("%s: %u SGPRs spill to lanes, vectors %s\n", interleave ? "interleaved" : "loads first",
              over.sgprs.value(), over.vectors_fit() ? "fit" : "spill");
}
