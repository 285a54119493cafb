// Archives as the usual tools make them. small.hsaco has two kernels, and `capped` in it has 2 waves.
#include <fmt/format.h>

#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

// The folder `out` has one good file, so that passing over another would look like success.
struct Archives : Scratch {
  Archives() { succeed("mkdir out && cp $DATA/kernels/small.hsaco k.co && cp k.co out/good.co"); }

  // Those in which kernels were found, in order.
  [[nodiscard]] json members(const std::string& arguments) const {
    json names = json::array();
    const json document = json::parse(succeed("regbudget inspect --json --name capped " + arguments));
    for (const json& kernel : document["kernels"]) {
      if (kernel.contains("member")) names.push_back(kernel["member"]);
    }
    std::sort(names.begin(), names.end());
    return names;
  }
};

constexpr const char* check_out = "regbudget check out --min-waves 1";

}  // namespace

TEST_CASE("every form of tar and zip is known by its content") {
  const Archives dir;
  for (const std::string maker :
       {"tar c k.co | pzstd -q", "tar c k.co | lzma", "tar c k.co | zstd | xz | gzip", "tar c --format=v7 k.co",
        "tar c --format=v7 k.co | gzip", "tar c -V label k.co", "tar c --format=posix -V label k.co",
        "tar c -T /dev/null | cat k.tar -", "tar c -C $SOURCE LICENSE | cat - k.tar", "zip -q - k.co | cat",
        "zip -q -fz 64.zip k.co && cat 64.zip", "zip -q -Z bzip2 - k.co | gzip"}) {
    INFO(maker);
    dir.succeed("tar cf k.tar k.co && (" + maker + ") >out/data");
    CHECK(dir.members("out") == json{"k.co"});
  }
}

TEST_CASE("an archive's name with no archive inside is refused") {
  const Archives dir;
  for (const std::string name : {"k.tar", "k.tar.gz", "k.tzst", "k.tar.lzma", "k.zip"}) {
    for (const std::string maker : {":", "echo '<html><INPUT>404</html>'", ": | gzip", "printf 'a\\0b' | zstd"}) {
      dir.succeed(fmt::format("({}) >out/{}", maker, name));
      dir.refuse(check_out, name + ": it is not the archive that its name promises");
      dir.succeed(fmt::format("tar cf out/all out/{0} && rm out/{0}", name));
      dir.refuse(check_out, name + "): it is not the archive that its name promises");
      dir.succeed("rm out/all");
    }
  }
  dir.refuse(std::string{": >out/trace.csv.gz && "} + check_out, "not the compressed file");
  dir.refuse("rm out/*.gz && printf 'LZIP\\1' >out/data && regbudget check out --min-waves 1", "is not opened");
}

TEST_CASE("a tar file that is cut or damaged anywhere is refused") {
  const Archives dir;
  // The label and each header take a block of 512 bytes, `zeros` takes 4, and the 5424 bytes of k.co take 11.
  dir.succeed("head -c 2048 /dev/zero >zeros && tar cf whole -V label zeros k.co");
  for (const int size : {512, 700, 1024, 6 * 512, 7 * 512, 18 * 512}) {
    for (const std::string filter : {"cat", "gzip", "zstd"}) {
      dir.succeed("head -c " + std::to_string(size) + " whole | " + filter + " >out/data");
      dir.refuse(check_out, "cut short");
    }
  }
  dir.write("out/data", replaced(read_file(dir / "whole"), "k.co", "j.co"));
  dir.refuse(check_out, "corrupt");
}

TEST_CASE("a damaged member of a zip file is named, and costs only its own kernels") {
  const Archives dir;
  dir.write("notes", "some words");
  dir.succeed("zip -q -0 whole.zip notes k.co");
  const std::string whole = read_file(dir / "whole.zip");
  dir.write("out/data", replaced(whole, "some words", "same words"));
  dir.refuse(check_out, "data(notes): it is cut short or corrupt");
  CHECK(dir.members("out --exclude notes") == json{"k.co"});
  dir.write("out/data", whole.substr(0, whole.find("PK\x01\x02")));
  dir.refuse(check_out, "cut short");
  dir.refuse("zip -q -P word secret.zip k.co && regbudget inspect secret.zip", "encrypted");
}

TEST_CASE("a hard link in a tar file is a file, as it is on the disk") {
  const Archives dir;
  dir.write("a/k.json", R"({"shared": 1024, "num_warps": 4})");
  dir.succeed("mkdir b && cp k.co a/k.hsaco && ln a/* b && tar cf links.tar ./a ./b");
  CHECK(dir.members("links.tar") == json{"a/k.hsaco", "b/k.hsaco"});
  require_contains(json::parse(dir.succeed("regbudget inspect links.tar --exclude a --json"))["kernels"][0],
                   {{"member", "b/k.hsaco"}, {"dynamic_lds", 1024}});
  dir.refuse("tar --delete -f links.tar ./a/k.hsaco && regbudget check links.tar --min-waves 1",
             "hard link to a/k.hsaco");
}

TEST_CASE("links, the attributes of macOS and other programs' data are no errors") {
  const Archives dir;
  const std::string attributes = std::string{"\0\5\26\7\0\2\0\0Mac OS X", 16} + std::string(150, '\0');
  for (const char* name : {"in/._k.co", "in/._k.so", "in/._k.tar.gz"}) dir.write(name, attributes);
  // libarchive would take this for lzma.
  dir.write("in/video", std::string{"\0\0\0\1", 4} + std::string(600, '\0'));
  dir.succeed(R"sh(cp k.co in && ln -s k.co in/k.so && ln -s absent in/libc.so.6.txt && gzip -k in/video &&
    : | bzip2 >in/empty.bz2 && python3 -c 'import sqlite3, zipfile
zipfile.ZipFile("in/empty.zip", "w").close()
sqlite3.connect("in/cache.db").executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (x)").connection.close()' &&
    tar cf in.tar in && zip -qry in.zip in)sh");
  for (const char* archive : {"in.tar", "in.zip"}) CHECK(dir.members(archive) == json{"in/k.co"});
  dir.succeed("regbudget check in --min-waves 1");
}

TEST_CASE("a member keeps a name that is not ASCII, in any locale") {
  const Archives dir;
  dir.succeed(R"(python3 -c 'import zipfile; zipfile.ZipFile("k.whl", "w").write("k.co", "gr\u00f6\u00dfe.co")')");
  CHECK(json::parse(dir.succeed("LC_ALL=C regbudget inspect k.whl --json"))["kernels"][0]["member"] == "größe.co");
}

TEST_CASE("one limit covers all that a file unpacks to") {
  const Archives dir;
  // Each part holds 200 MiB in a few KB, so the reserve of 512 MiB lasts for two.
  dir.succeed("truncate -s 200M zeros && tar c k.co zeros | zstd >1 && for i in 2 3 4 5; do cp 1 $i; done");
  CHECK(dir.members("1 2") == json{"k.co", "k.co"});
  const std::string cause = "unpacks to more than 1000 times its size";
  dir.refuse("regbudget check 1 2 3 --min-waves 1", "3: the input " + cause);
  dir.refuse("zip -q all.zip 1 2 3 4 5 && regbudget check all.zip --min-waves 1", "all.zip(3): the input " + cause);
  // A file of 1 MB may unpack to 1 GB, but leaves none of that to the next.
  dir.succeed("head -c 1000000 /dev/zero >filler && tar cf large.tar filler 1 2 3 4 5");
  CHECK(dir.members("large.tar").size() == 5);
  dir.refuse("regbudget check large.tar all.zip --min-waves 1", cause);
}

TEST_CASE("compressed bundles and hard links count towards that limit") {
  const Archives dir;
  // The size that it claims is the 8 bytes from 16 on, and this is 768 MiB.
  dir.write("bundle", read_file(source_file("tests/data/kernels/compressed.bundle")).replace(16, 4, {"\0\0\0\x30", 4}));
  dir.refuse("regbudget inspect bundle", "1000 times its size");
  dir.refuse("yes | head -c 8M >0 && for i in $(seq 99); do ln 0 $i; done && tar c [0-9]* | zstd | regbudget inspect -",
             "1000 times its size");
}

TEST_CASE("temporary files go to TMPDIR, and none stays") {
  const Archives dir;
  dir.succeed("tar cf k.tar k.co && mkdir tmp && TMPDIR=tmp regbudget inspect k.tar && rmdir tmp");
  dir.refuse("TMPDIR=tmp regbudget inspect k.tar", "No such file");
}
