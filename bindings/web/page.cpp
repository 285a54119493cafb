// The page's way into the library. It reads the entries as they were typed, and hands the figures to the script.
#include <array>
#include <cstddef>
#include <regbudget/advice/curves.hpp>
#include <regbudget/cards.hpp>
#include <regbudget/typed_count.hpp>
#include <regbudget/what_if.hpp>
#include <string_view>
#include <type_traits>

// src/bridge.ts defines these.
extern "C" {
// Copies as much of an entry as fits, and returns its whole size.
std::size_t script_entry(const char* key, std::size_t key_size, char* buffer, std::size_t capacity);
void script_key(const char* text, std::size_t size);
void script_text(const char* text, std::size_t size);
void script_number(double number);
void script_flag(bool flag);
void script_null();
void script_open(bool is_list);
void script_close();
}

namespace {

using namespace regbudget;

struct ScriptWriter {
  static void value(std::nullptr_t) { script_null(); }
  static void value(bool flag) { script_flag(flag); }
  static void value(std::string_view text) { script_text(text.data(), text.size()); }
  static void value(auto number) { script_number(static_cast<double>(number)); }
  static void object(auto fill) { nest(false, fill); }
  static void list(auto fill) { nest(true, fill); }
  static ScriptWriter item() { return {}; }
  static ScriptWriter key(std::string_view name) {
    script_key(name.data(), name.size());
    return {};
  }
  static void nest(bool is_list, auto fill) {
    script_open(is_list);
    fill();
    script_close();
  }
};

struct Question {
  std::string_view gpu;
  Mode mode{};
  LaunchRequest request{};
  Maybe<Request<Agprs>> agpr_alloc{};
};

using Buffer = std::array<char, 256>;
// Why an entry is refused.
using Problem = Maybe<std::string_view>;

Maybe<std::string_view> entry(std::string_view key, Buffer& buffer) {
  const std::size_t size = script_entry(key.data(), key.size(), buffer.data(), buffer.size());
  return size > buffer.size() ? Maybe<std::string_view>{} : std::string_view{buffer.data(), size};
}

Problem read_entry(auto& field, std::string_view text) {
  const Maybe<Error> error = read_field(field, text);
  return error ? describe(error->code) : Problem{};
}

Problem read_entry(std::uint32_t& field, std::string_view text) {
  const Result<std::uint32_t> count = read_count(text);
  if (!count) return describe(count.error().code);
  field = *count;
  return {};
}

constexpr std::string_view no_choice = "not one of the choices";

Problem read_entry(bool& field, std::string_view text) {
  field = text == "1";
  return field ? Problem{} : no_choice;
}

Problem read_entry(Rules& field, std::string_view text) {
  const Maybe<Rules> rules = find_rules(text);
  field = rules.value_or(field);
  return rules ? Problem{} : no_choice;
}

// An empty entry leaves the field alone.
Problem read_key(std::string_view key, auto& field) {
  Buffer buffer;
  const Maybe<std::string_view> text = entry(key, buffer);
  if (!text) return std::string_view{"too long"};
  return text->empty() ? Problem{} : read_entry(field, *text);
}

Result<Launch> launch_on(const Target& target, const Question& question) {
  return make_launch(target, question.request, find_card(question.gpu));
}

Problem problem_of(const Question& question) {
  const Result<Target> target = find_card_or_target(question.gpu, question.mode);
  if (!target) return describe(target.error().code);
  const Result<Launch> launch = launch_on(*target, question);
  return launch ? Problem{} : describe(launch.error().code);
}

// Calls `visit(key, field, applies)` for each entry but the GPU.
void each_entry(Question& question, const Gpu& gpu, auto visit) {
  const bool has_agprs = gpu.agpr_file != AgprFile::none;
  visit("rules", question.mode.rules, true);
  visit("wave_size", question.mode.wave_size, gpu.has_wave32 && gpu.has_wave64);
  visit("cu_mode", question.mode.cu_mode, gpu.has_wgp);
  visit("dynamic_vgpr_block", question.mode.dynamic_vgpr_block, gpu.has_dynamic_vgprs);
  each_field(question.request,
             [&](std::string_view key, auto& field, auto /*help*/) { visit(key, field, has_agprs || key != "agprs"); });
  visit("agpr_alloc", question.agpr_alloc, has_agprs);
}

// The entries join one at a time, so that a refusal belongs to one of them. True if none is refused.
bool read_entries(Question& question, const Gpu& gpu, auto report) {
  bool is_valid = true;
  each_entry(question, gpu, [&](std::string_view key, auto& field, bool applies) {
    if (!applies) return;
    const auto before = field;
    Problem problem = read_key(key, field);
    if (!problem) problem = problem_of(question);
    if (!problem) return;
    field = before;
    is_valid = false;
    report(key, problem);
  });
  return is_valid;
}

void each_gpu_figure(const Target& target, const Maybe<Card>& card, auto visit) {
  each_figure(target, visit);
  visit("card", card);
  visit("bank_vgprs", target.gpu().bank_vgprs);
  visit("allocatable_sgprs", target.gpu().allocatable_sgprs);
  visit("addressable_lds", max_lds(target, Workgroups{1}));
  visit("max_workgroup", any_workgroup.max);
}

void each_what_if_figure(const WhatIf& answer, auto visit) {
  each_figure(answer, visit);
  visit("fullest_simd", answer.fullest_simd());
}

void each_answer_figure(const WhatIf& answer, const Question& question, auto visit) {
  const Target& target = answer.target;
  each_what_if_figure(answer, visit);
  if (!answer.launch.has_size) visit("launches", answer.usual_sizes());
  visit("one_size", answer.launch.usage.workgroup.min == answer.launch.usage.workgroup.max);
  visit("curves", curves(answer));
  visit("share", wave_share(target, answer.launch.usage, answer.fullest_simd().waves));
  Attributes attributes = attributes_of(answer.launch);
  attributes.agpr_alloc = question.agpr_alloc;
  visit("budget", [&](auto inner) {
    each_figure(budget(target, attributes), inner);
    inner("advice", WordedAdvice{&target, advise(target, attributes)});
  });
  visit("ported", [&](auto inner) {
    for (const std::string_view gpu : headline_gpus) {
      Question there{gpu, {.rules = question.mode.rules}, question.request};
      there.request.compute_units = {};
      // The chosen GPU may have left the AGPRs out.
      Problem problem = read_key("agprs", there.request.agprs);
      if (!problem) problem = problem_of(there);
      if (problem) {
        inner(gpu, problem);
      } else {
        const Target other = *find_target(gpu, there.mode);
        inner(gpu, [&](auto figure) { each_what_if_figure(what_if(other, *launch_on(other, there)), figure); });
      }
    }
  });
}

void each_reading_figure(auto visit) {
  Buffer buffer;
  Question question{entry("gpu", buffer).value_or("")};
  visit("begins_name", [&](auto inner) {
    for (const Card& card : cards) inner(card.name, begins_name(question.gpu, card));
  });
  const Result<Target> chip = find_card_or_target(question.gpu);
  if (!chip) {
    visit("problems", [&](auto inner) { inner("gpu", describe(chip.error().code)); });
    return;
  }
  bool is_valid = false;
  visit("problems", [&](auto inner) { is_valid = read_entries(question, chip->gpu(), inner); });
  visit("applies", [&](auto inner) {
    each_entry(question, chip->gpu(), [&](std::string_view key, auto&, bool applies) { inner(key, applies); });
  });
  visit("counts", [&](auto inner) {
    each_field(question.request, [&]<class Field>(std::string_view key, Field& field, auto /*help*/) {
      // A request for waves has no slider, and no form as figures.
      if constexpr (!std::is_same_v<Field, Maybe<Request<Waves>>>) inner(key, field);
    });
  });
  const Target target = *find_card_or_target(question.gpu, question.mode);
  visit("gpu", [&](auto inner) { each_gpu_figure(target, find_card(question.gpu), inner); });
  if (!is_valid) return;
  const WhatIf answer = what_if(target, *launch_on(target, question));
  visit("answer", [&](auto inner) { each_answer_figure(answer, question, inner); });
}

void each_catalogue_figure(auto visit) {
  visit("version", std::array{REGBUDGET_VERSION_MAJOR, REGBUDGET_VERSION_MINOR, REGBUDGET_VERSION_PATCH});
  visit("rules", rule_sets);
  visit("processors", [](auto inner) {
    for (const Card& card : cards) inner(card.name, card.gpu);
    for (const Gpu& gpu : gpus) inner(gpu.name, gpu.name);
  });
  visit("resources", [](auto inner) {
    for (const Resource resource : resources) {
      Buffer words;
      inner(name(resource), std::string_view{words.data(), describe(ResourceSet{resource}, words)});
    }
  });
}

}  // namespace

extern "C" void page_catalogue() {
  write_figures(ScriptWriter{}, [](auto visit) { each_catalogue_figure(visit); });
}

extern "C" void page_answer() {
  write_figures(ScriptWriter{}, [](auto visit) { each_reading_figure(visit); });
}
