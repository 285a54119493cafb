#include "formats/isa/includes.hpp"

#include <filesystem>
#include <map>

#include "formats/isa/statements.hpp"
#include "support/input_file.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool::isa {
namespace {

namespace fs = std::filesystem;

class Includer {
 public:
  explicit Includer(const AssemblerOptions& options) : options_(&options) {}

  DerivedText read(const DerivedText& source) && {
    const std::shared_ptr<const TextPlace>& place = options_->place;
    open_.push_back({StatementReader{source.text, 1}, {place ? place->file : "", !place || place->is_on_disk}});
    for (Statement statement; !open_.empty();) {
      if (!open_.back().reader.next(statement)) {
        open_.pop_back();
        continue;
      }
      if (open_.size() == 1) own_line_ = source.own_lines[statement.line - 1];
      add(statement);
    }
    return std::move(out_);
  }

 private:
  struct File {
    fs::path path;
    // Otherwise it is a member of the archive that the user's text is in.
    bool is_on_disk;

    auto operator<=>(const File&) const = default;
  };
  struct Open {
    StatementReader reader;
    File file;
  };

  void add(const Statement& statement) {
    const std::string_view code = statement.code.empty() ? statement.macro_code : statement.code;
    const bool is_binary = equal_folded(leading_name(code), ".incbin");
    if (!is_binary && !equal_folded(leading_name(code), ".include")) {
      out_.add(statement.whole, own_line_);
      return;
    }
    out_.add({start_of(statement.whole), start_of(code)}, own_line_);
    const std::string name{before_any(after(code, "\""), "\"")};
    const Maybe<File> found = find(name);
    if (!found || (is_binary && !found->is_on_disk)) {
      out_.lacks_include = true;
      out_.add(fmt::format(R"(.error "there is no file '{}' to include; -I names its folder")", name), own_line_);
    } else if (is_binary) {
      out_.add(fmt::format(R"(.incbin "{}"{})", fs::absolute(found->path).string(), after(after(code, "\""), "\"")),
               own_line_);
    } else if (std::ranges::count(open_, *found, &Open::file) != 0) {
      out_.add(fmt::format(R"(.error "'{}' includes itself")", name), own_line_);
    } else {
      enter(*found, {end_of(code), end_of(statement.whole)});
    }
  }

  // `rest_of_line` may open a comment.
  void enter(const File& file, std::string_view rest_of_line) {
    const std::string& text = contents_.at(file);
    if (++inclusions_ > limit::inclusions) refuse("it includes files more than {} times", limit::inclusions);
    if (out_.text.size() + text.size() > limit::text_file)
      refuse("with the files that it includes, it has more than {} MiB", limit::text_file / limit::mib);
    open_.push_back({StatementReader{rest_of_line, 1}, open_.back().file});
    open_.push_back({StatementReader{text, 1}, file});
  }

  // Beside the file that names it, beside the user's text, and then in the folders of -I.
  Maybe<File> find(const fs::path& name) {
    std::vector<File> candidates;
    for (const File& namer : {open_.back().file, open_.front().file}) {
      if (!namer.path.empty()) candidates.push_back({namer.path.parent_path() / name, namer.is_on_disk});
    }
    if (name.is_absolute() && open_.back().file.is_on_disk) candidates.push_back({name, true});
    for (const std::string& folder : options_->flags.folders) {
      if (name.is_relative()) candidates.push_back({folder / name, true});
    }
    for (File& file : candidates) {
      std::error_code absent;
      file.path = file.is_on_disk ? fs::canonical(file.path, absent) : file.path.lexically_normal();
      if (contents_.contains(file) || load(file)) return file;
    }
    return {};
  }

  bool load(const File& file) {
    Maybe<std::string> text;
    if (!file.is_on_disk) {
      text = options_->place->read_member(file.path.string());
    } else if (std::error_code absent; fs::is_regular_file(file.path, absent)) {
      text = at_place(file.path.string(), [&] { return std::string{InputFile{file.path.string()}.text()}; });
    }
    if (text) contents_.emplace(file, *text);
    return text.has_value();
  }

  const AssemblerOptions* options_;
  std::map<File, std::string> contents_;
  std::vector<Open> open_;
  DerivedText out_;
  std::uint32_t own_line_ = 1;
  std::size_t inclusions_ = 0;
};

}  // namespace

bool has_include(std::string_view text) {
  if (!file_contains_any(text, {".include", ".INCLUDE"})) return false;
  while (!text.empty()) {
    std::string_view line = trim(take_line(text));
    if (consume_folded(line, ".include") && trim(line).starts_with('"')) return true;
  }
  return false;
}

DerivedText with_includes(const DerivedText& source, const AssemblerOptions& options) {
  return Includer{options}.read(source);
}

}  // namespace regbudget::tool::isa
