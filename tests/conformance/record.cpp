// Prints the requests and LLVM's answers that the tests replay where LLVM is absent.
#include <iostream>

#include "oracle.hpp"

int main() {
  unsigned seed = 0;
  for (const oracle::json& mode : oracle::modes()) {
    const std::string name = mode["target"];
    const bool headline = name == "gfx900" || name == "gfx908" || name == "gfx90a" || name == "gfx942";
    for (const oracle::json& request : oracle::random_requests(mode, ++seed, headline ? 20 : 1)) {
      std::cout << oracle::json{{"request", request}, {"expect", oracle::answer(request)}} << '\n';
    }
  }
}
