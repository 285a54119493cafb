#include <regbudget/regbudget.hpp>

regbudget::Waves host_waves(regbudget::TotalVgprs used) { return waves_by_vgprs(regbudget::gfx942, used); }
