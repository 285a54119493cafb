// The questions about files. Each takes its inputs, and its options as a JSON object.
#include "answers/what_if/protocol.hpp"
#include "formats/json.hpp"
#include "interruptible.hpp"
#include "project.hpp"
#include "render/kernels/kernels.hpp"
#include "render/listings/listings.hpp"

namespace regbudget::python {
namespace {

using namespace regbudget::tool;

// Each is a path with None, or a name with the content.
using Inputs = std::vector<std::pair<nb::bytes, nb::object>>;
// The JSON, and the report for people.
using Reports = std::pair<std::string, std::string>;

struct Call {
  std::vector<Input> inputs;
  ProgressSink progress;
};

std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

isa::AssemblerFlags read_assembler_flags(ObjectReader& options) {
  isa::AssemblerFlags flags;
  options.optional("include_dirs", flags.folders);
  options.optional("defsym", flags.symbols);
  return flags;
}

KernelRequest read_kernels(const Call& call, ObjectReader& options) {
  KernelRequest request{.paths = call.inputs, .progress = call.progress};
  request.gpu = read_target_choice(options);
  options.optional("name", request.name);
  options.optional("workgroup", request.workgroup);
  options.optional("dynamic_lds", request.dynamic_lds);
  options.optional("objdump", request.objdump);
  request.assembler = read_assembler_flags(options);
  request.project = project_of(options);
  options.optional("halved_vgprs", request.halved_vgprs);
  options.visit("exclude", [&](const Json& patterns) {
    read_json(patterns.is_array() ? patterns : Json::array({patterns}), request.exclude);
  });
  return request;
}

ListingRequest read_listing(const Call& call, ObjectReader& options) {
  ListingRequest request;
  request.path = call.inputs.at(0).path;
  request.progress = call.progress;
  request.gpu = read_target_choice(options);
  options.optional("function", request.function);
  options.optional("objdump", request.objdump);
  request.assembler = read_assembler_flags(options);
  options.optional("workgroup", request.workgroup);
  options.optional("dynamic_lds", request.dynamic_lds);
  request.project = project_of(options);
  return request;
}

template <class AnyRequest>
Reports report(const AnyRequest& request, const ObjectReader& options) {
  options.finish();
  const auto result = answer(request);
  Reports reports;
  write_json(result, [&](std::string_view piece) { reports.first += piece; });
  // A list of kernels has a table of its own.
  if constexpr (!std::is_same_v<AnyRequest, InspectRequest>) reports.second = text_report(result, {});
  return reports;
}

Reports inspect(const Call& call, ObjectReader& options) {
  InspectRequest request;
  request.input = read_kernels(call, options);
  if (std::string order; options.optional("sort", order)) request.order = parse_kernel_order(order);
  options.optional("top", request.top);
  options.optional("read_code", request.reads_binaries);
  request.reads_assembly = true;
  return report(request, options);
}

void read_rules(ObjectReader& options, CheckRequest& request) {
  each_rule([&](const char* key, auto rule) { options.optional(key, request.rules.*rule); });
}

void validate_rules(std::string_view rules) {
  const Json tree = parse_json(rules);
  ObjectReader options{tree};
  CheckRequest request;
  read_rules(options, request);
  options.finish();
}

// The baseline comes last among the inputs, since a path need not be UTF-8.
Reports check(const Call& call, ObjectReader& options) {
  CheckRequest request;
  request.input = read_kernels(call, options);
  if (options.required<bool>("has_baseline")) {
    request.baseline = call.inputs.back().path;
    request.input.paths.pop_back();
  }
  read_rules(options, request);
  options.optional("strict", request.strict);
  options.optional("only_new", request.only_new);
  options.optional("with_places", request.with_places);
  if (!request.with_places) return report(request, options);
  options.finish();
  return {"", sarif_log(answer(request))};
}

Reports diff(const Call& call, ObjectReader& options) {
  DiffRequest request{read_kernels(call, options)};
  options.optional("source", request.with_source);
  return report(request, options);
}

Reports peak(const Call& call, ObjectReader& options) {
  PeakRequest request;
  request.input = read_listing(call, options);
  std::vector<std::string> kinds;
  options.optional("kind", kinds);
  for (const std::string& kind : kinds) request.kinds.push_back(parse_peak_kind(kind));
  options.optional("block", request.block);
  if (Range<Threads> lines; options.optional("lines", lines))
    request.lines = Request<std::uint32_t>{lines.min.value(), lines.max.value()};
  if (std::string place; options.optional("at", place)) {
    if (request.block || request.lines) refuse("at excludes block and lines");
    parse_place(place, request);
  }
  options.optional("all_places", request.all_places);
  options.finish();
  request.with_values = true;
  PeakAnswer result = answer(request);
  Reports reports;
  write_json(result, [&](std::string_view piece) { reports.first += piece; });
  // The report for people lists the groups alone.
  for (FunctionPeaks& function : result.functions) {
    for (PeakFinding& finding : function.findings) finding.peak.values.clear();
  }
  reports.second = text_report(result, {});
  return reports;
}

Reports spills(const Call& call, ObjectReader& options) {
  const ListingRequest listing = read_listing(call, options);
  return report(SpillsRequest{call.inputs, listing}, options);
}

Reports pressure_svg(const Call& call, ObjectReader& options) {
  PressureRequest request{read_listing(call, options)};
  request.input.brief = true;
  return {"", pressure_chart(answer(request))};
}

void add(nb::module_& module, const char* name, Reports (*ask)(const Call&, ObjectReader&)) {
  module.def(name, [ask](const Inputs& given, std::string_view options) {
    std::vector<Input> inputs;
    for (const auto& [path, content] : given) {
      inputs.push_back({std::string{view_of(path)}});
      if (!content.is_none()) inputs.back().content = buffer_of(std::string{view_of(nb::cast<nb::bytes>(content))});
    }
    return interruptible([ask, inputs = std::move(inputs), tree = parse_json(options)](const ProgressSink& progress) {
      ObjectReader reader{tree};
      return ask({inputs, progress}, reader);
    });
  });
}

}  // namespace

void add_files(nb::module_& module) {
  module.def("validate_rules", validate_rules);
  add(module, "inspect", inspect);
  add(module, "check", check);
  add(module, "diff", diff);
  add(module, "peak", peak);
  add(module, "spills", spills);
  add(module, "pressure_chart", pressure_svg);
}

}  // namespace regbudget::python
