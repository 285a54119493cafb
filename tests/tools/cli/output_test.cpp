// Charts, colour, and memory on long input.
#include "support/json.hpp"
#include "support/shell.hpp"
#include "support/test.hpp"

using namespace support;

TEST_CASE("the occupancy chart marks the kernel, its next step and the shared file") {
  const std::string svg =
      Scratch{}.succeed("regbudget occupancy gfx942 --vgprs 5 --agprs 128 --svg chart.svg >/dev/null; cat chart.svg");
  for (const char* words :
       {">now: 136<", ">next: 4 at 128<", ">3 padding to accum_offset<", ">32 unused<", "prefers-color-scheme:dark"}) {
    require_text(svg, words);
  }
}

TEST_CASE("the pressure chart labels the peak, and a name stays text in it") {
  const std::string svg = Scratch{}.succeed(
      "sed 's/^name: .*/name: <script>\\&/' $DATA/mir/loop.mir | "
      "regbudget pressure - --target gfx90a --svg chart.svg >/dev/null; cat chart.svg");
  require_text(svg, ">peak: 70 VGPRs at line 21<");
  require_text(svg, ">&#60;script&#62;&#38;<");
  require_text(svg, ">≤ 64: 8 waves<");
}

TEST_CASE("colour needs a terminal, and NO_COLOR turns it off") {
  const Scratch dir;
  const auto coloured = [&](const char* line) { return dir.succeed(line).find('\x1b') != std::string::npos; };
  CHECK(coloured("NO_COLOR= script -qc 'regbudget budget gfx942' /dev/null"));
  CHECK(!coloured("NO_COLOR=1 script -qc 'regbudget budget gfx942' /dev/null"));
  CHECK(!coloured("regbudget budget gfx942"));
}

TEST_CASE("a line past the limit is refused, and the next is answered") {
  const Outcome outcome =
      Scratch{}.run(R"((head -c 70000000 /dev/zero; echo; echo '{"op":"nops","target":"gfx942"}') | regbudget query)");
  CHECK(outcome.status == 2);
  CHECK(outcome.out == "{\"error\":\"the line is longer than 64 MiB\"}\n{\"immediates\":[]}\n");
}

TEST_CASE("no spelling of a path overwrites an input, and a dash is standard output") {
  const Scratch dir;
  dir.succeed("cp $DATA/mir/loop.mir k.mir && ln -s k.mir link && ln k.mir hard");
  for (const std::string command :
       {"pad k.mir --wait-states 1 --output ", "plan k.mir --output ", "pressure k.mir --svg "}) {
    for (const char* name : {"none/../k.mir", "none/../link", "hard", "./link", "- >>k.mir", "/dev/stdout >>k.mir"})
      dir.refuse("regbudget " + command + name, "overwrite the input");
    dir.refuse("regbudget " + command + "''", "is empty");
    dir.refuse("regbudget " + command + "- --json", "cannot both");
    dir.succeed("regbudget " + command + "file");
    for (const char* name : {"-", "/dev/stdout"})
      CHECK(dir.succeed("regbudget " + command + name) == read_file(dir / "file"));
  }
  CHECK(dir.succeed("cmp k.mir $DATA/mir/loop.mir; ls") == "file\nhard\nk.mir\nlink\n");
}

TEST_CASE("a lost report is an error, and a closed standard error is none") {
  const Scratch dir;
  const std::string with_note = "regbudget inspect $DATA/kernels/7_kernel_trace.csv --json";
  require_text(dir.run(with_note).err, "note:");
  CHECK(dir.run(with_note + " >/dev/full").status == 2);
  CHECK(dir.run(with_note + " >&-").status == 2);
  CHECK(dir.succeed(with_note + " 2>&-") == dir.succeed(with_note));
}

TEST_CASE("an output spares the files of an input folder, and keeps the mode of what it replaces") {
  const Scratch dir;
  dir.succeed("mkdir out && cp $DATA/kernels/small.s out/k.s && ln -s out/k.s link");
  for (const std::string command : {"pressure out --svg ", "check out --min-waves 1 --sarif "}) {
    for (const char* name : {"out/k.s", "link"}) dir.refuse("regbudget " + command + name, "overwrite the input");
    const std::string write = "regbudget " + command + "out/result >/dev/null && ";
    dir.succeed(write + "chmod 604 out/result");
    CHECK(dir.succeed(write + "stat -c %a out/result && rm out/result") == "604\n");
  }
}

TEST_CASE("a SARIF log describes its rules, has a line for each result, and needs no disassembler without -g") {
  const Scratch dir;
  dir.write("objdump", "#!/bin/sh\ntouch started\n");
  const nlohmann::json run =
      nlohmann::json::parse(dir.run("chmod +x objdump; regbudget check $DATA/kernels/small.hsaco --min-waves 8 "
                                    "--objdump ./objdump --sarif -")
                                .out)["runs"][0];
  REQUIRE(run["tool"]["driver"]["rules"].size() == 1);
  for (const char* key : {"shortDescription", "fullDescription", "help"})
    CHECK_FALSE(run["tool"]["driver"]["rules"][0].at(key).at("text").get<std::string>().empty());
  REQUIRE(run["results"].size() == 2);
  for (const nlohmann::json& result : run["results"])
    CHECK(result["locations"][0]["physicalLocation"]["region"]["startLine"] == 1);
  CHECK_FALSE(std::filesystem::exists(dir / "started"));
}
