#include "answers/kernels/made_up_names.hpp"

#include "support/text.hpp"

namespace regbudget::tool {
namespace {

constexpr std::string_view openmp_prefix = "__omp_offloading_";
constexpr std::string_view inductor_prefix = "triton_";

// Takes the number after the last `mark` that has one out of the name.
void take_last_number(std::string_view mark, LastingName& name) {
  for (std::size_t at = name.text.rfind(mark); at != std::string::npos && at != 0; at = name.text.rfind(mark, at - 1)) {
    std::string_view rest = std::string_view{name.text}.substr(at + mark.size());
    if (const Maybe<std::uint32_t> number = take_number(rest); number && (rest.empty() || rest.front() == '_')) {
      name = {name.text.substr(0, at + mark.size()) + std::string{rest}, *number};
      return;
    }
  }
}

}  // namespace

bool may_be_made_up(std::string_view name) {
  return starts_with_any(name, {openmp_prefix, inductor_prefix}) || contains(name, ".");
}

LastingName lasting_name(std::string_view name) {
  LastingName lasting{std::string{name}};
  if (consume(name, openmp_prefix)) {
    // The device and the inode of the source file, the function, and the line.
    take_until(name, '_');
    take_until(name, '_');
    lasting.text = std::string{openmp_prefix} + std::string{name};
    take_last_number("_l", lasting);
  } else if (name.starts_with(inductor_prefix) && contains(name, "_fused")) {
    // PyTorch numbers the kernels of a graph.
    take_last_number("_", lasting);
  }
  // Clang and LTO add a hash to a static kernel that other files must reach.
  for (const std::string_view mark : {".intern.", ".static.", ".anon.", ".llvm.", ".__uniq."}) {
    if (const std::size_t at = lasting.text.find(mark); at != std::string::npos)
      lasting.text.erase(at, lasting.text.find_first_not_of("0123456789abcdefABCDEF", at + mark.size()) - at);
  }
  return lasting;
}

}  // namespace regbudget::tool
