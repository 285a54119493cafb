// The .kpack archives into which newer releases of ROCm move the code objects of their libraries.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/member.hpp"
#include "support/expansion.hpp"

namespace regbudget::tool {

inline bool is_kpack(std::string_view bytes) { return bytes.starts_with("KPAK"); }

struct KpackEntry {
  // The library or program that it came from.
  std::string binary;
  // Its name is "BINARY#INDEX/TARGET".
  Member member;
  // Entries with the same one have the same code.
  std::size_t ordinal = 0;
};

std::vector<KpackEntry> list_kpack(const Buffer& archive, Expansion& expansion);

// What a library says of the archives that have its code.
struct KpackReference {
  std::string binary;
  // From the library's folder. @GFXARCH@ stands for any GPU.
  std::vector<std::string> search_paths;
};

KpackReference read_kpack_reference(std::string_view section);

}  // namespace regbudget::tool
