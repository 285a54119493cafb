// Catch2, able to print the library's values.
#pragma once

#include <regbudget/ostream.hpp>

#include "support/catch.hpp"
