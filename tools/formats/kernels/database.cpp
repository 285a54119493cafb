#include "formats/kernels/database.hpp"

#include <sqlite3.h>

#include <filesystem>
#include <memory>

#include "formats/kernels/reported_counts.hpp"
#include "formats/kernels/tables.hpp"
#include "support/output_file.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// GROUP BY would sort every dispatch, through a temporary file. This table has one row for each distinct launch.
// Of its key only the LDS may be NULL, which would equal no other row's, so an empty text stands for that.
constexpr const char* tally_table = R"(
  CREATE TEMP TABLE tally (kernel_id, gx, gy, gz, x, y, z, lds, agent_id, guid, launches, time, shortest,
                           UNIQUE (kernel_id, gx, gy, gz, x, y, z, lds, agent_id, guid)))";
constexpr const char* tally_dispatches = R"(
  INSERT INTO temp.tally
  SELECT kernel_id, grid_size_x, grid_size_y, grid_size_z, workgroup_size_x, workgroup_size_y, workgroup_size_z,
         coalesce(group_segment_size, ''), agent_id, guid, 1, coalesce("end" - start, -1), coalesce("end" - start, -1)
  FROM rocpd_kernel_dispatch WHERE true
  ON CONFLICT DO UPDATE SET launches = launches + 1, time = time + excluded.time, shortest = min(shortest, excluded.time))";

// Each GPU has its own symbols, which this joins up.
constexpr const char* launches_query = R"(
  SELECT s.kernel_name, a.name, a.product_name,
         CASE WHEN json_valid(a.extdata) THEN json_extract(a.extdata, '$.cu_count') END,
         s.arch_vgpr_count, s.accum_vgpr_count, s.sgpr_count, s.group_segment_size, s.private_segment_size,
         max(nullif(d.lds, '') - s.group_segment_size, 0), x * y * z,
         ((gx + x - 1) / x) * ((gy + y - 1) / y) * ((gz + z - 1) / z), sum(launches), sum(time), min(shortest)
  FROM temp.tally AS d
  LEFT JOIN rocpd_info_kernel_symbol AS s ON s.id = d.kernel_id AND s.guid = d.guid
  LEFT JOIN rocpd_info_agent AS a ON a.id = d.agent_id AND a.guid = d.guid
  GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)";

constexpr std::string_view way_out = "write CSV with 'rocpd convert -i FILE -f csv', and give that";

class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  // Each takes the next column.
  std::string_view text() {
    const unsigned char* text = sqlite3_column_text(statement_, column_++);
    return text == nullptr ? "" : reinterpret_cast<const char*>(text);
  }

  Maybe<std::uint64_t> number() {
    const bool is_integer = sqlite3_column_type(statement_, column_) == SQLITE_INTEGER;
    const sqlite3_int64 value = sqlite3_column_int64(statement_, column_++);
    return is_integer && value >= 0 ? static_cast<std::uint64_t>(value) : Maybe<std::uint64_t>{};
  }

  MaybeNumber count() {
    const Maybe<std::uint64_t> value = number();
    return value ? saturate(*value) : MaybeNumber{};
  }

 private:
  sqlite3_stmt* statement_;
  int column_ = 0;
};

class Database {
 public:
  explicit Database(const std::string& path) {
    // The log lies beside the real file, and not beside a link to it.
    std::error_code absent;
    const std::string real = std::filesystem::canonical(path, absent).string();
    const std::size_t log_size = size_on_disk(real + "-wal");
    steps_left_ = (size_on_disk(real) + log_size + limit::mib) * limit::database_steps;
    // An immutable file gets no locks and no files beside it, but its log is not read.
    const std::string uri = uri_for(real) + (log_size == 0 ? "?immutable=1" : "");
    sqlite3* opened = nullptr;
    const int status =
        sqlite3_open_v2(uri.c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    database_.reset(opened, sqlite3_close);
    require(status == SQLITE_OK);
    // A view is a program of the file's own, and may never end.
    sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, 16 * limit::mib);
    sqlite3_progress_handler(
        opened, steps_between_checks,
        [](void* left) {
          std::size_t& steps = *static_cast<std::size_t*>(left);
          steps -= std::min<std::size_t>(steps, steps_between_checks);
          return steps == 0 ? 1 : 0;
        },
        &steps_left_);
  }

  template <class Visit>
  void each_row(const char* query, Visit visit) const {
    sqlite3_stmt* prepared = nullptr;
    require(sqlite3_prepare_v2(database_.get(), query, -1, &prepared, nullptr) == SQLITE_OK);
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement{prepared, sqlite3_finalize};
    int status = sqlite3_step(prepared);
    for (; status == SQLITE_ROW; status = sqlite3_step(prepared)) visit(Row{prepared});
    require(status == SQLITE_DONE);
  }

 private:
  static constexpr int steps_between_checks = 10'000;

  static std::string uri_for(const std::string& path) {
    std::string uri = "file:";
    for (const char c : path) uri += contains("%?#/", {&c, 1}) ? fmt::format("%{:02X}", int{c}) : std::string{c};
    return uri;
  }

  void require(bool succeeded) const {
    if (succeeded) return;
    if (steps_left_ == 0) refuse("its views take more work than a file of its size can need");
    const bool is_other_schema = sqlite3_errcode(database_.get()) == SQLITE_ERROR;
    refuse("the database cannot be read: {}{}{}", sqlite3_errmsg(database_.get()), is_other_schema ? "; " : "",
           is_other_schema ? way_out : "");
  }

  std::size_t steps_left_;
  std::shared_ptr<sqlite3> database_;
};

void add_launches(Row row, Findings& found) {
  Kernel& kernel = found.add_kernel();
  kernel.name = without_descriptor_mark(row.text());
  if (kernel.name.empty()) refuse("a dispatch has no kernel; the profiler may not have finished");
  kernel.target = lowered(row.text().substr(0, limit::target_id));
  Dispatches seen;
  seen.card = row.text();
  seen.compute_units = count_of<ComputeUnits>(row.count());
  for (MaybeNumber* figure : {&kernel.vgprs, &kernel.agprs, &kernel.sgprs, &kernel.lds, &kernel.scratch,
                              &kernel.dynamic_lds, &kernel.required_workgroup})
    *figure = row.count();
  seen.grid = count_of<Workgroups>(row.count());
  seen.count = row.number().value_or(0);
  seen.time_ns = row.number();
  // A dispatch that lacks a time, or ends before it starts, spoils the sum.
  if (!row.number()) seen.time_ns = {};
  kernel.dispatches = std::make_shared<Dispatches>(std::move(seen));
}

}  // namespace

Findings read_database_file(const std::string& path) {
  const Database database{path};
  bool is_profile = false;
  database.each_row("SELECT 1 FROM sqlite_master WHERE name GLOB 'rocpd_*' LIMIT 1", [&](Row) { is_profile = true; });
  if (!is_profile) return {};
  database.each_row(
      "SELECT coalesce(max(value), 'none') FROM rocpd_metadata WHERE tag = 'schema_version'", [](Row row) {
        if (const std::string_view version = row.text(); before_any(version, ".") != "3")
          refuse("its schema has the version {}, and this release reads 3; {}", version.substr(0, 20), way_out);
      });
  for (const char* statement : {tally_table, tally_dispatches}) database.each_row(statement, [](Row) {});
  Findings found;
  database.each_row(launches_query, [&](Row row) { add_launches(row, found); });
  if (found.kernels.empty())
    found.skipped.emplace_back("the profile has no dispatches; run rocprofv3 with --kernel-trace");
  find_halving(found.kernels);
  return found;
}

// SQLite opens a database that keeps a log only from the disk.
Findings read_database(std::string_view bytes, std::string_view log) {
  const TemporaryFolder folder;
  const std::string copy = (folder.path() / "copy.db").string();
  write_file(copy, bytes);
  write_file(copy + "-wal", log);
  return read_database_file(copy);
}

}  // namespace regbudget::tool
