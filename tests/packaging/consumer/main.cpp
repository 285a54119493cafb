#include <regbudget/regbudget.hpp>

int main() {
  using namespace regbudget;
  return occupancy(gfx942, {.vgprs = Vgprs{130}}).waves.max == Waves{3} ? 0 : 1;
}
