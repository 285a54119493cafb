#include <regbudget/regbudget.h>

static_assert(__cplusplus == 201703L);

int main() {
  regbudget_target target;
  regbudget_limits limits{};
  limits.size = sizeof limits;
  const bool answered = regbudget_find_target("gfx942", nullptr, &target) == REGBUDGET_OK &&
                        regbudget_get_limits(&target, 4, &limits) == REGBUDGET_OK;
  return answered && limits.total_vgprs == 512 / 4 ? 0 : 1;
}
