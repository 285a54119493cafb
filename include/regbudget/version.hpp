// The release number. CMake reads it from here.
#pragma once

/// The first part of the release number.
#define REGBUDGET_VERSION_MAJOR 1
/// Its second part, which rises with new features.
#define REGBUDGET_VERSION_MINOR 3
/// Its third part, which rises with a release that only mends faults.
#define REGBUDGET_VERSION_PATCH 0
