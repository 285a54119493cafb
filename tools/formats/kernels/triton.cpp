#include "formats/kernels/triton.hpp"

#include <fmt/ranges.h>

#include <set>

#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// Of "2x64x32xf16".
std::pair<std::uint32_t, std::uint32_t> last_two_sizes(std::string_view shape) {
  std::pair<std::uint32_t, std::uint32_t> sizes;
  for (MaybeNumber size = take_number(shape); size && consume(shape, "x"); size = take_number(shape))
    sizes = {sizes.second, *size};
  return sizes;
}

// Each argument is "%name: TYPE", perhaps with the multiple that it is known to be.
std::string argument_types(std::string_view signature) {
  std::string types;
  take_until(signature, '%');
  while (!signature.empty()) {
    const std::string_view argument = after(take_until(signature, '%'), ": ");
    std::string_view type = argument;
    types += fmt::format("{}{}", types.empty() ? "" : ",", consume(type, "!tt.ptr<") ? "*" : "");
    types += before_any(type, " ,>)");
    if (const MaybeNumber multiple = leading_number(after(argument, "divisibility = ")))
      types += fmt::format(":{}", *multiple);
  }
  return types;
}

}  // namespace

bool may_be_triton_record(std::string_view text) {
  return trim(text).starts_with('{') &&
         (trim(text).starts_with(R"({"hash")") || contains_any(text, {"\"num_warps\"", "\"shared\""}));
}

void read_triton_record(const Json& json, Kernels& kernels, Source& source) {
  ObjectReader object{json};
  const auto shared = object.required<std::uint32_t>("shared");
  const Threads warps{object.required<std::uint32_t>("num_warps")};
  MaybeNumber warp_size;
  object.visit("target", [&](const Json& target) {
    if (target.is_object()) ObjectReader{target}.optional("warp_size", warp_size);
  });
  object.optional("warp_size", warp_size);
  for (Kernel& kernel : kernels) {
    kernel.dynamic_lds = shared;
    kernel.dialect = Dialect::triton;
    kernel.required_workgroup = (warps * warp_size.value_or(kernel.wave_size.value_or(64))).value();
  }
  std::string& options = source.configuration;
  for (const char* key : {"num_warps", "num_stages", "waves_per_eu", "matrix_instr_nonkdim", "kpack"}) {
    if (json.contains(key) && json[key].is_number())
      options += fmt::format("{}{}={}", options.empty() ? "" : " ", key, json[key].dump());
  }
  // These are left out at their defaults, so that a kernel has one name in the caches of all releases.
  if (json.value("wgp_cu_mode", Json{}) == "cu") options += " wgp_cu_mode=cu";
  for (const Json& attribute : json.value("llvm_fn_attrs", Json::array())) {
    if (attribute.is_array() && attribute.size() == 2 && attribute[0].is_string() && attribute[1].is_string())
      options += fmt::format(" llvm_fn_attrs={}={}", attribute[0].get<std::string>(), attribute[1].get<std::string>());
  }
  for (const char* key : {"debug", "enable_fp_fusion", "allow_flush_denorm", "schedule_hint", "num_ctas"}) {
    if (!source.specialization.empty() && json.contains(key) && json[key].is_primitive()) {
      source.specialization +=
          fmt::format(" {}={}", key, json[key].is_string() ? json[key].get<std::string>() : json[key].dump());
    }
  }
}

std::string triton_specialization(std::string_view ir) {
  constexpr std::size_t most_tiles = 8;
  std::vector<std::string> products;
  std::set<std::uint32_t> ranges;
  std::string arguments;
  while (!ir.empty()) {
    const std::string_view line = take_line(ir);
    if (contains(line, "= tt.dot") && products.size() < most_tiles) {
      // "tensor<64x32xf16> * tensor<32x16xf16>" is 64x32x16.
      const auto [rows, depth] = last_two_sizes(after(line, " : tensor<"));
      products.push_back(
          fmt::format("{}x{}x{}", rows, depth, last_two_sizes(after(after(line, " * "), "tensor<")).second));
    } else if (contains(line, "= tt.make_range") && ranges.size() < most_tiles) {
      ranges.insert(leading_number(after(line, "end = ")).value_or(0));
    } else if (arguments.empty() && contains(line, "tt.func public")) {
      arguments = argument_types(line);
    }
  }
  if (products.empty() && ranges.empty() && arguments.empty()) return "";
  return fmt::format(
      "tiles={} arguments={}",
      products.empty() ? fmt::format("{}", fmt::join(ranges, ",")) : fmt::format("{}", fmt::join(products, ",")),
      arguments);
}

bool is_triton_record(std::string_view text) {
  return trim(text).starts_with('{') && contains(text, "\"hip\"") && contains(text, "\"num_warps\"") &&
         contains(text, "\"shared\"");
}

}  // namespace regbudget::tool
