// Tar files, and zip files such as Python's wheels, through libarchive. Their members go to a temporary file.
#pragma once

#include <string_view>
#include <vector>

#include "formats/member.hpp"
#include "support/expansion.hpp"

namespace regbudget::tool {

bool is_tar(std::string_view bytes);
inline bool is_zip(std::string_view bytes) { return bytes.starts_with("PK\x03\x04"); }

// Judges a member by its first bytes. If it is not wanted, those are all that it will have.
using MemberTest = bool (*)(std::string_view head);

// The files of a zip file, or of a tar file that may be compressed. A hard link is a file, and a symbolic link is left
// out. It refuses a damaged archive, after it has added the members before the damage.
void list_members(std::string_view bytes, MemberTest wanted, Expansion& expansion, std::vector<Member>& members);

}  // namespace regbudget::tool
