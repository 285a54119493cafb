// What a build folder holds besides plain kernels. `capped` in small.hsaco has 2 waves.
#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

TEST_CASE("tar files and compressed files are opened") {
  const Scratch dir;
  dir.succeed("mkdir in && cp $DATA/kernels/small.hsaco in/k.hsaco && gzip -c $DATA/kernels/small.s >k.s.gz");
  dir.write("in/k.json", R"({"shared": 1024, "num_warps": 4})");
  for (const std::string flags : {"cf", "czf", "cjf", "cJf"}) {
    const json kernels =
        json::parse(dir.succeed("cmake -E tar " + flags + " packed in && regbudget inspect packed --json"))["kernels"];
    require_contains(kernels[0], {{"member", "in/k.hsaco"}, {"total_vgprs", 136}, {"dynamic_lds", 1024}});
    CHECK(dir.run("head -c $(($(wc -c <packed) / 2)) packed | regbudget check - --min-waves 1").status == 2);
  }
  CHECK(dir.run("regbudget check k.s.gz --min-waves 3").status == 1);
  require_text(dir.succeed("regbudget peak k.s.gz"), "wide on gfx942");
}

TEST_CASE("what may hold kernels is read or refused, unless it is excluded") {
  const Scratch dir;
  dir.succeed("mkdir -p out/third && cp $DATA/kernels/small.hsaco out && tar czf out/source.tar.gz -C $SOURCE include");
  dir.write("out/libc.so", "/* GNU ld script */\nGROUP ( libc.so.6 )\n");
  dir.write("out/libk.so.1.sha256", "12ab\n");
  const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:aa\nsize 100\n";
  dir.write("out/logo.png", pointer);
  const std::string check = "regbudget check out --min-waves 2 ";
  dir.succeed(check);
  for (const auto& [name, bytes] :
       std::initializer_list<std::array<std::string, 2>>{{"libk.so.1", pointer},
                                                         {"k.tar.gz", pointer},
                                                         {"libk.so", std::string(5000, '\0')},
                                                         {"k.o", "oops"},
                                                         {"k", "7z\xBC\xAF'"}}) {
    dir.write("out/third/" + name, bytes);
    dir.refuse(check, "--exclude");
    for (const char* pattern : {"third", "./out/third/", "'*k*'"}) dir.succeed(check + "--exclude " + pattern);
    dir.succeed("tar cf out/all.tar out/third && rm out/third/*");
    dir.refuse(check, "all.tar(out/third/" + name);
    dir.succeed(check + "--exclude third && rm out/all.tar");
  }
}

TEST_CASE("a gzip file whose checksum is wrong is refused, and joined ones are one file") {
  const support::Scratch dir;
  dir.succeed("cp $DATA/kernels/small.s . && tar czb 400 -f k.tar.gz small.s && gzip -c small.s >k.s.gz");
  dir.succeed("(head -n 100 small.s | gzip; tail -n +101 small.s | gzip) >joined.s.gz");
  CHECK(dir.succeed("regbudget inspect joined.s.gz") == dir.succeed("regbudget inspect small.s"));
  for (const std::string name : {"k.s.gz", "k.tar.gz"}) {
    std::string bytes = support::read_file(dir / name);
    dir.write(name, bytes.substr(0, bytes.size() - 2));
    dir.refuse("regbudget inspect " + name, "cut short or corrupt");
    // The checksum and the size are the last 8 bytes.
    bytes[bytes.size() - 8] ^= 1;
    dir.write(name, bytes);
    dir.refuse("regbudget inspect " + name, "incorrect data check");
  }
}
