// The hook for Triton runs the code generator, and asks this what to try and what to keep.
#include "answers/tuning/rebuild.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>

#include "module.hpp"

namespace regbudget::python {

void add_rebuild(nb::module_& module) {
  using namespace tool;
  using Candidate = std::tuple<std::string, std::string, bool>;
  using Unlocked = nb::call_guard<nb::gil_scoped_release>;
  nb::class_<TritonLaunch>(module, "TritonLaunch")
      .def("__init__", [](TritonLaunch* launch, std::uint32_t threads, std::uint32_t lds, bool has_fixed_waves) {
        new (launch) TritonLaunch{Threads{threads}, Bytes{lds}, has_fixed_waves};
      });
  module.def("is_worth_rebuilding", is_worth_rebuilding);
  const auto next_candidate = [](Rebuild& rebuild) {
    const Maybe<RebuildCandidate> next = rebuild.next_candidate();
    return next ? Candidate{next->method, next->mir, next->needs_scheduler} : std::optional<Candidate>{};
  };
  nb::class_<Rebuild>(module, "Rebuild")
      .def(nb::init<std::filesystem::path, std::filesystem::path, const TritonLaunch&>())
      .def("next_candidate", next_candidate, Unlocked{})
      .def(
          "offer",
          [](Rebuild& rebuild, const std::filesystem::path& file) -> std::optional<std::string> {
            return rebuild.offer(file);
          },
          Unlocked{})
      .def("gain", &Rebuild::gain);
}

}  // namespace regbudget::python
