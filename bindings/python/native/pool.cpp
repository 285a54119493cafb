// The register pool. What would be a caller's bug in C++ is a ValueError here.
#include <nanobind/stl/optional.h>

#include <regbudget/register_pool.hpp>

#include "answers/what_if/function_request.hpp"
#include "answers/what_if/protocol.hpp"
#include "module.hpp"

namespace regbudget::python {
namespace {

std::uint32_t checked_number(std::int64_t number) { return tool::Json(number).get<Vgprs>().value(); }

std::uint32_t checked_count(std::int64_t count) {
  if (count == 0) tool::refuse("count: at least 1");
  return checked_number(count);
}

void make_pool(RegisterPool* pool, std::string_view text) {
  const tool::Json json = tool::parse_json(text);
  tool::ObjectReader request{json};
  const auto [target, allowed] = tool::read_allowance(request);
  request.finish();
  const bool has_budget =
      !json.value("waves", tool::Json()).is_null() || !json.value("attributes", tool::Json()).is_null();
  new (pool) RegisterPool{has_budget ? RegisterPool{target, allowed} : RegisterPool{target}};
}

std::optional<std::uint32_t> take(RegisterPool& pool, std::string_view kind, std::int64_t count) {
  return pool.take(tool::parse_bank(kind), checked_count(count));
}

bool take_at(RegisterPool& pool, std::string_view kind, std::int64_t first, std::int64_t count) {
  return pool.take_at(tool::parse_bank(kind), checked_number(first), checked_count(count));
}

bool is_taken(const RegisterPool& pool, std::string_view kind, std::int64_t first, std::int64_t count) {
  return pool.is_taken(tool::parse_bank(kind), checked_number(first), checked_count(count));
}

void release(RegisterPool& pool, std::string_view kind, std::int64_t first, std::int64_t count) {
  if (!is_taken(pool, kind, first, count)) tool::refuse("a register that is not taken cannot be released");
  pool.release(tool::parse_bank(kind), checked_number(first), checked_count(count));
}

std::uint32_t high_water(const RegisterPool& pool, std::string_view kind) {
  return pool.high_water(tool::parse_bank(kind));
}

std::string usage_json(const RegisterPool& pool, bool vcc, bool flat_scratch) {
  return tool::Json(pool.usage({vcc, flat_scratch})).dump();
}

}  // namespace

void add_pool(nb::module_& module) {
  nb::class_<RegisterPool>(module, "Pool")
      .def("__init__", make_pool)
      .def("__deepcopy__", [](const RegisterPool& pool, nb::handle /*memo*/) { return pool; })
      .def("take", take)
      .def("take_at", take_at)
      .def("is_taken", is_taken)
      .def("release", release)
      .def("high_water", high_water)
      .def("usage", usage_json);
}

}  // namespace regbudget::python
