// Tables in CSV, through libcsv, as tools write them and as spreadsheets save them again.
#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <regbudget/base/maybe.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "support/input_file.hpp"

namespace regbudget::tool {

class CsvRow {
 public:
  using Names = std::initializer_list<std::string_view>;

  // A column is the first of `names` that the table has. Names are in lower case, with only letters and digits.
  [[nodiscard]] bool has(Names names) const { return find(names) != nullptr; }
  [[nodiscard]] std::string_view text(Names names) const;
  // Nothing for an empty cell or "N/A". Refuses what is no whole number.
  [[nodiscard]] Maybe<std::uint64_t> number(Names names) const;

  std::map<std::string, std::size_t, std::less<>> columns;
  std::vector<std::string> cells;
  char separator = ',';

 private:
  [[nodiscard]] const std::size_t* find(Names names) const;
};

// True if the table is the one that a reader wants.
using CsvTest = bool (*)(const CsvRow& header);

// True if one of the first lines is such a header.
bool has_csv_header(const InputFile& file, CsvTest wanted);

// Refuses a file in which only a later line is such a header. It looks at the lines that have `word`.
void refuse_late_csv_header(InputFile& file, std::string_view word, CsvTest wanted);

// Calls `visit` with each row under such a header. A bad row goes to `complain`, and the rest are still read
// unless that refuses.
void read_csv(const InputFile& file, CsvTest wanted, const std::function<void(const CsvRow&)>& visit,
              const std::function<void(std::string)>& complain);

}  // namespace regbudget::tool
