// Profiles as today's ROCm writes them. The files are made from the writers' source, with figures that stand here.
#include <fmt/format.h>

#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

json profiled(const Scratch& dir, const std::string& arguments) {
  return json::parse(dir.succeed("regbudget inspect --json " + arguments))["kernels"];
}

// A row for each pair of counts.
std::string trace_of(std::initializer_list<std::pair<int, int>> rows) {
  std::string text =
      "Kernel_Name,Workgroup_Size,LDS_Block_Size,Scratch_Size,VGPR_Count,Accum_VGPR_Count,SGPR_Count,Start_Timestamp,"
      "End_Timestamp\n";
  for (int number = 0; const auto& [vgprs, agprs] : rows)
    text += fmt::format("k{},256,0,0,{},{},16,1000.5,9000.25\n", number++, vgprs, agprs);
  return text;
}

}  // namespace

TEST_CASE("a halved count is corrected where the profile shows it, and unknown where not") {
  const Scratch dir;
  const auto first_count = [&](const std::string& table, const std::string& flags) {
    dir.write("t.csv", table);
    return profiled(dir, "t.csv --name k0 --target " + flags)[0]["total_vgprs"];
  };
  CHECK(first_count(trace_of({{128, 0}, {12, 0}}), "gfx950") == 256);
  CHECK(first_count(trace_of({{128, 0}, {12, 4}}), "gfx950 --halved-vgprs yes") == 128);
  CHECK(first_count(trace_of({{128, 0}}), "gfx950 --halved-vgprs yes") == 256);
  CHECK(first_count(trace_of({{128, 0}}), "gfx950 --halved-vgprs no") == 128);
  CHECK(first_count(trace_of({{128, 0}}), "gfx1250") == 256);
  CHECK(first_count(trace_of({{128, 0}}), "gfx950").is_null());
  require_text(dir.run("regbudget check t.csv --target gfx950 --min-waves 1").err, "give --halved-vgprs");
  dir.write("sysinfo.csv", "gpu_arch,rocm_version\ngfx950,7.0.2-56\n");
  CHECK(first_count(trace_of({{128, 0}}), "gfx950") == 256);
  const std::string without_agprs = replaced(trace_of({{128, 0}}), "Accum_VGPR_Count", "Other");
  dir.succeed("rm sysinfo.csv");
  CHECK(first_count(without_agprs, "gfx942").is_null());
  CHECK(first_count(without_agprs, "gfx908") == 128);
}

TEST_CASE("a baseline that 1.1 made from a halved profile shows no regression") {
  const Scratch dir;
  // 1.1 took 124 for the whole count, and so stored 4 waves where there are 2.
  const std::string stored =
      R"({"format": 1, "kernels": [{"name": "k0", "target": "gfx950", "file": "t.csv", "total_vgprs": 124,
      "agprs": 0, "sgprs": 16, "lds": 0, "scratch": 0, "workgroup": 256, "waves": [4, 4], "resident": {"workgroups": 4}, "dispatches": 1}]})";
  const std::string check = "regbudget check t.csv --target gfx950 --baseline -";
  dir.write("t.csv", trace_of({{124, 0}}));
  CHECK(dir.run(check, stored).status == 0);
  dir.write("t.csv", trace_of({{132, 0}}));
  CHECK(dir.run(check, stored).status == 1);
}

TEST_CASE("the passes of a workload are one profile, compressed or not") {
  const Scratch dir;
  dir.write("w/sysinfo.csv", "gpu_arch,cu_per_gpu\ngfx942,304\n");
  for (const char* name : {"w/SQ_LEVEL_WAVES.csv", "w/pmc_perf.csv", "w/pmc_perf_0.csv"})
    dir.write(name, trace_of({{132, 4}}));
  for (const auto& [change, file] : {std::pair{"true", "w/pmc_perf.csv"},
                                     {"gzip w/[Sp]*", "w/pmc_perf.csv.gz"},
                                     {"rm w/pmc_perf.*", "w/SQ_LEVEL_WAVES.csv.gz"}}) {
    dir.succeed(change);
    const json kernels = profiled(dir, "w");
    CHECK(kernels.size() == 1);
    require_contains(kernels[0], {{"file", file}, {"total_vgprs", 136}, {"dispatches", 1}, {"time_ns", 8000}});
  }
}

TEST_CASE("only a table with static LDS asks for the rest, and its header may follow 49 lines") {
  const Scratch dir;
  const std::string inspect = "regbudget inspect - --target gfx942";
  require_text(
      dir.run(inspect, with_crlf_and_bom(replaced(std::string(49, '\n'), "\n", "log\n") + trace_of({{132, 4}}))).err,
      "--dynamic-lds");
  CHECK(
      dir.run(inspect, replaced(replaced(trace_of({{132, 4}}), "Kernel_", "Guid,Kernel_"), "k0", "g,k0")).err.empty());
  dir.refuse("(echo Kernel_Name,Workgroup_Size; yes k,x | head -2000) | " + inspect, "stops after 1000 bad rows");
}

TEST_CASE("--dynamic-lds is not added to a table that has the LDS of the launch") {
  const Scratch dir;
  const std::string table = replaced(trace_of({{12, 4}}), "k0,256,0,", "k0,256,32768,");
  dir.write("static.csv", table);
  dir.write("whole.csv", replaced(replaced(table, "Kernel_", "Guid,Kernel_"), "k0", "g,k0"));
  const std::string flags = " --target gfx942 --dynamic-lds 32768";
  // A CU has 64 KiB.
  CHECK(profiled(dir, "static.csv" + flags)[0]["resident"]["workgroups"] == 1);
  require_contains(profiled(dir, "whole.csv" + flags)[0],
                   {{"dynamic_lds", nullptr}, {"resident", {{"workgroups", 2}}}});
  // Nor to its baseline, where it would hide the loss of a workgroup.
  dir.succeed("regbudget inspect whole.csv --target gfx942 --json >old.json && sed -i s/32768/65536/ whole.csv");
  CHECK(dir.run("regbudget check whole.csv --baseline old.json" + flags).status == 1);
}

TEST_CASE("rocprofv3's database gives the rows of its CSV, and the dynamic LDS") {
  const Scratch dir;
  dir.succeed("python3 $SOURCE/scripts/make_profiles.py 'p?#' 120 && mv 'p?#'/*.csv . && cp 'p?#'/* kept.db");
  const json kernels = profiled(dir, "'p?#'");
  const json table = profiled(dir, "1_kernel_trace.csv --target MI300X");
  REQUIRE(kernels.size() == 50);
  // Kernel 19 runs three times for 319 ns, on 64 x 63 workgroups, of which 32768 bytes let a CU hold two.
  require_contains(kernels[0], {{"name", "step19"},
                                {"total_vgprs", 160},
                                {"lds", 1024},
                                {"dynamic_lds", 31744},
                                {"dispatches", 3},
                                {"time_ns", 957},
                                {"grid", 4032},
                                {"device", {{"workgroups", 608}}}});
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    for (const char* key : {"name", "total_vgprs", "sgprs", "workgroup", "grid", "time_ns"})
      CHECK(kernels[i][key] == table[i][key]);
  }
  CHECK(profiled(dir, "- <kept.db").size() == 50);
  CHECK(dir.succeed("cmp kept.db 'p?#'/* && ls 'p?#'") == "1_results.db\n");
  const auto after = [](const std::string& sql) {
    return "cp kept.db a.db && python3 -c 'import sqlite3, sys; sqlite3.connect(\"a.db\").executescript(sys.argv[1])' "
           "'" +
           sql + "' && regbudget inspect a.db";
  };
  // The times of the other two dispatches are not the sum.
  const json timeless = json::parse(
      dir.succeed(after("UPDATE rocpd_kernel_dispatch_0 SET start = NULL WHERE id = 69") + " --json --name step19"));
  require_contains(timeless["kernels"][0], {{"dispatches", 3}, {"time_ns", nullptr}});
  const json without_lds = json::parse(
      dir.succeed(after("UPDATE rocpd_kernel_dispatch_0 SET group_segment_size = NULL") + " --json --name step19"));
  require_contains(without_lds["kernels"][0], {{"dispatches", 3}, {"time_ns", 957}, {"dynamic_lds", nullptr}});
  dir.refuse(after("UPDATE rocpd_metadata_0 SET value = 4"), "rocpd convert");
  dir.refuse(after("DROP VIEW rocpd_info_agent"), "rocpd convert");
  dir.refuse(after("DROP VIEW rocpd_metadata; CREATE VIEW rocpd_metadata AS WITH RECURSIVE r(tag, value) AS (SELECT 1, "
                   "1 UNION ALL SELECT 1, 1 FROM r) SELECT * FROM r"),
             "more work");
  dir.refuse("head -c 9000 kept.db | regbudget inspect -", "cannot be read");
  dir.refuse("regbudget inspect -", "--output-format", R"({"rocprofiler-sdk-tool": []})");
}

TEST_CASE("a database is read with its log: through a link, in an archive, and compressed") {
  const Scratch dir;
  // The writer ends without closing, so only the log says that each of the 3 dispatches took 320 ns, and not 319.
  dir.succeed(R"(python3 $SOURCE/scripts/make_profiles.py p 120 && rm p/*.csv && python3 -c 'import os, sqlite3
writer = sqlite3.connect("p/1_results.db")
writer.executescript("PRAGMA journal_mode = WAL; UPDATE rocpd_kernel_dispatch_0 SET start = start - 1")
os._exit(0)' && ln -s p/1_results.db latest.db && tar cf p.tar p && cp -r p packed && gzip packed/*)");
  for (const std::string path : {"latest.db", "p.tar", "packed"}) {
    INFO(path);
    require_contains(profiled(dir, path + " --name step19")[0], {{"dispatches", 3}, {"time_ns", 960}});
  }
}

TEST_CASE("where a profiler may have counted ArchVGPRs as AGPRs, only the total is known") {
  const Scratch dir;
  const auto counts = [&](int vgprs, int agprs) {
    dir.write("t.csv", trace_of({{vgprs, agprs}}));
    return profiled(dir, "t.csv --target gfx942")[0];
  };
  // What it writes for 256 and 256, and for 132 and 4.
  require_contains(counts(128, 384), {{"total_vgprs", 512}, {"agprs", nullptr}, {"waves", {1, 1}}});
  require_contains(counts(4, 132), {{"total_vgprs", 136}, {"agprs", nullptr}, {"waves", {3, 3}}});
  require_contains(counts(124, 124), {{"total_vgprs", 248}, {"agprs", 124}});
  require_contains(counts(256, 256), {{"total_vgprs", 512}, {"agprs", 256}});
}

TEST_CASE("a table past a limit is refused in that limit's name, also in a folder") {
  const Scratch dir;
  dir.succeed("mkdir out && cp $DATA/kernels/small.hsaco out");
  const std::string table = trace_of({{132, 4}});
  const auto columns = [](std::size_t count) { return replaced(std::string(count, ','), ",", "counter,"); };
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {replaced(table, "Kernel_Name,", "Kernel_Name,Workgroup_Size" + std::string(17000, ',')), "16384 cells"},
           {columns(17000) + table, "16384 cells"},
           {columns(9000) + table, "64 KiB"},
           {std::string(50, '\n') + table, "in line 51, is not within the first 50 lines"},
           {std::string(50, '\n') + "DEVICE,USED_VGPRs\ngfx942,8\n", "first 50 lines"},
           {table + '"' + std::string(1 << 21, 'k'), "longer than 1 MiB"}}) {
    dir.write("out/t.csv", text);
    dir.refuse("regbudget inspect - --target gfx942", cause, text);
    dir.refuse("regbudget check out --target gfx942 --min-waves 1", cause);
  }
  dir.succeed("rm out/t.csv");
  dir.write("out/manual.md", std::string(50, '\n') + table);
  dir.write("out/other.csv", std::string(17000, ','));
  dir.succeed("regbudget check out --min-waves 1");
}
