#include "cli/process.hpp"

int main(int argc, char** argv) { return regbudget::tool::run_process(argc, argv); }
