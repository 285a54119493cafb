// Version 2.1.0 of the format that code reviews show beside the source.
#include <array>
#include <filesystem>
#include <set>

#include "render/json.hpp"
#include "render/kernels/kernels.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

struct RuleWords {
  std::string_view id;
  std::string_view fault;
  std::string_view remedy;
};

constexpr std::string_view find_spills = "'regbudget spills' shows where, and 'regbudget tune' tries the remedies.";
constexpr std::string_view find_scratch = "'regbudget spills' tells its spills from its private variables.";
constexpr std::string_view renew_baseline =
    "If that is meant, write the baseline again with 'regbudget inspect --json'.";

constexpr auto rule_words = std::to_array<RuleWords>(
    {{"baseline", "A kernel has fewer waves, more spills or more scratch than in the baseline.", renew_baseline},
     {"max_scratch", "A kernel uses more scratch than is allowed.", find_scratch},
     {"max_spills", "A kernel spills more VGPRs than is allowed.", find_spills},
     {"min_waves", "A kernel has too few resident waves.", "'regbudget peak' shows what limits it, and what must go."},
     {"no_loop_spills", "A kernel spills or reloads inside a loop.", find_spills},
     {"no_scratch", "A kernel uses scratch.", find_scratch},
     {"no_spills", "A kernel spills registers.", find_spills},
     {"strict", "A kernel was added or removed since the baseline.", renew_baseline}});

// Braces would be placeholders, and brackets links.
Json sarif_message(std::string_view words) {
  std::string text;
  for (const char c : printable(words)) {
    if (c == '{' || c == '}') text += c;
    if (c == '[' || c == ']' || c == '\\') text += '\\';
    text += c;
  }
  return {{"text", text}};
}

// A review knows its files by their paths in the checkout, which is where a job runs.
std::string uri_of(const std::filesystem::path& file) {
  std::error_code unknown;
  const std::filesystem::path whole = std::filesystem::absolute(file, unknown).lexically_normal();
  const std::filesystem::path inside = whole.lexically_relative(std::filesystem::current_path(unknown));
  const bool is_inside = !inside.empty() && *inside.begin() != "..";
  std::string uri = is_inside ? "" : "file://";
  for (const char c : (is_inside ? inside : whole).string()) {
    const bool is_plain = is_digit(c) || (lower_case(c) >= 'a' && lower_case(c) <= 'z') || contains("/-._~", {&c, 1});
    uri += is_plain ? std::string{c} : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

Json sarif_result(const Violation& violation) {
  const KernelKey& kernel = violation.kernel;
  Json place;
  place["artifactLocation"]["uri"] = uri_of(violation.place ? violation.place->file : kernel.file);
  // Code scanning drops a result without a line.
  place["region"]["startLine"] = violation.place ? violation.place->line : 1;
  Json result{{"ruleId", violation.rule}, {"level", "error"}};
  result["message"] = sarif_message(kernel_title(kernel) + ": " + violation.message);
  result["locations"][0]["physicalLocation"] = std::move(place);
  result["locations"][0]["logicalLocations"][0] = {{"name", kernel.name}, {"kind", "function"}};
  return result;
}

}  // namespace

std::string sarif_log(const CheckAnswer& answer) {
  Json run{{"results", Json::array()}};
  std::set<std::string_view> rules;
  for (const Violation& violation : answer.violations) {
    run["results"].push_back(sarif_result(violation));
    rules.insert(violation.rule);
  }
  Json& driver = run["tool"]["driver"] = {{"name", "regbudget"}, {"rules", Json::array()}};
  for (const auto& [id, fault, remedy] : rule_words) {
    if (!rules.contains(id)) continue;
    driver["rules"].push_back({{"id", id},
                               {"shortDescription", sarif_message(fault)},
                               {"fullDescription", sarif_message(fmt::format("{} {}", fault, remedy))},
                               {"help", sarif_message(remedy)}});
  }
  Json& invocation = run["invocations"][0] = {{"executionSuccessful", answer.complete()}};
  for (const auto* errors : {&answer.survey.found.errors, &answer.unknown}) {
    for (const std::string& error : *errors)
      invocation["toolExecutionNotifications"].push_back({{"level", "error"}, {"message", sarif_message(error)}});
  }
  Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"][0] = std::move(run);
  return json_line(log) + "\n";
}

}  // namespace regbudget::tool
