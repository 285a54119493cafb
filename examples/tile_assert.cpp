// A GEMM tile that stops the build if it ever costs a wave.
#include <cstdio>
#include <regbudget/regbudget.hpp>

using namespace regbudget;

namespace {

// Each thread accumulates rows x columns floats in AGPRs, and stages both operands in VGPRs.
constexpr Usage tile(int rows, int columns) {
  return {.vgprs = Vgprs{(4 * (rows + columns)) + 28},
          .agprs = Agprs{rows * columns},
          .sgprs = Sgprs{48},
          .workgroup = exactly(Threads{256})};
}

// A target also serves as a template argument.
template <const Target& Chip>
constexpr Waves tile_waves = occupancy(Chip, tile(16, 8)).waves.max;

static_assert(tile_waves<gfx942> >= Waves{2}, "the tile no longer leaves room for a second wave");

}  // namespace

int main() {
  std::printf("gfx908: %u waves, gfx942: %u waves\n", tile_waves<gfx908>.value(), tile_waves<gfx942>.value());
}
