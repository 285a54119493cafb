// The .kpack archives of one run. Each entry is read once, whether its archive or its library leads to it.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "formats/kpack.hpp"

namespace regbudget::tool {

class Kpacks {
 public:
  explicit Kpacks(Expansion& expansion) : expansion_(&expansion) {}

  // The entries that are still unread, of `binary` or if that is empty of all. `open` is called once for each `id`.
  std::vector<Member> take(const std::string& id, const std::function<Buffer()>& open, const std::string& binary);

  // True if an archive so far had code of `binary`.
  [[nodiscard]] bool has(const std::string& binary) const { return binaries_.contains(binary); }

 private:
  struct Archive {
    std::multimap<std::string, KpackEntry> by_binary;
    std::set<std::size_t> taken;
  };

  Expansion* expansion_;
  std::map<std::string, Archive> archives_;
  std::set<std::string> binaries_;
};

// The archives on the disk that the library at `path` points to.
std::vector<std::string> find_kpacks(const std::string& path, const KpackReference& reference);

}  // namespace regbudget::tool
