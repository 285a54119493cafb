#include "formats/csv.hpp"

#include <csv.h>

#include <utility>

#include "support/bad_input.hpp"
#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

using Cells = std::vector<std::string>;

// Hands each row to `visit` after libcsv has returned, so that nothing is thrown through it.
class CsvParser {
 public:
  CsvParser(char separator, std::size_t most_cells) : most_cells_(most_cells) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_blk_size(&parser_, 4096);
    csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  }
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser() { csv_free(&parser_); }

  template <class Visit>
  void feed(std::string_view text, Visit visit) {
    while (!text.empty()) {
      const std::string_view line =
          text.substr(0, std::min<std::size_t>(text.substr(0, 4096).find_first_of("\r\n"), 4095) + 1);
      text.remove_prefix(line.size());
      if (csv_parse(&parser_, line.data(), line.size(), add_cell, end_row, this) != line.size()) throw std::bad_alloc{};
      if (csv_get_buffer_size(&parser_) > limit::csv_cell)
        refuse("a cell is longer than {} MiB; a quote may be missing", limit::csv_cell / limit::mib);
      if (cells_.size() > most_cells_) refuse("a row has more than {} cells", most_cells_);
      hand_over(visit);
    }
  }

  template <class Visit>
  void finish(Visit visit) {
    csv_fini(&parser_, add_cell, end_row, this);
    hand_over(visit);
  }

 private:
  static void add_cell(void* text, std::size_t size, void* self) {
    static_cast<CsvParser*>(self)->cells_.emplace_back(size == 0 ? "" : trim({static_cast<const char*>(text), size}));
  }
  static void end_row(int /*terminator*/, void* self) { static_cast<CsvParser*>(self)->row_ended_ = true; }

  template <class Visit>
  void hand_over(Visit visit) {
    if (!std::exchange(row_ended_, false)) return;
    visit(cells_);
    cells_.clear();
  }

  std::size_t most_cells_;
  csv_parser parser_{};
  Cells cells_;
  bool row_ended_ = false;
};

CsvRow as_header(const Cells& cells, char separator) {
  CsvRow header;
  header.separator = separator;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    std::string name = lowered(cells[i]);
    std::erase_if(name, [](char c) { return !is_digit(c) && (c < 'a' || c > 'z'); });
    header.columns.try_emplace(std::move(name), i);
  }
  return header;
}

// The separator under which `line` is the header.
Maybe<char> separator_in(std::string_view line, CsvTest wanted) {
  for (const char separator : {',', ';', '\t', '|'}) {
    if (!contains(line, {&separator, 1})) continue;
    bool found = false;
    const auto test = [&](const Cells& cells) { found = wanted(as_header(cells, separator)); };
    // A line of some other file is past no limit of ours.
    CsvParser parser{separator, SIZE_MAX};
    parser.feed(line.substr(0, limit::csv_cell / 2), test);
    parser.finish(test);
    if (found) return separator;
  }
  return {};
}

std::string_view take_csv_line(std::string_view& text) {
  const std::string_view line = before_any(text, "\r\n");
  text.remove_prefix(line.size());
  consume(text, "\r");
  consume(text, "\n");
  return line;
}

Maybe<char> find_separator(const InputFile& file, CsvTest wanted) {
  const std::string head = file.head();
  std::string_view rest = head;
  for (std::size_t i = 0; i < limit::csv_header_line && !rest.empty(); ++i) {
    if (const Maybe<char> separator = separator_in(take_csv_line(rest), wanted)) return separator;
  }
  return {};
}

// A spreadsheet may group the digits, or add a fraction of zeros. One that separates cells by ';' swaps '.' and ','.
Maybe<std::uint64_t> whole_number_in(std::string_view cell, char separator) {
  std::string_view rest = cell;
  if (const auto plain = take_number<std::uint64_t>(rest); plain && rest.empty()) return plain;
  const std::size_t mark = cell.find_last_of(".,");
  const std::string_view fraction = mark == std::string_view::npos ? "" : cell.substr(mark + 1);
  if (!fraction.empty() && fraction.find_first_not_of('0') == std::string_view::npos) {
    const bool groups =
        fraction.size() == 3 && (cell[mark] == (separator == ';' ? '.' : ',') || cell.find(cell[mark]) != mark);
    if (fraction.size() == 3 && !groups && mark <= 3) return {};
    if (!groups) cell = cell.substr(0, mark);
  }
  std::string digits;
  for (std::size_t group = 0; !cell.empty(); ++group) {
    const std::string_view run = cell.substr(0, cell.find_first_not_of("0123456789"));
    if (run.empty() || (group > 0 && run.size() != 3)) return {};
    digits += run;
    cell.remove_prefix(run.size());
    for (const std::string_view space : {",", ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99", "\xA0"})
      consume(cell, space);
  }
  rest = digits;
  return take_number<std::uint64_t>(rest);
}

}  // namespace

const std::size_t* CsvRow::find(Names names) const {
  for (const std::string_view name : names) {
    if (const auto found = columns.find(name); found != columns.end()) return &found->second;
  }
  return nullptr;
}

std::string_view CsvRow::text(Names names) const {
  const std::size_t* column = find(names);
  return column != nullptr && *column < cells.size() ? std::string_view{cells[*column]} : std::string_view{};
}

Maybe<std::uint64_t> CsvRow::number(Names names) const {
  const std::string_view cell = text(names);
  if (cell.empty() || equal_folded(cell, "N/A")) return {};
  const Maybe<std::uint64_t> value = whole_number_in(cell, separator);
  if (!value) refuse("'{}' is no plain whole number; save the column without a number format", cell.substr(0, 40));
  return value;
}

bool has_csv_header(const InputFile& file, CsvTest wanted) { return find_separator(file, wanted).has_value(); }

void refuse_late_csv_header(InputFile& file, std::string_view word, CsvTest wanted) {
  if (has_csv_header(file, wanted)) return;
  std::string_view text = file.text();
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = take_csv_line(text);
    const Maybe<char> separator = contains(lowered(line), word) ? separator_in(line, wanted) : Maybe<char>{};
    if (!separator) continue;
    CsvParser{*separator, limit::csv_columns}.feed(line, [](const Cells&) {});
    refuse("the table's header, in line {}, is not within the first {} lines and {} KiB", number,
           limit::csv_header_line, limit::text_head / 1024);
  }
}

void read_csv(const InputFile& file, CsvTest wanted, const std::function<void(const CsvRow&)>& visit,
              const std::function<void(std::string)>& complain) {
  const Maybe<char> separator = find_separator(file, wanted);
  if (!separator) return;
  CsvRow row;
  std::size_t width = 0;
  std::size_t number = 0;
  const auto read_row = [&](Cells& cells) {
    ++number;
    std::size_t filled = cells.size();
    while (filled > 0 && cells[filled - 1].empty()) --filled;
    if (filled == 0 || cells.front().starts_with("```")) return;
    // Joined files repeat their header, and only a header has no cell that starts with a digit.
    const bool has_numbers =
        std::ranges::any_of(cells, [](const std::string& cell) { return !cell.empty() && is_digit(cell.front()); });
    if (CsvRow header = has_numbers ? CsvRow{} : as_header(cells, *separator); !has_numbers && wanted(header)) {
      row = std::move(header);
      width = filled;
      return;
    }
    const bool is_title = std::ranges::count_if(cells, [](const std::string& cell) { return !cell.empty(); }) == 1 &&
                          !is_digit(cells.front()[0]);
    if (width == 0 && (is_title || !has_numbers || filled < 4)) return;
    try {
      if (width == 0 || cells.size() < width || filled > width)
        refuse("it has {} cells under a header of {}; the file is cut short, or lines are glued", cells.size(), width);
      row.cells.swap(cells);
      visit(row);
    } catch (const BadInput& error) {
      complain(fmt::format("row {}: {}", number, error.what()));
    }
  };
  CsvParser parser{*separator, limit::csv_columns};
  file.each_piece([&](std::string_view piece) { parser.feed(piece, read_row); });
  parser.finish(read_row);
}

}  // namespace regbudget::tool
