#include "discovery/collect.hpp"

#include <filesystem>
#include <ranges>

#include "discovery/exclusion.hpp"
#include "discovery/folder.hpp"
#include "discovery/kpacks.hpp"
#include "discovery/profile_folders.hpp"
#include "discovery/recognise.hpp"
#include "discovery/triton_cache.hpp"
#include "formats/ar.hpp"
#include "formats/archives.hpp"
#include "formats/baseline.hpp"
#include "formats/kernels/containers.hpp"
#include "formats/kernels/database.hpp"
#include "formats/kernels/readers.hpp"
#include "formats/packed.hpp"
#include "support/phrases.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

namespace fs = std::filesystem;

// A file that waits to be read.
struct Job {
  Source source;
  // Its name among its siblings.
  std::string name;
  std::shared_ptr<const SiblingFiles> siblings;
  std::function<Buffer()> open{};
  // How many archives it lies in.
  std::size_t depth = 0;
  // The user named it, and did not just name its folder.
  bool is_named = false;
  // It is an entry of a .kpack archive, which holds nothing but GPU code.
  bool is_code = false;
};

Source within(const Source& archive, const std::string& member) {
  return {archive.file, archive.member.empty() ? member : archive.member + "/" + member};
}

void require_shallow(std::size_t depth) {
  if (depth == limit::nested_archives) refuse("archives are nested more than {} deep", limit::nested_archives);
}

InputFile in_pieces(const Buffer& packed, Expansion& expansion) {
  return InputFile{InputFile::Pieces{[packed, &expansion](const auto& visit) {
    const auto next = unpacked_pieces(packed.bytes, expansion);
    for (std::string_view piece = next(); !piece.empty() && visit(piece);) piece = next();
  }}};
}

class Collector {
 public:
  explicit Collector(const ReadOptions& options)
      : options_(&options), expansion_(options.expansion.get()), kpacks_(*expansion_) {}

  void add(const Input& input) {
    ++inputs_;
    const std::size_t before = all.kernels.size() + all.errors.size() + repeats_;
    const std::size_t skipped_before = all.skipped.size();
    std::error_code missing;
    const bool is_folder = !input.content && input.path != "-" && fs::is_directory(input.path, missing);
    const auto [files, unreadable] = is_folder ? walk_folder(input.path) : Folder{{input.path}, {}};
    for (const auto& [path, reason] : unreadable) {
      if (!is_excluded({path}, options_->exclude)) all.errors.push_back(fmt::format("{}: {}", path, reason));
    }
    Progress progress{options_->progress, "files", files.size()};
    for (const std::string& file : files) {
      pending_.push_back({{display_name(file)}, file, input.content ? nowhere_ : disk_, {}, 0, !is_folder});
      if (input.content) pending_.back().open = [&] { return *input.content; };
      expansion_->begin_file();
      while (!pending_.empty()) run_next();
      progress.advance();
    }
    if (all.kernels.size() + all.errors.size() + repeats_ != before) return;
    std::string why = is_folder ? "the folder holds no GPU code"
                                : "it holds no GPU code in any form that compilers or profilers write";
    if (all.skipped.size() > skipped_before) {
      const Skipped& first = all.skipped[skipped_before];
      why = first.file == display_name(input.path)
                ? first.reason
                : fmt::format("it holds no finished kernel; {}: {}", first.file, first.reason);
      all.skipped.resize(skipped_before);
    }
    all.errors.push_back(fmt::format("{}: {}", display_name(input.path), why));
  }

  // A library and its archives may come in separate wheels, so only the end shows what is missing.
  void finish() {
    for (const auto& [label, reference] : references_) {
      if (kpacks_.has(reference.binary)) continue;
      all.errors.push_back(fmt::format("{}: its GPU code is in .kpack archives, and none at {} has it; give them too",
                                       label,
                                       reference.search_paths.empty() ? "hand" : reference.search_paths.front()));
    }
  }

  Collection all;

 private:
  // Links are followed, so a file may turn up under several names.
  bool is_new(const fs::path& path) {
    std::error_code unreadable;
    const fs::path real = fs::canonical(path, unreadable);
    if (unreadable) return true;
    const auto [seen, first_time] = seen_.try_emplace(real, inputs_);
    if (seen->second != inputs_) ++repeats_;
    return first_time;
  }

  void run_next() {
    Job job = std::move(pending_.back());
    pending_.pop_back();
    if (is_excluded(job.source, options_->exclude)) {
      ++repeats_;
      return;
    }
    Findings found;
    found.attempt([&] { found = read(job); });
    // The rest of the file would only repeat that error.
    if (expansion_->is_past_limit()) pending_.clear();
    const std::string label = job.source.label();
    for (KpackReference& reference : found.references) {
      for (const std::string& path : job.open ? std::vector<std::string>{} : find_kpacks(job.name, reference)) {
        expansion_->allow_for(size_on_disk(path));
        found.attempt([&] {
          at_place(path, [&] {
            add_kpack({{path}, path, disk_}, [&] { return InputFile{path}.buffer(); }, reference.binary);
          });
        });
      }
      references_.emplace_back(label, std::move(reference));
      ++repeats_;
    }
    if (!found.faults.empty()) all.errors.push_back(fmt::format("{}: {}", label, first_of(found.faults, "fault")));
    for (std::string& reason : found.skipped) all.skipped.push_back({label, std::move(reason)});
    for (std::string& note : found.notes) Findings::add_once(all.notes, std::move(note));
    if (found.kernels.empty()) return;
    for (Kernel& kernel : found.kernels) kernel.source = all.sources.size();
    all.sources.push_back(std::move(job.source));
    if (all.kernels.empty()) all.kernels.swap(found.kernels);
    std::ranges::move(found.kernels, std::back_inserter(all.kernels));
  }

  Findings read(Job& job) {
    if (job.is_code) {
      const Buffer entry = job.open();
      if (!is_container(entry.bytes)) refuse("the entry is not a code object");
      Findings found = read_container(entry.bytes, *options_);
      std::erase(found.skipped, no_kernels);
      return found;
    }
    const std::string code = triton_code(*job.siblings, job.name);
    if (!code.empty() && code != job.name && !job.is_named) return {};
    if (!code.empty() && extension_of(job.name) == ".json") job.source.file = job.name = code;
    if (!job.open && job.name != "-" && !is_new(job.name)) return {};
    InputFile file = job.open ? InputFile{job.open()} : InputFile{job.name};
    if (!job.open || job.depth == 0) expansion_->allow_for(file.bytes().size());
    std::size_t layers = 0;
    for (; is_compressed(file.bytes()); ++layers) {
      require_shallow(layers);
      const Buffer packed = file.buffer();
      file = in_pieces(packed, *expansion_);
      if (is_tar(file.bytes())) return add_members(job, packed);
      // A profiler's table may be larger than memory, and other data may be gigabytes.
      const bool is_table = is_text(file.bytes()) && !is_any_archive(file.bytes()) && is_profiler_table(file);
      if (!is_table && may_hold_kernels(file.bytes())) file = InputFile{unpack(packed, *expansion_)};
    }
    return is_apple_double(file.bytes()) ? Findings{} : read_unpacked(job, file, code, layers != 0);
  }

  Findings read_unpacked(Job& job, InputFile& file, const std::string& code, bool was_compressed) {
    if (is_kpack(file.bytes())) return add_kpack(job, [&] { return file.buffer(); }, "");
    if (is_database(file.bytes())) return read_any_database(job, file, was_compressed);
    if (is_any_archive(file.bytes())) return add_members(job, file.buffer());
    if (job.is_named && options_->takes_baseline && is_baseline(file)) return add_baseline(file);
    if (is_text(file.bytes()) && is_profiler_table(file)) {
      ++repeats_;
      return profiles_.read(file, job.name, job.siblings, job.is_named);
    }
    Findings found = read_kernel_file(file, job.name, place_among(job.siblings, job.name), *options_);
    if (found.empty()) refuse_unread(file, job.name, job.is_named, was_compressed);
    if (!code.empty()) add_triton_files(job, code, found);
    return found;
  }

  [[nodiscard]] Findings read_any_database(const Job& job, const InputFile& file, bool was_compressed) const {
    if (!job.open && !was_compressed && job.siblings->has(job.name)) return read_database_file(job.name);
    const std::string stem = was_compressed ? with_extension(job.name, "") : job.name;
    const std::string log = stem + "-wal" + job.name.substr(stem.size());
    return read_database(file.bytes(),
                         job.siblings->has(log) ? unpack(job.siblings->open(log).buffer(), *expansion_).bytes : "");
  }

  void add_triton_files(Job& job, const std::string& code, Findings& found) const {
    add_triton_record(*job.siblings, code, found.kernels, job.source);
    // Triton's assembly marks its spills, and needs no disassembler.
    if (const std::string assembly = with_extension(code, ".amdgcn");
        options_->wants_code && job.siblings->has(assembly))
      options_->keep_code(job.siblings->open(assembly).text(), found.kernels);
  }

  Findings add_kpack(const Job& job, const std::function<Buffer()>& open, const std::string& binary) {
    std::error_code piped;
    const std::string id = job.open ? job.source.label() : fs::canonical(job.name, piped).string();
    const std::vector<Member> members = kpacks_.take(id, open, binary);
    if (members.empty()) ++repeats_;
    for (const Member& member : std::views::reverse(members))
      pending_.push_back({within(job.source, member.name), member.name, nowhere_, member.open, 0, false, true});
    return {};
  }

  Findings add_baseline(InputFile& file) {
    Collection stored = read_baseline(file.text());
    for (Kernel& kernel : stored.kernels) kernel.source += all.sources.size();
    std::ranges::move(stored.kernels, std::back_inserter(all.kernels));
    std::ranges::move(stored.sources, std::back_inserter(all.sources));
    return {.notes = std::move(stored.notes)};
  }

  Findings add_members(const Job& job, const Buffer& archive) {
    require_shallow(job.depth);
    struct Opened {
      std::vector<Member> members;
      SiblingFiles siblings;
    };
    const auto opened = std::make_shared<Opened>();
    Findings found;
    found.attempt([&] {
      is_ar(archive.bytes) ? list_ar_members(archive, opened->members)
                           : list_members(archive.bytes, may_hold_kernels, *expansion_, opened->members);
    });
    opened->siblings = SiblingFiles{opened->members};
    for (auto member = opened->members.rbegin(); member != opened->members.rend(); ++member) {
      if (member->open) {
        pending_.push_back(
            {within(job.source, member->name), member->name, {opened, &opened->siblings}, member->open, job.depth + 1});
      } else if (job.open) {
        found.faults.push_back(fmt::format("the member {} of this thin archive is not in it", member->name));
      } else {
        std::error_code piped;
        const std::string path = (fs::canonical(job.name, piped).parent_path() / member->name).string();
        if (fs::is_other(path, piped)) refuse("the member {} is no regular file", member->name);
        pending_.push_back({{job.source.file, member->name}, path, disk_, {}, job.depth + 1});
      }
    }
    return found;
  }

  const ReadOptions* options_;
  Expansion* expansion_;
  std::shared_ptr<const SiblingFiles> disk_ = std::make_shared<SiblingFiles>();
  std::shared_ptr<const SiblingFiles> nowhere_ = std::make_shared<SiblingFiles>(std::vector<Member>{});
  std::vector<Job> pending_;
  ProfileFolders profiles_;
  Kpacks kpacks_;
  // Each with the label of its library.
  std::vector<std::pair<std::string, KpackReference>> references_;
  // Each file, and the number of the input that first led to it.
  std::map<fs::path, std::size_t> seen_;
  std::size_t inputs_ = 0;
  // How often a file was passed over on purpose, or may have its kernels listed under another.
  std::size_t repeats_ = 0;
};

}  // namespace

Collection collect_kernels(const std::vector<Input>& inputs, const ReadOptions& options) {
  Collector collector{options};
  for (const Input& input : inputs) collector.add(input);
  collector.finish();
  return std::move(collector.all);
}

}  // namespace regbudget::tool
