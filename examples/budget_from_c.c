/* A C99 host asks for a kernel's waves with the advice on them, and for what its allocator will do with a tile. */
#include <regbudget/regbudget.h>
#include <stdio.h>

static int failed(regbudget_status status) {
  if (status != REGBUDGET_OK) fprintf(stderr, "%s\n", regbudget_message(status));
  return status != REGBUDGET_OK;
}

int main(int argc, char** argv) {
  regbudget_target target;
  if (failed(regbudget_find_target(argc > 1 ? argv[1] : "MI300X", NULL, &target))) return 1;

  const regbudget_launch launch = {.size = sizeof launch, .vgprs = 130, .workgroup = 256};
  regbudget_occupancy occupancy = {.size = sizeof occupancy};
  if (failed(regbudget_get_occupancy(&target, &launch, &occupancy))) return 1;
  printf("%u waves per SIMD\n", occupancy.waves);
  regbudget_advice advice = {.size = sizeof advice};
  for (size_t i = 0; regbudget_get_launch_advice(&target, &launch, i, &advice) == REGBUDGET_OK; ++i)
    puts(advice.message);

  const regbudget_attribute bounds = {"amdgpu-flat-work-group-size", "256,256"};
  const regbudget_pressure tile = {.size = sizeof tile, .vgprs = 40, .avgprs = 256};
  regbudget_budget budget = {.size = sizeof budget};
  regbudget_fit fit = {.size = sizeof fit};
  if (failed(regbudget_get_budget(&target, &bounds, 1, &budget)) ||
      failed(regbudget_get_fit(&target, &budget, &tile, &fit)))
    return 1;
  printf("The tile's outcome is '%s', with %u of %u registers left.\n", fit.outcome, fit.margin_total_vgprs,
         budget.total_vgprs);
  return 0;
}
