// An autotuner asks for `waves` millions of times, so this path builds no JSON. It takes only plain requests, and
// leaves every other one to the protocol, which also has the words for what is wrong. The GIL guards its state.
#include <algorithm>
#include <deque>
#include <regbudget/cards.hpp>
#include <regbudget/typed_count.hpp>
#include <regbudget/what_if.hpp>

#include "module.hpp"
#include "support/numbers.hpp"

namespace regbudget::python {
namespace {

// The keywords that choose the target. Those of `each_field` follow them.
enum Key : std::uint8_t { target_key, rules_key, cu_mode_key, wave_size_key, dynamic_vgpr_block_key, first_field };

std::vector<PyObject*> interned_keys() {
  std::vector<PyObject*> keys;
  for (const char* key : {"target", "rules", "cu_mode", "wave_size", "dynamic_vgpr_block"})
    keys.push_back(PyUnicode_InternFromString(key));
  LaunchRequest request;
  each_field(request, [&](const char* key, auto&&...) { keys.push_back(PyUnicode_InternFromString(key)); });
  return keys;
}

tool::MaybeNumber count_in(PyObject* value) {
  if (!PyLong_CheckExact(value)) return {};
  int overflow = 0;
  const long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
  return number >= 0 && number <= UINT32_MAX ? static_cast<std::uint32_t>(number) : tool::MaybeNumber{};
}

Maybe<Request<std::uint32_t>> counts_in(PyObject* value) {
  if (const tool::MaybeNumber count = count_in(value)) return Request<std::uint32_t>{*count};
  if (!PyTuple_CheckExact(value) || PyTuple_GET_SIZE(value) != 2) return {};
  const tool::MaybeNumber min = count_in(PyTuple_GET_ITEM(value, 0));
  const tool::MaybeNumber max = count_in(PyTuple_GET_ITEM(value, 1));
  return min && max ? Request<std::uint32_t>{*min, max} : Maybe<Request<std::uint32_t>>{};
}

// Empty for anything but a string.
std::string_view text_in(PyObject* value) {
  std::string_view text;
  return PyUnicode_CheckExact(value) && nb::try_cast(nb::handle{value}, text) ? text : "";
}

struct PlainRequest {
  LaunchRequest launch;
  std::string_view name;
  Mode mode;

  // False for a value that is not plain.
  bool set(std::size_t key, PyObject* value) {
    if (key == target_key) return name.empty() && !(name = text_in(value)).empty();
    if (key == cu_mode_key) return (mode.cu_mode = value == Py_True) || value == Py_False;
    if (key == rules_key) {
      const Maybe<Rules> rules = find_rules(text_in(value));
      mode.rules = rules.value_or({});
      return rules.has_value();
    }
    const Maybe<Request<std::uint32_t>> given = counts_in(value);
    if (!given) return false;
    if (key == wave_size_key) return !given->max && (mode.wave_size = given->min) != 0;
    if (key == dynamic_vgpr_block_key) return !given->max && (mode.dynamic_vgpr_block = given->min) != 0;
    bool is_set = false;
    std::size_t index = first_field;
    each_field(launch, [&](auto /*key*/, auto& field, auto /*help*/) {
      if (index++ == key) is_set = set_counts(field, *given);
    });
    return is_set;
  }
};

// Finding a target by its name takes longer than all the rest.
const Target* remembered_target(std::string_view name, const Mode& mode) {
  struct Entry {
    std::string name;
    Mode mode;
    Target target;
  };
  static std::deque<Entry> recent;
  for (const Entry& entry : recent) {
    if (entry.name == name && entry.mode == mode) return &entry.target;
  }
  const Result<Target> target = find_card_or_target(name, mode);
  if (!target) return nullptr;
  if (recent.size() == 16) recent.pop_back();
  return &recent.emplace_front(Entry{std::string{name}, mode, *target}).target;
}

// These live as long as the process, since nothing may touch Python's objects once it has shut down.
struct Constants {
  PyObject* result_type;
  PyObject* by_protocol;
  PyObject* waves = PyUnicode_InternFromString("waves");
  PyObject* call = PyUnicode_InternFromString("_call");
  std::vector<PyObject*> keys = interned_keys();
};

Constants& process_constants() {
  static Constants constants{};
  return constants;
}

// Null for a request that is not plain.
nb::object quick_answer(const Constants& constants, PyObject* const* values, Py_ssize_t positional,
                        PyObject* keywords) {
  const Py_ssize_t named = keywords == nullptr ? 0 : PyTuple_GET_SIZE(keywords);
  PlainRequest request;
  if (positional > 1 || (positional == 1 && !request.set(target_key, values[0]))) return {};
  for (Py_ssize_t i = 0; i < named; ++i) {
    PyObject* keyword = PyTuple_GET_ITEM(keywords, i);
    const auto key = std::ranges::find(constants.keys, keyword);
    if (key == constants.keys.end() ||
        !request.set(static_cast<std::size_t>(key - constants.keys.begin()), values[positional + i]))
      return {};
  }
  const Target* target = remembered_target(request.name, request.mode);
  if (target == nullptr) return {};
  const Result<Launch> launch = make_launch(*target, request.launch);
  if (!launch) return {};
  const Range<Waves> waves = occupancy(*target, launch->usage).waves;

  // The result keeps the call, to work out the rest of the answer if anyone reads it.
  auto* type = reinterpret_cast<PyTypeObject*>(constants.result_type);
  nb::object result = nb::steal(type->tp_alloc(type, 0));
  const nb::object call = nb::steal(PyTuple_New(positional + named + 1));
  const nb::object range = nb::steal(PyList_New(2));
  if (!result || !call || !range) throw nb::python_error{};
  PyTuple_SET_ITEM(call.ptr(), 0, Py_NewRef(keywords == nullptr ? Py_None : keywords));
  for (Py_ssize_t i = 0; i < positional + named; ++i) PyTuple_SET_ITEM(call.ptr(), i + 1, Py_NewRef(values[i]));
  PyList_SET_ITEM(range.ptr(), 0, PyLong_FromUnsignedLong(waves.min.value()));
  PyList_SET_ITEM(range.ptr(), 1, PyLong_FromUnsignedLong(waves.max.value()));
  nb::setattr(result, constants.waves, range);
  nb::setattr(result, constants.call, call);
  return result;
}

// Python's own calling convention, because gathering the keywords into a dict would take a third of the time allowed.
PyObject* call_occupancy(PyObject* /*self*/, PyObject* const* values, Py_ssize_t positional, PyObject* keywords) {
  const Constants& constants = process_constants();
  try {
    if (nb::object result = quick_answer(constants, values, positional, keywords)) return result.release().ptr();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the protocol refuses it again, below.
  }
  return PyObject_Vectorcall(constants.by_protocol, values, static_cast<std::size_t>(positional), keywords);
}

// `by_protocol` is the same function in Python, which takes what this one leaves.
nb::object make_occupancy(nb::type_object result_type, nb::callable by_protocol, const char* doc) {
  static const std::string text = doc;
  static PyMethodDef method{"occupancy", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(call_occupancy)),
                            METH_FASTCALL | METH_KEYWORDS, text.c_str()};
  Constants& constants = process_constants();
  constants.result_type = result_type.release().ptr();
  constants.by_protocol = by_protocol.release().ptr();
  return nb::steal(PyCFunction_NewEx(&method, nullptr, nb::str{"regbudget"}.ptr()));
}

}  // namespace

void add_occupancy(nb::module_& module) { module.def("make_occupancy", make_occupancy); }

}  // namespace regbudget::python
