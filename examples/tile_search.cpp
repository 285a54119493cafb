// The tile with the most reuse that keeps four workgroups resident, on a GPU chosen at run time.
#include <cstdio>
#include <regbudget/regbudget.hpp>

using namespace regbudget;

int main(int argc, char** argv) {
  const Result<Target> target = find_target(argc > 1 ? argv[1] : "MI250X");
  if (!target) {
    const std::string_view why = describe(target.error().code);
    std::fprintf(stderr, "%.*s\n", static_cast<int>(why.size()), why.data());
    return 2;
  }
  int best_rows = 0;
  int best_columns = 0;
  for (int rows = 2; rows <= 16; rows += 2) {
    for (int columns = 2; columns <= rows; columns += 2) {
      const Usage usage{.vgprs = Vgprs{(rows * columns) + rows + columns + 16},
                        .sgprs = Sgprs{40},
                        .lds = Bytes{(rows + columns) * 512},
                        .workgroup = exactly(Threads{256})};
      if (residency(*target, usage).workgroups >= Workgroups{4} && rows * columns > best_rows * best_columns) {
        best_rows = rows;
        best_columns = columns;
      }
    }
  }
  std::printf("best tile: %d x %d\n", best_rows, best_columns);
}
