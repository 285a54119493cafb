// The release number. CMake reads it from here.
#pragma once

#define REGBUDGET_VERSION_MAJOR 1
#define REGBUDGET_VERSION_MINOR 1
#define REGBUDGET_VERSION_PATCH 0
