#pragma once

namespace support {

// These must compile; other tests check the values.
template <class... Names>
constexpr void pin(const Names&... /*names*/) {}

}  // namespace support
