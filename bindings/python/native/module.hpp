// The native half of the Python package. Answers cross as the command's own JSON, so both always agree.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

namespace regbudget::python {

namespace nb = nanobind;

void add_files(nb::module_& module);
void add_occupancy(nb::module_& module);
void add_pool(nb::module_& module);
void add_rebuild(nb::module_& module);
void add_tuning(nb::module_& module);

}  // namespace regbudget::python
