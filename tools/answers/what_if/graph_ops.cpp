#include "answers/what_if/graph_ops.hpp"

#include "support/numbers.hpp"

namespace regbudget::tool {
namespace {

// Reads the list under `key`. Each block has "successors", and `read_more` reads the rest.
template <class ReadMore>
ControlFlow read_graph(ObjectReader& request, std::string_view key, bool required, ReadMore read_more) {
  ControlFlow flow;
  const bool given = request.visit(key, [&](const Json& list) {
    expect_json(list.is_array(), "an array", list);
    std::vector<Edge> edges;
    for (std::uint32_t from = 0; from < list.size(); ++from) {
      at_place(fmt::format("block {}", from), [&] {
        ObjectReader block{list[from]};
        std::vector<std::uint32_t> successors;
        block.optional("successors", successors);
        for (const std::uint32_t to : successors) edges.push_back({{from}, {to}});
        read_more(block);
        block.finish();
      });
    }
    flow = require_value(make_control_flow(size_of(list), edges));
  });
  if (required && !given) refuse("missing key '{}'", key);
  return flow;
}

Location parse_location(const std::string& text) {
  for (const Location location : {Location::in_register, Location::in_memory}) {
    if (text == name(location)) return location;
  }
  refuse("needs: '{}' is neither register nor memory", text);
}

}  // namespace

std::vector<double> completed(const ControlFlow& flow, const std::vector<Maybe<double>>& given) {
  std::vector<double> frequencies(given.size());
  if (std::ranges::count(given, Maybe<double>{}) != 0) frequencies = estimate_frequencies(flow);
  for (std::size_t i = 0; i < given.size(); ++i) frequencies[i] = given[i].value_or(frequencies[i]);
  return frequencies;
}

ProfiledFrequencies answer_frequencies(ObjectReader& request) {
  WaveProfile profile;
  request.optional("entry_waves", profile.entry_waves);
  profile.source = read_graph(request, "source", false,
                              [&](ObjectReader& block) { block.optional("waves", profile.waves.emplace_back()); });
  std::vector<Maybe<BlockId>> sources;
  std::vector<Maybe<double>> frequencies;
  const ControlFlow machine = read_graph(request, "blocks", true, [&](ObjectReader& block) {
    BlockId source;
    sources.push_back(block.optional("source", source.index) ? source : Maybe<BlockId>{});
    block.optional("frequency", frequencies.emplace_back());
  });
  return require_value(apply_profile(profile, machine, sources, completed(machine, frequencies)));
}

SpillPlacement answer_place_spills(ObjectReader& request) {
  std::vector<Maybe<double>> frequencies;
  std::vector<std::vector<Location>> needs;
  const ControlFlow flow = read_graph(request, "blocks", true, [&](ObjectReader& block) {
    block.optional("frequency", frequencies.emplace_back());
    std::vector<std::string> words;
    block.optional("needs", words);
    std::ranges::transform(words, std::back_inserter(needs.emplace_back()), parse_location);
  });
  return require_value(place_spills(flow, completed(flow, frequencies), needs));
}

}  // namespace regbudget::tool
