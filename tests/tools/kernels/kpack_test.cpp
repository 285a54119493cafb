// .kpack archives, made from the writer's source. The counts are those of tests/kernels/small.hip.
#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

std::string as_msgpack(const json& value) {
  std::string bytes;
  json::to_msgpack(value, bytes);
  return bytes;
}

std::string little_endian(std::uint64_t value, std::size_t size) {
  std::string bytes;
  for (std::size_t i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

// A frame of zstd with one block that is stored as it is.
std::string zstd_frame(const std::string& bytes) {
  return "\x28\xB5\x2F\xFD\xA0" + little_endian(bytes.size(), 4) + little_endian((bytes.size() << 3) | 1, 3) + bytes;
}

// Both libraries have `entry`.
std::string kpack_of(const std::string& entry, bool is_packed) {
  json contents{
      {"toc",
       {{"lib/libone.so#0", {{"gfx942", {{"ordinal", 0}}}}}, {"lib/libtwo.so#0", {{"gfx942", {{"ordinal", 1}}}}}}}};
  std::string data = entry + entry;
  contents["blobs"] = {{{"offset", 64}, {"size", entry.size()}},
                       {{"offset", 64 + entry.size()}, {"size", entry.size()}}};
  if (is_packed) {
    const std::string sized = little_endian(zstd_frame(entry).size(), 4) + zstd_frame(entry);
    data = little_endian(2, 4) + sized + sized;
    contents.update({{"compression_scheme", "zstd-per-kernel"}, {"zstd_offset", 64}});
  }
  return "KPAK" + little_endian(1, 4) + little_endian(64 + data.size(), 8) + std::string(48, '\0') + data +
         as_msgpack(contents);
}

}  // namespace

TEST_CASE("a library leads to its own code in a .kpack archive, and a kernel that is reached twice counts once") {
  const bool is_packed = GENERATE(false, true);
  const Scratch dir;
  const std::string archive = kpack_of(read_file(source_file("tests/data/kernels/small.hsaco")), is_packed);
  dir.write("tree/.kpack/demo_gfx942.kpack", archive);
  dir.write("ref",
            as_msgpack({{"kernel_name", "lib/libone.so"}, {"kpack_search_paths", {"../.kpack/demo_@GFXARCH@.kpack"}}}) +
                std::string(9, '\0'));
  dir.succeed(R"(mkdir tree/lib && printf '.section .rocm_kpack_ref\n.incbin "ref"\n' | as -o tree/lib/libone.so)");
  const auto kernels = [&](const std::string& paths) {
    return json::parse(dir.succeed("regbudget inspect --json " + paths))["kernels"];
  };
  CHECK(kernels("tree/lib/libone.so").size() == 2);
  require_contains(
      kernels("tree/lib")[0],
      {{"total_vgprs", 136}, {"file", "tree/.kpack/demo_gfx942.kpack"}, {"member", "lib/libone.so#0/gfx942"}});
  for (const char* paths : {"tree", "tree/lib tree/.kpack", "tree/.kpack tree/lib"}) CHECK(kernels(paths).size() == 4);

  // On Windows the section has a name of eight letters, as has the one that this takes the place of.
  std::string windows = replaced(read_file(source_file("tests/data/kernels/windows.dll")), ".hip_fat", ".kpackrf");
  windows.replace(windows.find("CCOB"), read_file(dir / "ref").size(), read_file(dir / "ref"));
  dir.write("tree/bin/one.dll", windows);
  CHECK(kernels("tree/bin").size() == 2);

  dir.succeed(
      "cd tree && cmake -E tar cf ../host.whl --format=zip lib && cmake -E tar cf ../device.whl --format=zip .kpack");
  CHECK(kernels("host.whl device.whl").size() == 4);
  dir.refuse("regbudget inspect host.whl", "give them too");
  dir.refuse("regbudget inspect -", "cut short", archive.substr(0, archive.size() - 9));
  require_text(dir.run("regbudget inspect -", kpack_of("filler", is_packed)).err, "the entry is not a code object");
  dir.write("objdump", "#!/bin/sh\ncat \"$DATA/finished/dump.txt\"\n");
  require_text(dir.succeed("chmod +x objdump && regbudget peak tree/lib/libone.so --objdump ./objdump"),
               "136 VGPRs allocated");
}
