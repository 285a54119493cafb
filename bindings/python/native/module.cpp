#include "module.hpp"

#include <system_error>

#include "cli/process.hpp"
#include "interruptible.hpp"
#include "render/json.hpp"
#include "render/what_if/what_if.hpp"
#include "support/text.hpp"

namespace regbudget::python {
namespace {

std::string query(std::string_view request) {
  const auto answer = [text = std::string{request}](const tool::ProgressSink&) {
    return tool::json_line(tool::query_json(tool::answer_query(tool::parse_json(text))));
  };
  // Only a request with a function in it can take long.
  return tool::contains(request, "\"blocks\"") ? interruptible(answer) : answer({});
}

std::string occupancy_chart(std::string_view request) {
  return tool::occupancy_chart(std::get<WhatIf>(tool::answer_query(tool::parse_json(request))));
}

int run_command(const std::vector<nb::bytes>& arguments) {
  std::vector<const char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), &nb::bytes::c_str);
  return tool::run_process(static_cast<int>(arguments.size()), argv.data());
}

// A message may quote a file's bytes, which need not be UTF-8.
void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const tool::BadInput& error) {
    PyErr_SetString(PyExc_ValueError, tool::printable(error.what()).c_str());
  } catch (const std::system_error& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code().value(), tool::printable(error.what())).ptr());
  }
}

}  // namespace
}  // namespace regbudget::python

// NOLINTNEXTLINE: the macro is nanobind's.
NB_MODULE(_core, module) {
  using namespace regbudget::python;
  nb::register_exception_translator(translate);
  module.attr("version") =
      fmt::format("{}.{}.{}", REGBUDGET_VERSION_MAJOR, REGBUDGET_VERSION_MINOR, REGBUDGET_VERSION_PATCH);
  module.def("query", query);
  module.def("occupancy_chart", occupancy_chart, nb::call_guard<nb::gil_scoped_release>());
  module.def("run_command", run_command);
  add_files(module);
  add_occupancy(module);
  add_pool(module);
  add_rebuild(module);
  add_tuning(module);
}
