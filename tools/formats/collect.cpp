#include "formats/collect.hpp"

#include <filesystem>
#include <set>

#include "formats/json.hpp"
#include "formats/kernels/containers.hpp"
#include "formats/kernels/readers.hpp"
#include "support/input_file.hpp"
#include "support/phrases.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

namespace fs = std::filesystem;

fs::path sibling(fs::path path, const char* extension) {
  std::error_code missing;
  return fs::is_regular_file(path.replace_extension(extension), missing) ? path : fs::path{};
}

// Triton keeps NAME.json beside NAME.hsaco and NAME.amdgcn. This is the one of them to read, or empty.
fs::path triton_code(const fs::path& path) {
  const fs::path extension = path.extension();
  if ((extension != ".json" && extension != ".hsaco" && extension != ".amdgcn") || sibling(path, ".json").empty())
    return {};
  return sibling(path, sibling(path, ".hsaco").empty() ? ".amdgcn" : ".hsaco");
}

// Triton's LDS is dynamic, so only its JSON has the bytes.
void add_triton_launch(const fs::path& path, Kernels& kernels) {
  InputFile file{path};
  const std::string_view text = file.text();
  if (!contains(text, "\"num_warps\"") && !contains(text, "\"shared\"") && sibling(path, ".amdgcn").empty()) return;
  const Json json = parse_json(text);
  ObjectReader object{json};
  const auto shared = object.required<std::uint32_t>("shared");
  const Threads warps{object.required<std::uint32_t>("num_warps")};
  Figure warp_size;
  object.visit("target", [&](const Json& target) {
    if (target.is_object()) ObjectReader{target}.optional("warp_size", warp_size);
  });
  for (Kernel& kernel : kernels) {
    kernel.dynamic_lds = shared;
    kernel.required_workgroup = (warps * warp_size.value_or(kernel.wave_size.value_or(64))).value();
  }
}

Findings read_file(const std::string& path, const ProgressSink& sink) {
  InputFile file{path};
  if (is_container(file.bytes())) return read_container(file.bytes(), sink);
  if (file.bytes().empty()) throw NoGpuCode{"it is empty, and so holds no GPU code"};
  const bool is_binary = TextDecoder{}.decode(file.bytes().substr(0, 64)).find('\0') != std::string_view::npos;
  const std::string_view text = is_binary ? std::string_view{} : file.text();
  Kernels kernels = read_assembly(contains(text, ".amdgpu_metadata") || contains(text, ".amdhsa_kernel") ? text : "");
  if (kernels.empty()) kernels = read_remarks(text);
  if (kernels.empty())
    throw NoGpuCode{"it holds no GPU code: it is no code object, bundle, HIP binary, assembly or log with remarks"};
  return {std::move(kernels), {}};
}

class Collector {
 public:
  explicit Collector(const ProgressSink& sink) : sink_(&sink) {}

  void add_file(const std::string& path, bool in_folder) {
    const fs::path code = triton_code(path);
    const bool stands_for_code = !code.empty() && code != path && (in_folder || path.ends_with(".json"));
    if (stands_for_code && in_folder) return;
    const std::string source = stands_for_code ? code.string() : path;
    try {
      Findings found = read_file(source, *sink_);
      if (!code.empty()) {
        at_place(sibling(path, ".json").filename().string(),
                 [&] { add_triton_launch(sibling(path, ".json"), found.kernels); });
      }
      if (!found.faults.empty()) add_error(source, first_of(found.faults, "fault"));
      for (Kernel& kernel : found.kernels) kernel.file = all.files.size();
      all.files.push_back(display_name(source));
      if (all.kernels.empty()) all.kernels.swap(found.kernels);
      std::ranges::move(found.kernels, std::back_inserter(all.kernels));
    } catch (const NoGpuCode& why) {
      if (!in_folder) add_error(source, why.what());
    } catch (const BadInput& error) {
      add_error(source, error.what());
    }
  }

  void add_folder(const std::string& folder) {
    const std::size_t before = all.kernels.size() + all.errors.size();
    std::set<fs::path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry{folder, error}; !error && entry != end(entry); entry.increment(error)) {
      if (std::error_code broken_link; entry->is_regular_file(broken_link)) files.insert(entry->path());
    }
    if (error) add_error(folder, error.message());
    // A library often stands under several links.
    std::set<fs::path> seen;
    Progress progress{*sink_, "files", files.size()};
    for (const fs::path& file : files) {
      if (seen.insert(fs::canonical(file, error)).second) add_file(file, true);
      progress.advance();
    }
    if (all.kernels.size() + all.errors.size() == before) add_error(folder, "the folder holds no GPU code");
  }

  Collection all;

 private:
  void add_error(const std::string& path, std::string_view why) {
    all.errors.push_back(fmt::format("{}: {}", display_name(path), why));
  }

  const ProgressSink* sink_;
};

}  // namespace

Collection collect_kernels(const std::vector<std::string>& paths, const ProgressSink& sink) {
  Collector collector{sink};
  for (const std::string& path : paths) {
    if (std::error_code missing; path != "-" && fs::is_directory(path, missing)) {
      collector.add_folder(path);
    } else {
      collector.add_file(path, false);
    }
  }
  return std::move(collector.all);
}

}  // namespace regbudget::tool
