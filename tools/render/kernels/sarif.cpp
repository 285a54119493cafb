// Version 2.1.0 of the format that code reviews show beside the source.
#include <filesystem>
#include <set>

#include "render/json.hpp"
#include "render/kernels/kernels.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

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
  if (violation.place) place["region"]["startLine"] = violation.place->line;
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
  for (const std::string_view rule : rules) driver["rules"].push_back({{"id", rule}});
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
