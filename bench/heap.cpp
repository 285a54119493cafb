// Counts the bytes that operator new holds, while someone asks.
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "comparison.hpp"

namespace {

thread_local bool counting = false;
thread_local double held = 0;
thread_local double most = 0;

}  // namespace

void* operator new(std::size_t size) {
  void* block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc{};
  if (counting) most = std::max(most, held += static_cast<double>(malloc_usable_size(block)));
  return block;
}

void operator delete(void* block) noexcept {
  if (counting) held -= static_cast<double>(malloc_usable_size(block));
  std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }

double bench::heap_mib_for(const std::function<void()>& action) {
  held = most = 0;
  counting = true;
  action();
  counting = false;
  return most / (1 << 20);
}
