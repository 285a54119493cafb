#include "oracle.hpp"

#include <algorithm>

#include "support/random.hpp"

namespace oracle {
namespace {

namespace b = backend;
using Attributes = std::map<std::string, std::string>;
using support::Random;

constexpr std::array pressure_keys{"sgprs",       "vgprs",       "agprs",       "avgprs",
                                   "sgpr_tuples", "vgpr_tuples", "agpr_tuples", "avgpr_tuples"};

b::Pressure pressure_from(const json& counts) {
  b::Pressure pressure{};
  std::ranges::transform(pressure_keys, pressure.begin(), [&](const char* key) { return counts.value(key, 0U); });
  return pressure;
}

json answer_occupancy(const b::Kernel& k, const json& request, unsigned block) {
  const auto total = static_cast<unsigned>(b::combined_vgprs(k.shared_file, request["agprs"], request["vgprs"]));
  const unsigned by_vgprs = b::waves_by_vgprs(k.gcn, total, block);
  const unsigned by_sgprs = b::waves_by_sgprs(k.gcn, request["sgprs"]);
  const b::Pair by_workgroup = b::waves_by_workgroup(k.common, request["lds"], request["workgroup"].get<b::Pair>());
  const unsigned most = std::min({by_vgprs, by_sgprs, by_workgroup.second});
  return {{"total_vgprs", total},
          {"by_vgprs", by_vgprs},
          {"by_sgprs", by_sgprs},
          {"by_workgroup", by_workgroup},
          {"waves", b::Pair{std::min(by_workgroup.first, most), most}}};
}

json answer_fit(const b::Kernel& k, const json& request) {
  const b::Pressure pressure = pressure_from(request["pressure"]);
  b::PressureTarget target{};
  if (request.contains("waves")) {
    b::target_for_waves(&target, request["waves"], *k.body, pressure);
  } else {
    b::target_for_function(&target, *k.body, pressure);
  }
  json result{{"fits", b::satisfied(&target)}};
  // LLVM 22 overlooks the VGPRs that hold spilled SGPRs, so its advice counts only where none spill.
  if (!b::save_helps(&target, k.registers[0])) {
    result["saving_helps"] = {{"sgpr", false},
                              {"vgpr", b::save_helps(&target, k.registers[1])},
                              {"agpr", b::save_helps(&target, k.registers[2])}};
  }
  return result;
}

b::Pair random_workgroup(Random& random) {
  const auto size = [&] {
    return random.pick({1U, 32U, 64U, 128U, 192U, 256U, 320U, 512U, 1024U, random.between(1, 1024)});
  };
  const unsigned first = size();
  const unsigned second = random.chance(50) ? first : size();
  return std::minmax(first, second);
}

Attributes random_attributes(Random& random, unsigned max_waves) {
  const auto number = [&](unsigned top) { return std::to_string(random.between(0, top)); };
  const auto request = [&](unsigned top) {
    const std::string first = number(top);
    return random.chance(50) ? first : first + "," + number(top);
  };
  const b::Pair sizes =
      random.chance(90) ? random_workgroup(random) : b::Pair{random.between(0, 2), random.between(0, 2000)};
  Attributes attributes;
  if (random.chance(80))
    attributes["amdgpu-flat-work-group-size"] = std::to_string(sizes.first) + "," + std::to_string(sizes.second);
  if (random.chance(60)) attributes["amdgpu-waves-per-eu"] = request(max_waves + 1);
  if (random.chance(50)) attributes["amdgpu-agpr-alloc"] = request(random.pick({8U, 64U, 600U}));
  if (random.chance(20)) attributes["amdgpu-lds-size"] = number(random.pick({65536U, 400000U}));
  if (random.chance(25)) attributes["amdgpu-num-vgpr"] = number(600);
  if (random.chance(25)) attributes["amdgpu-num-sgpr"] = number(120);
  return attributes;
}

json random_pressure(Random& random, bool has_agprs, const json& near = json::object()) {
  constexpr std::array tops{260U, 300U, 300U, 60U, 4U, 4U, 4U, 4U};
  json pressure = json::object();
  for (std::size_t i = 0; i < tops.size(); ++i) {
    if (i % 4 >= 2 && !has_agprs) continue;
    const unsigned fresh = random.pick({0U, random.between(0, tops[i] / 3), random.between(0, tops[i])});
    const unsigned old = near.value(pressure_keys[i], fresh);
    pressure[pressure_keys[i]] = random.pick({old, old, old, old + 1, old + 64, fresh});
  }
  return pressure;
}

}  // namespace

std::vector<json> modes() {
  std::vector<json> all;
  for (const std::string& name : b::processors()) {
    all.push_back({{"target", name}});
    if (!name.starts_with("gfx1")) continue;
    if (!name.starts_with("gfx125")) {
      all.push_back({{"target", name}, {"wave_size", 64}});
      all.push_back({{"target", name}, {"cu_mode", true}});
      all.push_back({{"target", name}, {"wave_size", 64}, {"cu_mode", true}});
    }
    if (!name.starts_with("gfx12")) continue;
    for (const int block : {16, 32}) all.push_back({{"target", name}, {"dynamic_vgpr_block", block}});
  }
  for (json& mode : all) mode["rules"] = "llvm22";
  return all;
}

const b::Kernel& kernel_for(const json& request) {
  static b::Kernel kernel;
  std::string features = request.value("cu_mode", false) ? "+cumode," : "";
  if (request.contains("wave_size")) features += "+wavefrontsize" + request["wave_size"].dump();
  Attributes attributes = request.value("attributes", Attributes{});
  if (request.contains("dynamic_vgpr_block"))
    attributes["amdgpu-dynamic-vgpr-block-size"] = request["dynamic_vgpr_block"].dump();
  return kernel = b::make_kernel(request["target"], features, attributes);
}

json answer(const json& request) {
  const b::Kernel& k = kernel_for(request);
  const unsigned block = request.value("dynamic_vgpr_block", 0U);
  const std::string op = request["op"];
  if (op == "target") {
    return {{"wave_size", b::wave_size(k.mc)},
            {"max_waves", b::max_waves(k.mc)},
            {"simds", b::simds(k.mc)},
            {"lds_bytes", b::lds(k.mc)},
            {"vgpr_file", b::total_vgprs(k.mc)},
            {"vgpr_granule", b::vgpr_granule(k.mc, block)},
            {"addressable_vgprs", b::addressable_vgprs(k.mc, block)},
            {"addressable_sgprs", b::addressable_sgprs(k.mc)}};
  }
  if (op == "limits") {
    return {{"total_vgprs", b::max_vgprs(k.mc, request["waves"], block)},
            {"sgprs", b::max_sgprs(k.mc, request["waves"], true)}};
  }
  if (op == "budget") {
    const auto [vgprs, agprs] = b::vector_split(k.gcn, *k.function);
    return {{"waves_per_eu", b::waves_per_eu(k.common, *k.function)},
            {"sgprs", b::sgpr_budget(k.gcn, *k.function)},
            {"total_vgprs", b::vector_budget(k.gcn, *k.function)},
            {"vgprs", vgprs},
            {"agprs", agprs}};
  }
  if (op == "compare") {
    const b::Pressure a = pressure_from(request["a"]);
    return {{"less", b::less(&a, *k.body, pressure_from(request["b"]), request.value("max_waves", ~0U))}};
  }
  return op == "fit" ? answer_fit(k, request) : answer_occupancy(k, request, block);
}

std::vector<json> random_requests(const json& mode, unsigned seed, int count) {
  Random random{seed};
  const bool has_agprs = kernel_for(mode).has_agprs;
  const unsigned max_waves = b::max_waves(kernel_for(mode).mc);
  std::vector<json> requests{{{"op", "target"}}};
  for (int i = 0; i < count; ++i) {
    Attributes attributes = random_attributes(random, max_waves);
    const unsigned waves = random.between(1, max_waves);
    json pressure = random_pressure(random, has_agprs);
    requests.push_back({{"op", "limits"}, {"waves", waves}});
    requests.push_back({{"op", "occupancy"},
                        {"vgprs", random.between(0, 256)},
                        {"agprs", pressure.value("agprs", 0)},
                        {"sgprs", random.between(0, 108)},
                        {"workgroup", random_workgroup(random)},
                        {"lds", random.between(0, random.pick({0U, 8192U, 70000U}))}});
    requests.push_back({{"op", "budget"}, {"attributes", attributes}});
    // The ops below see a function body, and an empty one lacks the preloaded SGPRs that raise a small request.
    if (const auto sgprs = attributes.find("amdgpu-num-sgpr");
        sgprs != attributes.end() && std::stoi(sgprs->second) < 22) {
      attributes.erase(sgprs);
    }
    requests.push_back({{"op", "compare"},
                        {"attributes", attributes},
                        {"a", pressure},
                        {"b", random_pressure(random, has_agprs, pressure)}});
    if (random.chance(30)) requests.back()["max_waves"] = waves;
    if (random.chance(70)) {
      requests.push_back({{"op", "fit"}, {"attributes", attributes}, {"pressure", pressure}});
    } else {
      // LLVM 22 forgets the reserved SGPRs when it aims at a wave count, so only the vectors are compared.
      pressure["sgprs"] = 0;
      requests.push_back({{"op", "fit"}, {"waves", waves}, {"pressure", pressure}});
    }
  }
  for (json& request : requests) request.update(mode);
  return requests;
}

}  // namespace oracle
