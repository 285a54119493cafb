// The two register files, which a pass handles one at a time.
#pragma once

#include <regbudget/rules/pressure.hpp>

namespace regbudget::detail {

// The vector file has both banks: the ArchVGPRs and the AGPRs.
enum class File : u8 { scalar, vector };

constexpr File file_of(RegisterKind kind) { return kind == RegisterKind::sgpr ? File::scalar : File::vector; }

}  // namespace regbudget::detail
