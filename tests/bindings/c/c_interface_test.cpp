// The C interface, against `query` and against arguments that a C caller can get wrong.
#include <regbudget/regbudget.h>

#include <cstring>

#include "support/json.hpp"
#include "support/query.hpp"
#include "support/random.hpp"

using nlohmann::json;

namespace {

template <class Struct>
Struct sized() {
  Struct blank{};
  blank.size = sizeof blank;
  return blank;
}

json or_null(std::uint32_t figure) { return figure == REGBUDGET_NONE ? json() : json(figure); }

json resource_names(std::uint32_t bits) {
  json names = json::array();
  for (const auto& [bit, name] : {std::pair{REGBUDGET_VGPRS, "vgprs"},
                                  {REGBUDGET_SGPRS, "sgprs"},
                                  {REGBUDGET_LDS, "lds"},
                                  {REGBUDGET_WORKGROUP, "workgroup"},
                                  {REGBUDGET_SLOTS, "slots"}}) {
    if ((bits & static_cast<std::uint32_t>(bit)) != 0) names.push_back(name);
  }
  return names;
}

template <class Struct>
json next_step(const Struct& from) {
  json step;
  for (const auto& [key, figure] : {std::pair{"waves", from.next_waves},
                                    {"total_vgprs", from.next_total_vgprs},
                                    {"sgprs", from.next_sgprs},
                                    {"lds", from.next_lds}}) {
    if (figure != REGBUDGET_NONE) step[key] = figure;
  }
  return step;
}

template <class Get>
json advice_list(Get get) {
  json list = json::array();
  auto advice = sized<regbudget_advice>();
  while (get(list.size(), &advice) == REGBUDGET_OK) {
    json& entry = list.emplace_back(json{{"code", advice.code}, {"message", advice.message}});
    for (const regbudget_figure& figure : std::span{advice.figures, advice.figure_count}) {
      entry[figure.key] = figure.text != nullptr ? json(figure.text) : json(figure.value);
      if (std::strcmp(figure.key, "resources") == 0) entry[figure.key] = resource_names(figure.value);
    }
  }
  return list;
}

void must(regbudget_status status) {
  if (status != REGBUDGET_OK) throw std::invalid_argument{regbudget_message(status)};
}

// One random question, which it puts to the C interface while it writes down the same request for `query`.
class Question {
 public:
  explicit Question(support::Random& random) : random_(&random) {}

  json ask() {
    constexpr std::array names{"gfx900",  "gfx908",  "gfx90a:xnack-", "MI300X", "RX 7900 XTX",
                               "gfx1201", "gfx1250", "90402",         "gfx9999"};
    constexpr std::array ops{"target", "limits", "budget", "fit", "compare", "occupancy", "occupancy", "occupancy"};
    const std::string op = request["op"] = ops[below(ops.size())];
    const char* name = names[below(names.size())];
    request["target"] = name;
    auto mode = sized<regbudget_mode>();
    if (below(5) == 0) request["rules"] = mode.rules = std::array{"llvm22", "llvm19", "gcc"}[below(3)];
    if (below(9) == 0) request["wave_size"] = mode.wave_size = 32 * (1 + below(2));
    if (below(9) == 0) request["cu_mode"] = (mode.cu_mode = 1) != 0;
    if (below(30) == 0) request["dynamic_vgpr_block"] = mode.dynamic_vgpr_block = 16;
    must(regbudget_find_target(name, &mode, &target_));
    if (op == "target") return target();
    if (op == "limits") return limits();
    if (op == "budget") return budget();
    if (op == "fit") return fit();
    return op == "compare" ? compare() : occupancy();
  }

  json request;

 private:
  std::uint32_t below(std::size_t bound) { return random_->below(bound); }

  // One time in `rarity` it is given, and now and then it is absurd.
  std::uint32_t maybe(json& object, const char* key, std::uint32_t most, std::uint32_t rarity = 2) {
    return below(rarity) != 0 ? 0
                              : (object[key] = 1 + below(below(50) == 0 ? UINT32_MAX / 4 : most)).get<std::uint32_t>();
  }

  std::vector<regbudget_attribute> attributes() {
    std::vector<regbudget_attribute> list;
    for (const regbudget_attribute& one :
         std::to_array<regbudget_attribute>({{"amdgpu-flat-work-group-size", below(9) == 0 ? "256" : "1,256"},
                                             {"amdgpu-waves-per-eu", below(2) == 0 ? "2,3" : "5"},
                                             {"amdgpu-agpr-alloc", "30"},
                                             {"amdgpu-lds-size", "20000"},
                                             {"amdgpu-dynamic-vgpr-block-size", "16"}})) {
      if (below(3) == 0) request["attributes"][one.name] = list.emplace_back(one).value;
    }
    return list;
  }

  regbudget_budget budget_of(const std::vector<regbudget_attribute>& list) {
    auto allowed = sized<regbudget_budget>();
    must(regbudget_get_budget(&target_, list.data(), list.size(), &allowed));
    return allowed;
  }

  regbudget_pressure pressure(const char* key) {
    json& object = request[key] = json::object();
    return {sizeof(regbudget_pressure),      maybe(object, "sgprs", 130),        maybe(object, "vgprs", 300),
            maybe(object, "agprs", 300, 5),  maybe(object, "avgprs", 200),       maybe(object, "sgpr_tuples", 9),
            maybe(object, "vgpr_tuples", 9), maybe(object, "agpr_tuples", 9, 9), maybe(object, "avgpr_tuples", 9)};
  }

  json target() {
    auto it = sized<regbudget_target_info>();
    must(regbudget_get_target_info(&target_, &it));
    return {
        {"name", it.name},
        {"wave_size", it.wave_size},
        {"max_waves", it.max_waves},
        {"simds", it.simds},
        {"wgp_mode", it.wgp_mode != 0},
        {"lds_bytes", it.lds_bytes},
        {"vgpr_file", it.vgpr_file},
        {"vgpr_granule", it.vgpr_granule},
        {"agpr_file", it.agpr_file},
        {"addressable_vgprs", it.addressable_vgprs},
        {"addressable_sgprs", it.addressable_sgprs},
        {"card", it.card == nullptr ? json() : json{{"name", it.card}, {"compute_units", or_null(it.compute_units)}}}};
  }

  json limits() {
    auto most = sized<regbudget_limits>();
    must(regbudget_get_limits(&target_, request["waves"] = below(12), &most));
    return {{"total_vgprs", most.total_vgprs}, {"sgprs", most.sgprs}};
  }

  json budget() {
    const std::vector<regbudget_attribute> list = attributes();
    const regbudget_budget it = budget_of(list);
    return {{"total_vgprs", it.total_vgprs},
            {"vgprs", it.vgprs},
            {"agprs", it.agprs},
            {"sgprs", it.sgprs},
            {"waves_per_eu", {it.min_waves_per_eu, it.max_waves_per_eu}},
            {"workgroup", {it.min_workgroup, it.max_workgroup}},
            {"capped_by", it.capped_by},
            {"advice", advice_list([&](std::size_t i, regbudget_advice* out) {
               return regbudget_get_budget_advice(&target_, list.data(), list.size(), i, out);
             })}};
  }

  json fit() {
    const regbudget_pressure live = pressure("pressure");
    auto allowed = sized<regbudget_budget>();
    if (below(2) == 0) {
      allowed = budget_of(attributes());
    } else {
      must(regbudget_get_wave_budget(&target_, request["waves"] = below(12), &allowed));
    }
    auto it = sized<regbudget_fit>();
    must(regbudget_get_fit(&target_, &allowed, &live, &it));
    return {
        {"outcome", it.outcome},
        {"tight", it.tight != 0},
        {"fits", it.fits != 0},
        {"vectors_fit", it.vectors_fit != 0},
        {"margin", {{"vgprs", it.margin_vgprs}, {"agprs", it.margin_agprs}, {"total_vgprs", it.margin_total_vgprs}}},
        {"excess",
         {{"sgprs", it.excess_sgprs},
          {"spill_vgprs", it.excess_spill_vgprs},
          {"vgprs", it.excess_vgprs},
          {"agprs", it.excess_agprs},
          {"total_vgprs", it.excess_total_vgprs}}}};
  }

  json compare() {
    const regbudget_pressure a = pressure("a");
    const regbudget_pressure b = pressure("b");
    const std::uint32_t cap = maybe(request, "max_waves", 9);
    const regbudget_budget allowed = budget_of(attributes());
    regbudget_rank first;
    regbudget_rank second;
    std::int32_t less = 0;
    std::int32_t order = 0;
    must(regbudget_less(&target_, &allowed, &a, &b, cap, &less));
    must(regbudget_get_rank(&target_, &allowed, &a, cap, &first));
    must(regbudget_get_rank(&target_, &allowed, &b, cap, &second));
    must(regbudget_compare_ranks(&first, &second, &order));
    return {{"less", less != 0}, {"order", order}};
  }

  regbudget_launch launch() {
    regbudget_launch it{sizeof it,
                        maybe(request, "vgprs", 300),
                        maybe(request, "agprs", 256, 6),
                        maybe(request, "total_vgprs", 520, 8),
                        maybe(request, "sgprs", 110),
                        maybe(request, "lds", 70000),
                        maybe(request, "dynamic_lds", 30000, 6),
                        maybe(request, "workgroup", 1100),
                        0,
                        maybe(request, "waves_per_eu", 9, 5),
                        0,
                        maybe(request, "grid", 3000),
                        maybe(request, "compute_units", 9, 6)};
    if (it.workgroup != 0 && below(3) == 0) request["workgroup"] = {it.min_workgroup = 64, it.workgroup};
    if (it.min_waves_per_eu != 0 && below(2) == 0)
      request["waves_per_eu"] = {it.min_waves_per_eu, it.max_waves_per_eu = 4};
    return it;
  }

  json occupancy() {
    const regbudget_launch in = launch();
    auto it = sized<regbudget_occupancy>();
    must(regbudget_get_occupancy(&target_, &in, &it));
    json answer{{"waves", {it.min_waves, it.waves}},
                {"limited_by", resource_names(it.limited_by)},
                {"can_launch", it.can_launch != 0},
                {"total_vgprs", it.total_vgprs},
                {"by_vgprs", it.by_vgprs},
                {"by_sgprs", it.by_sgprs},
                {"next", next_step(it)},
                {"headroom",
                 {{"total_vgprs", it.headroom_total_vgprs}, {"sgprs", it.headroom_sgprs}, {"lds", it.headroom_lds}}},
                {"advice", advice_list([&](std::size_t i, regbudget_advice* out) {
                   return regbudget_get_launch_advice(&target_, &in, i, out);
                 })}};
    if (in.min_waves_per_eu != 0) answer["meets_waves_per_eu"] = it.meets_waves_per_eu != 0;
    auto held = sized<regbudget_residency>();
    if (regbudget_get_residency(&target_, &in, &held) == REGBUDGET_NO_WORKGROUP) return answer;
    answer["resident"] = {{"workgroups", held.workgroups},
                          {"waves", held.waves},
                          {"limited_by", resource_names(held.limited_by)},
                          {"next", next_step(held)}};
    if (held.compute_units != REGBUDGET_NONE) {
      answer["device"] = {{"compute_units", held.compute_units},
                          {"workgroups", held.device_workgroups},
                          {"rounds", or_null(held.rounds)},
                          {"last_round", or_null(held.last_round)}};
    }
    return answer;
  }

  support::Random* random_;
  regbudget_target target_{};
};

template <class Ask>
json null_if_refused(Ask ask) {
  try {
    return ask();
  } catch (const std::invalid_argument&) {
    return nullptr;
  }
}

regbudget_target mi300x() {
  regbudget_target target;
  REQUIRE(regbudget_find_target("MI300X", nullptr, &target) == REGBUDGET_OK);
  return target;
}

}  // namespace

TEST_CASE("C answers 10,000 random requests as query does, and refuses the same ones") {
  support::Random random{13};
  int refused = 0;
  for (int i = 0; i < 10'000; ++i) {
    Question question{random};
    const json ours = null_if_refused([&] { return question.ask(); });
    const json theirs = null_if_refused([&] { return support::answer(question.request); });
    INFO(question.request);
    REQUIRE(ours.is_null() == theirs.is_null());
    support::require_contains(theirs, ours);
    refused += ours.is_null() ? 1 : 0;
  }
  CHECK(refused > 1000);
  CHECK(refused < 5000);
}

TEST_CASE("a bad argument gets a code with a message") {
  const regbudget_target target = mi300x();
  const regbudget_target blank{};
  const regbudget_rank unranked{};
  const auto launch = sized<regbudget_launch>();
  const regbudget_attribute nameless{};
  auto occupancy = sized<regbudget_occupancy>();
  auto budget = sized<regbudget_budget>();
  regbudget_occupancy unsized{};
  std::int32_t order = 0;
  CHECK(regbudget_find_target(nullptr, nullptr, nullptr) == REGBUDGET_NULL_ARGUMENT);
  CHECK(regbudget_find_target("gfx942", nullptr, nullptr) == REGBUDGET_NULL_ARGUMENT);
  CHECK(regbudget_find_target("", nullptr, nullptr) == REGBUDGET_UNKNOWN_GPU);
  CHECK(regbudget_get_occupancy(nullptr, &launch, &occupancy) == REGBUDGET_NULL_ARGUMENT);
  CHECK(regbudget_get_occupancy(&target, nullptr, &occupancy) == REGBUDGET_NULL_ARGUMENT);
  CHECK(regbudget_get_occupancy(&target, &launch, nullptr) == REGBUDGET_NULL_ARGUMENT);
  CHECK(regbudget_get_occupancy(&blank, &launch, &occupancy) == REGBUDGET_NOT_INITIALIZED);
  CHECK(regbudget_get_occupancy(&target, &launch, &unsized) == REGBUDGET_BAD_SIZE);
  CHECK(regbudget_get_budget(&target, nullptr, 1, &budget) == REGBUDGET_NULL_ARGUMENT);
  CHECK(regbudget_get_budget(&target, &nameless, 1, &budget) == REGBUDGET_NULL_ARGUMENT);
  CHECK(regbudget_compare_ranks(&unranked, &unranked, &order) == REGBUDGET_NOT_INITIALIZED);
  CHECK(regbudget_describe_resources(REGBUDGET_VGPRS | REGBUDGET_LDS, nullptr, 99) == std::strlen("VGPRs and LDS"));
  CHECK(regbudget_gpu_name(SIZE_MAX) == nullptr);
  CHECK(std::string{regbudget_message(REGBUDGET_UNSUPPORTED_AGPRS)} == "this GPU has no AGPRs");
  for (const regbudget_status unknown : {INT32_MIN, -1, 99, 356, INT32_MAX})
    CHECK(std::string{regbudget_message(unknown)} == "unknown error");

  // A budget of zeros, and no workgroups, are absurd but have answers.
  const auto pressure = sized<regbudget_pressure>();
  auto fit = sized<regbudget_fit>();
  std::uint32_t bytes = 0;
  CHECK(regbudget_get_fit(&target, &budget, &pressure, &fit) == REGBUDGET_OK);
  CHECK(regbudget_get_max_lds(&target, 0, &bytes) == REGBUDGET_OK);
  CHECK(regbudget_get_max_lds(&target, 4, &bytes) == REGBUDGET_OK);
  CHECK(bytes == 65536 / 4);
}

TEST_CASE("a host's structs may be shorter or longer than ours") {
  const regbudget_target target = mi300x();
  auto older = sized<regbudget_launch>();
  older.size = offsetof(regbudget_launch, sgprs);
  older.vgprs = 130;
  older.lds = 65536;
  auto occupancy = sized<regbudget_occupancy>();
  occupancy.size = offsetof(regbudget_occupancy, limited_by);
  occupancy.limited_by = 77;
  REQUIRE(regbudget_get_occupancy(&target, &older, &occupancy) == REGBUDGET_OK);
  CHECK(occupancy.waves == 3);
  CHECK(occupancy.limited_by == 77);

  struct Newer {
    regbudget_launch known;
    std::uint64_t later;
  } newer{sized<regbudget_launch>(), 0};
  newer.known.size = sizeof newer;
  CHECK(regbudget_get_occupancy(&target, &newer.known, &occupancy) == REGBUDGET_OK);
  newer.later = 1;
  CHECK(regbudget_get_occupancy(&target, &newer.known, &occupancy) == REGBUDGET_BAD_SIZE);
}

TEST_CASE("a wave's share has its padding") {
  const regbudget_target target = mi300x();
  auto launch = sized<regbudget_launch>();
  launch.vgprs = 70;
  launch.agprs = 64;
  auto share = sized<regbudget_wave_share>();
  REQUIRE(regbudget_get_wave_share(&target, &launch, &share) == REGBUDGET_OK);
  // 72 + 64 registers give 3 waves, of 168 each.
  CHECK(std::tuple{share.vgprs, share.padding, share.agprs, share.unused, share.registers} ==
        std::tuple{70, 2, 64, 32, 168});
}

TEST_CASE("alignment and the descriptor reach C") {
  const regbudget_target target = mi300x();
  std::uint32_t multiple = 0;
  REQUIRE(regbudget_get_alignment(&target, "sgpr", 8, &multiple) == REGBUDGET_OK);
  CHECK(multiple == 4);
  REQUIRE(regbudget_get_alignment(&target, "agpr", 8, &multiple) == REGBUDGET_OK);
  CHECK(multiple == 2);
  CHECK(regbudget_get_alignment(&target, "xgpr", 8, &multiple) == REGBUDGET_UNKNOWN_KIND);
  CHECK(regbudget_get_alignment(&target, nullptr, 8, &multiple) == REGBUDGET_NULL_ARGUMENT);

  // The AGPRs begin at 72, and end at 136 = 17 * 8. Six of the SGPRs are special.
  regbudget_usage usage{sizeof usage, 70, 64, 30, 1, 0};
  auto fields = sized<regbudget_descriptor>();
  REQUIRE(regbudget_encode_descriptor(&target, &usage, &fields) == REGBUDGET_OK);
  CHECK(std::tuple{fields.vgpr_field, fields.sgpr_field, fields.accum_field} == std::tuple{16, 3, 17});
  auto counts = sized<regbudget_allocation>();
  REQUIRE(regbudget_decode_descriptor(&target, &fields, &counts) == REGBUDGET_OK);
  CHECK(std::tuple{counts.total_vgprs, counts.sgprs, counts.accum_offset} == std::tuple{136, 32, 72});
  std::string text;
  auto line = sized<regbudget_directive>();
  for (std::size_t i = 0; regbudget_get_directive(&target, &usage, i, &line) == REGBUDGET_OK; ++i)
    text += std::string{line.name} + " " + std::to_string(line.value) + "\n";
  CHECK(text ==
        ".amdhsa_next_free_vgpr 136\n.amdhsa_next_free_sgpr 24\n.amdhsa_accum_offset 72\n.amdhsa_reserve_vcc 0\n");

  usage.vgprs = 257;
  CHECK(regbudget_encode_descriptor(&target, &usage, &fields) == REGBUDGET_TOO_MANY_REGISTERS);
  CHECK(regbudget_get_directive(&target, &usage, 0, &line) == REGBUDGET_TOO_MANY_REGISTERS);
  fields.sgpr_field = 16;
  CHECK(regbudget_decode_descriptor(&target, &fields, &counts) == REGBUDGET_TOO_MANY_REGISTERS);
}
