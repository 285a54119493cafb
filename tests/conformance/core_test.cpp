// The core against LLVM 22's own functions, in every mode of every processor.
#include "oracle.hpp"
#include "support/json.hpp"
#include "support/query.hpp"

using namespace regbudget;
namespace b = backend;

namespace {

template <class Check>
void for_each_mode(Check check) {
  for (const oracle::json& mode : oracle::modes()) {
    INFO(mode);
    check(tool::choose_target(mode["target"].get<std::string>(),
                              {Rules::llvm22, mode.value("wave_size", 0U), mode.value("cu_mode", false),
                               mode.value("dynamic_vgpr_block", 0U)}),
          oracle::kernel_for(mode));
  }
}

}  // namespace

TEST_CASE("every register count gives LLVM's waves") {
  for_each_mode([](const Target& target, const b::Kernel& k) {
    const unsigned block = target.mode().dynamic_vgpr_block;
    for (unsigned count = 0; count <= 2100; ++count) {
      REQUIRE(waves_by_vgprs(target, TotalVgprs{count}).value() == b::waves_by_vgprs(k.gcn, count, block));
      REQUIRE(waves_by_sgprs(target, Sgprs{count}).value() == b::waves_by_sgprs(k.gcn, count));
    }
    for (unsigned waves = 1; waves <= b::max_waves(k.mc); ++waves) {
      REQUIRE(limits(target, Waves{waves}) ==
              Limits{TotalVgprs{b::max_vgprs(k.mc, waves, block)}, Sgprs{b::max_sgprs(k.mc, waves, true)}});
    }
  });
}

TEST_CASE("every pair of bank counts gives LLVM's footprint") {
  for_each_mode([](const Target& target, const b::Kernel& k) {
    REQUIRE((target.gpu().agpr_file != AgprFile::none) == k.has_agprs);
    for (int vgprs = 0; k.has_agprs && vgprs <= 260; ++vgprs) {
      for (int agprs = 0; agprs <= 260; ++agprs) {
        REQUIRE(total_vgprs(target, Vgprs{vgprs}, Agprs{agprs}) ==
                TotalVgprs{b::combined_vgprs(k.shared_file, agprs, vgprs)});
      }
    }
  });
}

TEST_CASE("every range of workgroup waves at every LDS step gives LLVM's range") {
  for_each_mode([](const Target& target, const b::Kernel& k) {
    std::size_t differences = 0;
    for (unsigned groups = 1; groups <= 82; ++groups) {
      for (const unsigned lds : {b::lds(k.mc) / groups, (b::lds(k.mc) / groups) + 1}) {
        for (unsigned low = 1; low <= 1024; low += target.wave_size()) {
          for (unsigned high = 1024; high >= low; high -= target.wave_size()) {
            const Range<Waves> ours = waves_by_workgroup(target, Bytes{lds}, {Threads{low}, Threads{high}});
            if (b::Pair{ours.min.value(), ours.max.value()} != b::waves_by_workgroup(k.common, lds, {low, high}))
              ++differences;
          }
        }
      }
    }
    REQUIRE(differences == 0);
  });
}

TEST_CASE("descriptor fields and special SGPRs are LLVM's") {
  for_each_mode([](const Target& target, const b::Kernel& k) {
    for (unsigned count = 0; count <= target.addressable_vgprs().value(); ++count) {
      REQUIRE(encode_descriptor(target, with_total_vgprs(target, {}, TotalVgprs{count}))->vgpr_field ==
              b::vgpr_field(k.mc, count));
    }
    for (unsigned count = 0; target.gpu().sgpr_file != Sgprs{} && count <= b::addressable_sgprs(k.mc); ++count) {
      REQUIRE(encode_descriptor(target, {.sgprs = Sgprs{count}})->sgpr_field == b::sgpr_field(k.mc, count));
    }
    if (target.gpu().has_fixed_sgprs) return;
    for (const bool vcc : {false, true}) {
      for (const bool flat_scratch : {false, true}) {
        REQUIRE(with_special_sgprs(target, {}, {vcc, flat_scratch}).value() ==
                b::special_sgprs(k.mc, vcc, flat_scratch, k.has_xnack));
      }
    }
  });
}

TEST_CASE("random requests get LLVM's answers") {
  unsigned seed = 1000;
  for (const oracle::json& mode : oracle::modes()) {
    for (const oracle::json& request : oracle::random_requests(mode, ++seed, 200)) {
      INFO(request);
      support::require_contains(support::answer(request), oracle::answer(request));
    }
  }
}
