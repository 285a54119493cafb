// regbudget.toml.
#pragma once

#include "model/project.hpp"

namespace regbudget::tool {

// Refuses an unknown key or a bad value, with its line.
Project read_project(const std::string& path);

// The one in the working folder or the nearest above it, by a relative path. Without one, a project with no settings.
Project find_project();

}  // namespace regbudget::tool
