// A kernel that checks its own tile against the budget of its launch bounds. No ROCm is needed to compile it:
//   clang++ -x hip -std=c++20 --offload-arch=gfx942 --cuda-device-only -nogpulib -nogpuinc -Iinclude -c
//   device_assert.hip
#include <regbudget/regbudget.hpp>

namespace rb = regbudget;

constexpr int threads = 256;

template <int Tile>
__attribute__((global, amdgpu_flat_work_group_size(threads, threads))) void accumulate(float* data, int steps) {
  // The tile, and a guess for addresses and temporaries.
  constexpr rb::Pressure needed{.vgprs = rb::Vgprs{Tile + 16}};
  constexpr rb::Budget allowed = rb::budget(rb::gfx942, {.workgroup = rb::exactly(rb::Threads{threads})});
  static_assert(rb::excess(rb::gfx942, allowed, needed).fits(), "the tile would spill");
  static_assert(rb::occupancy(rb::gfx942, {.vgprs = needed.vgprs}).waves.max >= rb::Waves{4}, "the tile costs waves");

  float sum[Tile] = {};
  float* row = data + (__builtin_amdgcn_workitem_id_x() * Tile);
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < Tile; ++i) sum[i] += row[i] * static_cast<float>(step);
  }
  for (int i = 0; i < Tile; ++i) row[i] = sum[i];
}

template __attribute__((global)) void accumulate<64>(float*, int);
