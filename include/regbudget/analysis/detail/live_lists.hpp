// The solved words of liveness, as a list of values for each end of each block.
//
// Most values pass through a block unchanged. So a list that equals the one before it is stored once, and a word
// whose bits are what they were is copied instead of unpacked again.
#pragma once

#include <regbudget/analysis/detail/dataflow.hpp>
#include <span>
#include <vector>

namespace regbudget::detail {

// Part of an array.
struct Run {
  u32 first = 0;
  u32 size = 0;
};

template <class Entry>
struct LiveLists {
  std::vector<Entry> entries;
  std::vector<Run> runs;

  [[nodiscard]] std::span<const Entry> operator[](std::size_t list) const {
    return std::span{entries}.subspan(runs[list].first, runs[list].size);
  }
};

template <class Entry>
class Unpacker {
 public:
  Unpacker(const Dataflow& dataflow, LiveLists<Entry>& lists)
      : dataflow_(&dataflow), lists_(&lists), latest_(dataflow.word_count()) {}

  // Adds the list for one end of a block, and returns its counts.
  const Counts& add(std::span<const Boundary> boundaries, u64 Boundary::* end) {
    if (!repeats_last(boundaries, end)) {
      last_ = {.run = {size_of(lists_->entries)}};
      last_words_ = 0;
      for (const Boundary& live : boundaries) {
        if (live.*end != 0) add_word(live.word, live.*end);
      }
    }
    lists_->runs.push_back(last_.run);
    return last_.counts;
  }

 private:
  struct Unpacked {
    u64 bits = 0;
    Run run{};
    Counts counts{};
  };

  [[nodiscard]] bool repeats_last(std::span<const Boundary> boundaries, u64 Boundary::* end) const {
    u32 words = 0;
    for (const Boundary& live : boundaries) {
      if (live.*end == 0) continue;
      const Unpacked& word = latest_[live.word];
      if (word.bits != live.*end || word.run.first < last_.run.first) return false;
      ++words;
    }
    return words == last_words_;
  }

  void add_word(u32 index, u64 bits) {
    std::vector<Entry>& entries = lists_->entries;
    Unpacked& word = latest_[index];
    const u32 first = size_of(entries);
    if (word.bits == bits) {
      for (u32 i = 0; i < word.run.size; ++i) entries.push_back(entries[word.run.first + i]);
    } else {
      word = {bits};
      dataflow_->unpack(index, bits, [&](const Dataflow::Member& member, u64 parts) {
        entries.emplace_back() = {{member.value}, {parts}};
        word.counts.add(member.kind, parts <= 3 ? 1 : registers_in(parts), member.weight);
      });
    }
    word.run = {first, size_of(entries) - first};
    last_.run.size += word.run.size;
    last_.counts.add(word.counts);
    ++last_words_;
  }

  const Dataflow* dataflow_;
  LiveLists<Entry>* lists_;
  // For each word, where it was last written.
  std::vector<Unpacked> latest_;
  Unpacked last_;
  u32 last_words_ = 0;
};

}  // namespace regbudget::detail
