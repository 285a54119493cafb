#include "answers/listings/listing_input.hpp"

#include "discovery/recognise.hpp"

namespace regbudget::tool {
namespace {

// LLVM IR too, which the reader of MIR knows how to refuse.
bool looks_like_mir(InputFile& file) {
  if (!is_text(file.bytes()) || is_any_archive(file.bytes())) return false;
  const std::string_view text = file.text();
  if (contains(file.head(), ".amdgcn_target")) return false;
  return starts_with_any(text, {"--- |", "name:", "body:"}) || contains_any(text, {"\nbody:", "\nname:", "\ndefine "});
}

}  // namespace

ListingInput::ListingInput(const ListingRequest& request) : has_launch_(request.workgroup || request.dynamic_lds) {
  if (std::error_code absent; request.path != "-" && std::filesystem::is_directory(request.path, absent)) {
    finished_.emplace(request, nullptr);
  } else if (at_place(display_name(request.path), [&] { return looks_like_mir(file_.emplace(request.path)); })) {
    mir_.emplace(request, *file_);
  } else {
    finished_.emplace(request, &*file_);
  }
}

}  // namespace regbudget::tool
