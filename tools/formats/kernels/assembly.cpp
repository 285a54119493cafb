#include <map>
#include <set>
#include <utility>

#include "formats/isa/directives.hpp"
#include "formats/isa/includes.hpp"
#include "formats/isa/symbols.hpp"
#include "formats/kernels/metadata.hpp"
#include "formats/kernels/readers.hpp"
#include "formats/opcodes.hpp"
#include "formats/producer.hpp"
#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// The directives of one .amdhsa_kernel, without their prefix.
class Directives {
 public:
  explicit Directives(const isa::Symbols& symbols) : symbols_(&symbols) {}

  void add(std::string_view key, std::string_view value, std::uint32_t line) { values_[key] = {value, line}; }

  [[nodiscard]] MaybeNumber number(std::string_view key) const {
    const auto found = values_.find(key);
    if (found == values_.end()) return {};
    if (const MaybeNumber literal = parse_integer(found->second.text)) return literal;
    const std::int32_t value = isa::evaluate(found->second.text, *symbols_, found->second.line).value_or(-1);
    return value < 0 ? MaybeNumber{} : static_cast<std::uint32_t>(value);
  }

  [[nodiscard]] bool is_unknown(std::string_view key) const { return !text(key).empty() && !number(key); }

  // Whether only an assembler can tell some figure. Where macros or conditions may set symbols, that is any symbol.
  [[nodiscard]] bool needs_assembler(bool has_expansions) const {
    // A compiler's expressions are those of calls, which it has worked out for its metadata.
    const auto is_compilers = [](const auto& entry) {
      return contains_any(entry.second.text, {".num_vgpr", ".numbered_sgpr", ".private_seg_size", ".uses_vcc"});
    };
    return std::ranges::none_of(values_, is_compilers) && std::ranges::any_of(values_, [&](const auto& entry) {
             return contains_any(entry.first, {"next_free_", "accum_", "_fixed_size", "reserve_vcc", "reserve_flat",
                                               "_stack", "size32", "processor_mode"}) &&
                    !(has_expansions ? parse_integer(entry.second.text) : number(entry.first));
           });
  }

  // For a kernel that calls functions a count is "max(expression, 1, N)", where N is the padding.
  [[nodiscard]] MaybeNumber padded(std::string_view key, MaybeNumber unpadded) const {
    const std::string_view value = text(key);
    if (!unpadded || !value.starts_with("max(")) return unpadded;
    return std::max(*unpadded, leading_number(trim(value.substr(value.rfind(',') + 1))).value_or(0));
  }

  bool listed = false;

 private:
  [[nodiscard]] std::string_view text(std::string_view key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? std::string_view{} : found->second.text;
  }

  struct Value {
    std::string_view text;
    std::uint32_t line = 0;
  };

  const isa::Symbols* symbols_;
  std::map<std::string_view, Value> values_;
};

void apply(const Directives& directives, Kernel& kernel) {
  const MaybeNumber vgprs = directives.number("next_free_vgpr");
  MaybeNumber sgprs;
  const Result<Target> target = find_target(
      kernel.target.substr(0, contains(kernel.target, ":") ? kernel.target.size() : kernel.target.find('+')));
  if (const MaybeNumber named = directives.number("next_free_sgpr"); named && target) {
    const SpecialSgprs special{directives.number("reserve_vcc") != 0U, directives.number("reserve_flat_scratch") != 0U};
    sgprs = with_special_sgprs(*target, Sgprs{*named}, special).value();
  }
  // Assembly that people write may have no metadata.
  if (!kernel.total_vgprs) kernel.total_vgprs = vgprs;
  if (!kernel.sgprs) kernel.sgprs = sgprs ? sgprs : directives.number("next_free_sgpr");
  for (const auto& [key, figure] :
       {std::pair{"group_segment_fixed_size", &kernel.lds}, {"private_segment_fixed_size", &kernel.scratch}}) {
    if (!directives.is_unknown(key)) *figure = std::max(figure->value_or(0), directives.number(key).value_or(0));
  }
  if (const MaybeNumber grows = directives.number("uses_dynamic_stack"); grows && !kernel.dynamic_stack)
    kernel.dynamic_stack = grows;
  if (const MaybeNumber wave32 = directives.number("wavefront_size32")) kernel.wave_size = *wave32 != 0 ? 32U : 64U;
  if (const MaybeNumber wgp = directives.number("workgroup_processor_mode")) kernel.wgp_mode = *wgp != 0;
  if (!sgprs) sgprs = directives.padded("next_free_sgpr", kernel.sgprs);
  if (const MaybeNumber total = vgprs ? vgprs : directives.padded("next_free_vgpr", kernel.total_vgprs)) {
    kernel.allocation =
        Allocation{TotalVgprs{*total}, count_of<Sgprs>(sgprs), count_of<Vgprs>(directives.number("accum_offset"))};
  }
}

std::string_view unquoted(std::string_view text) { return consume(text, "\"") ? before_any(text, "\"") : text; }

// The assembler takes its comments out of the metadata before it reads the YAML.
std::string without_comments(std::string_view commented) {
  std::string without_blocks{commented};
  for (std::size_t start = 0, end = 0; (start = without_blocks.find("/*", end)) < without_blocks.size() &&
                                       (end = without_blocks.find("*/", start + 2)) != std::string::npos;)
    std::replace_if(&without_blocks[start], &without_blocks[end + 2], [](char c) { return c != '\n'; }, ' ');
  std::string_view text = without_blocks;
  std::string plain;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    std::size_t end = 0;
    for (char quote = 0; end < line.size() && (quote != 0 || (line[end] != ';' && line.substr(end, 2) != "//"));
         ++end) {
      if (line[end] == quote) {
        quote = 0;
      } else if (quote == 0 && (line[end] == '"' || line[end] == '\'')) {
        quote = line[end];
      }
    }
    const std::string_view kept = line.substr(0, end);
    plain.append(kept.substr(0, kept.find_last_not_of(" \t") + 1)) += '\n';
  }
  return plain;
}

std::size_t indentation(std::string_view line) { return line.find_first_not_of(' '); }

class AssemblyReader {
 public:
  // Nothing if only an assembler can tell some figure.
  Maybe<Findings> read(std::string_view text) && {
    isa::StatementReader reader{text, 1};
    for (isa::Statement statement; !needs_assembler_ && reader.next(statement);) {
      if (statement.label == "amdhsa.kernels") {
        reader = {read_notes(through(statement.whole, text)), statement.line};
      } else {
        add(statement);
      }
    }
    if (!needs_assembler_) finish_file();
    return needs_assembler_ ? Maybe<Findings>{} : std::move(found_);
  }

 private:
  void add(const isa::Statement& statement) {
    if (!statement.label.empty() && !statement.label.starts_with(".L")) labels_.push_back({statement.label});
    // Whether, and how often, a line in a macro or under a condition counts is for the assembler to say.
    const std::string_view in_doubt =
        open_blocks_ == 0 || statement.code.empty() ? statement.macro_code : statement.code;
    if (!in_doubt.empty() && starts_with_any(in_doubt, {".amdhsa_kernel", ".amdgpu_metadata", ".amdgcn_target"})) {
      needs_assembler_ = true;
    } else if (statement.rest().starts_with('=')) {
      set_symbol(statement.word, statement.rest().substr(1), statement.line);
    } else if (statement.word.starts_with('.')) {
      read_directive(statement);
    } else if (equal_folded(statement.word.substr(0, 3), "ds_") && family_of(statement.word).is(Fact::accesses_lds)) {
      labels_.back().uses_lds = true;
    } else if (statement.comment.starts_with("Kernel info:")) {
      awaits_end_ = awaits_end_ || !descriptors_.empty();
    } else if (statement.code.ends_with("amdgpu_metadata") || statement.code.ends_with("end_amdhsa_kernel")) {
      found_.faults.push_back(
          fmt::format("a directive does not start its line: '{}'", trim(statement.whole).substr(0, 80)));
    }
  }

  void set_symbol(std::string_view name, std::string_view expression, std::uint32_t line) {
    symbols_.set(name, line, isa::evaluate(expression, symbols_, line));
  }

  void read_directive(const isa::Statement& statement) {
    std::string_view word = statement.word;
    const std::string_view rest = statement.rest();
    if (word == ".loc") return;
    if (statement.comment.starts_with("-- Begin function")) awaits_end_ = !target_.empty();
    if (word == ".amdgcn_target") {
      // Several files may follow each other in one stream.
      finish_file();
      target_ = isa::stated_target(statement);
    } else if (word == ".set" || word == ".equ") {
      set_symbol(isa::leading_name(rest), after(rest, ","), statement.line);
    } else if (word == ".amdgpu_metadata") {
      read_metadata(statement.following);
    } else if (word == ".amdhsa_kernel") {
      open_descriptor(unquoted(rest));
    } else if (word == ".end_amdhsa_kernel" || word == ".end_amdgpu_metadata") {
      if (std::exchange(open_, nullptr) == nullptr)
        found_.faults.push_back(fmt::format("{} has no start; a line was lost", word));
    } else if (open_ != nullptr && consume(word, ".amdhsa_")) {
      open_->add(word, rest, statement.line);
    } else if (is_one_of(word, {".globl", ".global"}) || (word == ".type" && contains(rest, "function"))) {
      functions_.insert(rest.starts_with('"') ? unquoted(rest) : isa::leading_name(rest));
    } else {
      read_producer(word, rest);
      count_blocks(statement);
    }
  }

  void read_producer(std::string_view word, std::string_view rest) {
    if (word == ".ident") {
      note_producer(rest, rules_);
      dialect_ = std::min(dialect_, producer_dialect(rest));
    }
    // The producer in the debug information.
    if (word == ".asciz" && rest == "\"triton\"") dialect_ = Dialect::triton;
    if (word == ".ident" || word == ".addrsig" || contains(rest, ".note.GNU-stack")) awaits_end_ = false;
  }

  // Those of conditions and repeats.
  void count_blocks(const isa::Statement& statement) {
    const std::string word = lowered(statement.word);
    if (isa::directive_of(statement) == isa::Directive::expanding) {
      has_expansions_ = true;
      if (!starts_with_any(word, {".inc", ".macro"})) ++open_blocks_;
    }
    if (is_one_of(word, {".endif", ".endr"}) && open_blocks_ > 0) --open_blocks_;
    // The assembler reads nothing after it.
    needs_assembler_ = needs_assembler_ || word == ".end";
  }

  void open_descriptor(std::string_view name) {
    if (open_ != nullptr) refuse("an .amdhsa_kernel has no .end_amdhsa_kernel; a line was lost");
    if (descriptors_.contains(name)) finish_file();
    if (descriptors_.size() >= limit::kernels) refuse("more than {} kernels", limit::kernels);
    open_ = &descriptors_.try_emplace(name, symbols_).first->second;
    order_.push_back(name);
    functions_.insert(name);
  }

  void read_metadata(std::string_view text) {
    constexpr std::string_view closer = ".end_amdgpu_metadata";
    const std::size_t end = text.find(closer);
    if (end == std::string_view::npos) refuse("the metadata has no {}; the file is cut short", closer);
    for (Kernel& kernel :
         at_place("the metadata", [&] { return read_yaml_metadata(without_comments(text.substr(0, end))); }))
      listed_.push_back(std::move(kernel));
    awaits_end_ = false;
  }

  // The metadata as llvm-readelf prints it, with no directive around it. Returns what follows.
  std::string_view read_notes(std::string_view text) {
    std::string_view rest = text;
    const std::size_t margin = indentation(take_line(rest));
    for (std::string_view ahead = rest; !ahead.empty(); rest = ahead) {
      const std::string_view line = take_line(ahead);
      const bool goes_on =
          trim(line).empty() || indentation(line) > margin || starts_with_any(trim(line), {"amdhsa.", "- "});
      if (!goes_on || trim(line).starts_with("amdhsa.kernels:")) break;
    }
    const std::string_view yaml = text.substr(0, text.size() - rest.size());
    found_.attempt([&] { found_.add({at_place("the metadata", [&] { return read_yaml_metadata(yaml); })}); });
    if (!contains(yaml, "amdhsa.version"))
      found_.faults.emplace_back("the metadata has no amdhsa.version; the file is cut short");
    return rest;
  }

  void finish_kernel(Kernel kernel) {
    if (kernel.target.empty()) kernel.target = target_;
    kernel.rules = rules_;
    kernel.dialect = dialect_;
    if (const auto found = descriptors_.find(kernel.name); found != descriptors_.end()) {
      Directives& directives = found->second;
      directives.listed = true;
      apply(directives, kernel);
      needs_assembler_ = needs_assembler_ || directives.needs_assembler(has_expansions_);
      if (!kernel.total_vgprs || !kernel.lds) {
        found_.faults.push_back(fmt::format(
            "the figures of '{}' need macros or expressions; assemble the file and inspect the object", kernel.name));
        return;
      }
    }
    if (kernel.lds == 0U && use_lds_.contains(kernel.name)) kernel.uses_undeclared_lds = 1U;
    found_.add_kernel() = std::move(kernel);
  }

  // Only the descriptors, which come last, tell which labels start kernels.
  void find_users_of_lds() {
    std::string_view function;
    for (const auto& [name, uses_lds] : std::exchange(labels_, {Label{}})) {
      if (functions_.contains(name)) function = name;
      if (uses_lds) use_lds_.insert(function);
    }
  }

  void finish_file() {
    if (std::exchange(open_, nullptr) != nullptr)
      refuse("an .amdhsa_kernel has no .end_amdhsa_kernel; the file is cut short");
    if (std::exchange(awaits_end_, false))
      found_.faults.emplace_back("the end of the compiler's output is missing; the file is cut short");
    if (!descriptors_.empty()) find_users_of_lds();
    for (Kernel& kernel : std::exchange(listed_, {})) finish_kernel(std::move(kernel));
    for (const std::string_view name : std::exchange(order_, {})) {
      Kernel kernel;
      kernel.name = name;
      if (!descriptors_.at(name).listed) finish_kernel(std::move(kernel));
    }
    use_lds_.clear();
    descriptors_.clear();
    rules_ = {};
    dialect_ = Dialect::none;
  }

  Findings found_;
  Kernels listed_;
  std::map<std::string_view, Directives> descriptors_;
  std::vector<std::string_view> order_;
  isa::Symbols symbols_;
  std::set<std::string_view> functions_;
  struct Label {
    std::string_view name;
    // The code from here to the next label does.
    bool uses_lds = false;
  };
  std::vector<Label> labels_{Label{}};
  std::set<std::string_view> use_lds_;
  std::uint32_t open_blocks_ = 0;
  bool has_expansions_ = false;
  bool needs_assembler_ = false;
  Directives* open_ = nullptr;
  std::string target_;
  Maybe<Rules> rules_;
  Dialect dialect_ = Dialect::none;
  // A compiler wrote it, and has not yet written its last lines.
  bool awaits_end_ = false;
};

}  // namespace

Findings read_assembly(std::string_view text, const isa::AssemblerOptions* assembler) {
  isa::DerivedText included;
  if (assembler != nullptr && isa::has_include(text)) included = isa::with_includes(isa::DerivedText{text}, *assembler);
  const std::string_view whole = included.text.empty() ? text : included.text;
  const bool may_include_kernel = included.lacks_include && contains(whole, "s_endpgm") && !contains(whole, "#include");
  if (!may_include_kernel &&
      !file_contains_any(whole, {"amdgpu_metadata", "amdhsa_kernel", "amdhsa.kernels:", ".amdgcn_target"}))
    return {};
  if (Maybe<Findings> found = included.lacks_include ? Maybe<Findings>{} : AssemblyReader{}.read(whole))
    return *std::move(found);
  if (assembler == nullptr) return {.skipped = {"it has macros or conditions, for a file that includes it"}};
  Maybe<Findings> found = AssemblyReader{}.read(isa::expand(text, *assembler));
  if (!found) refuse("a descriptor depends on symbols that are set later; assemble the file and inspect the object");
  return *std::move(found);
}

}  // namespace regbudget::tool
