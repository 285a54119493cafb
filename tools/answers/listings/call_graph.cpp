#include "answers/listings/call_graph.hpp"

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// That of "0000000000001000 <name>:".
Maybe<std::uint64_t> start_address(const isa::FunctionText& text) {
  std::string_view label = trim(text.body);
  const Maybe<std::uint64_t> address = take_number<std::uint64_t>(label, 16);
  return label.starts_with(" <") ? address : Maybe<std::uint64_t>{};
}

Callee summary_of_callee(const Analysis& analysis) {
  const Legend& legend = analysis.legend;
  Callee callee{legend.name};
  if (legend.doubts.empty())
    callee.live = demand(analysis.target, analysis.budget, analysis.liveness, analysis.instructions()).total_vgprs;
  callee.spills = own_spills(analysis);
  return callee;
}

}  // namespace

CallGraph::CallGraph(const isa::Document& document)
    : document_(&document),
      functions_(&document.functions),
      nodes_(document.functions.size()),
      is_read_(document.functions.size()) {
  for (std::size_t i = 0; i < functions_->size(); ++i) {
    by_name_.emplace((*functions_)[i].name, i);
    if (const Maybe<std::uint64_t> address = start_address((*functions_)[i])) by_address_.emplace(*address, i);
  }
}

Maybe<std::size_t> CallGraph::find(const CallTarget& target, std::size_t caller) const {
  // Joined files repeat names, and the sections of an object repeat addresses. The nearest on each side may be meant.
  Maybe<std::size_t> earlier;
  Maybe<std::size_t> later;
  const auto weigh = [&](auto range) {
    for (auto entry = range.first; entry != range.second && !later; ++entry) {
      if ((*functions_)[entry->second].target == (*functions_)[caller].target)
        (entry->second <= caller ? earlier : later) = entry->second;
    }
  };
  if (!target.address) {
    weigh(by_name_.equal_range(target.name));
    return earlier ? earlier : later;
  }
  const auto range = by_address_.equal_range(*target.address);
  if (target.is_in_first_section && range.first != range.second) return range.first->second;
  weigh(range);
  return *target.address <= start_address((*functions_)[caller]).value_or(0) ? earlier : later;
}

CallGraph::Node CallGraph::node_of(std::size_t function, const Analysis& analysis) const {
  const CallSites& sites = analysis.legend.calls;
  Node own{.taken = {analysis.legend.named.vgprs, analysis.legend.named.agprs},
           .calls_unknown = sites.has_indirect_call,
           .has_indirect_call = sites.has_indirect_call,
           .returns = sites.returns};
  if (!analysis.legend.has_calls) return own;
  std::set<std::string_view> seen;
  for (const CallTarget& target : sites.targets) {
    const Maybe<std::size_t> found = find(target, function);
    // A jump is a tail call if it leaves the function. An address that is only taken may be what a pointer holds.
    const bool is_call = target.is_called || (target.is_jumped_to && (found || !target.name.empty())) ||
                         (found && sites.has_indirect_call);
    if (!is_call) continue;
    own.calls_unknown = own.calls_unknown || !found;
    const std::string_view name = found ? (*functions_)[*found].name : target.name;
    if (name.empty() || !seen.insert(name).second) continue;
    own.names.emplace_back(name);
    if (found) own.callees.push_back(*found);
  }
  own.calls_unknown = own.calls_unknown || own.callees.empty();
  return own;
}

const CallGraph::Node& CallGraph::node(std::size_t function, const Analyze& analyze) {
  // An exception must not pass through call_once, which then hangs with some C libraries.
  std::call_once(is_read_[function], [&] {
    try {
      const Analysis analysis = analyze((*functions_)[function]);
      nodes_[function] = node_of(function, analysis);
      nodes_[function].summary = summary_of_callee(analysis);
    } catch (...) {
      nodes_[function].failure = std::current_exception();
    }
  });
  if (nodes_[function].failure) std::rethrow_exception(nodes_[function].failure);
  return nodes_[function];
}

std::vector<std::size_t> CallGraph::reach(std::size_t function, const Node& own, const Analyze& analyze) {
  std::vector<std::size_t> reached{function};
  std::set<std::size_t> seen{function};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const std::size_t callee : (i == 0 ? own : node(reached[i], analyze)).callees) {
      if (seen.insert(callee).second) reached.push_back(callee);
    }
  }
  reached.erase(reached.begin());
  return reached;
}

std::vector<std::size_t> CallGraph::callable(std::size_t function, const Analyze& analyze) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < functions_->size(); ++i) {
    const isa::FunctionText& text = (*functions_)[i];
    if (i != function && text.target == (*functions_)[function].target &&
        contains_any(text.body, {"s_setpc", "s_set_pc"}) && node(i, analyze).returns) {
      found.push_back(i);
    }
  }
  return found;
}

std::vector<std::size_t> CallGraph::follow(std::size_t function, Analysis& analysis, const Analyze& analyze) {
  Node own = node_of(function, analysis);
  std::vector<std::size_t> reached = reach(function, own, analyze);
  Calls& calls = analysis.calls;
  calls.names = std::move(own.names);
  calls.are_known = !own.calls_unknown;
  calls.has_indirect_call = own.has_indirect_call;
  for (const std::size_t callee : reached) {
    calls.are_known = calls.are_known && !nodes_[callee].calls_unknown;
    calls.has_indirect_call = calls.has_indirect_call || nodes_[callee].has_indirect_call;
    calls.reached.push_back(nodes_[callee].summary);
  }
  // A compiler that cannot see a callee cannot size the stack either.
  if (analysis.allocated && analysis.allocated->dynamic_stack == 0U) calls.has_indirect_call = false;

  std::vector<std::size_t> suspects = reached;
  if (calls.has_indirect_call) std::ranges::copy(callable(function, analyze), std::back_inserter(suspects));
  for (const std::size_t suspect : std::span{suspects}.subspan(reached.size())) {
    const auto stack = document_->stack_sizes.find((*functions_)[suspect].name);
    if (stack != document_->stack_sizes.end())
      calls.stack_behind_pointer = std::max(calls.stack_behind_pointer, Bytes{stack->second});
  }
  std::vector<TakenRegisters> taken;
  taken.reserve(suspects.size());
  for (const std::size_t suspect : suspects) taken.push_back(nodes_[suspect].taken);
  calls.count = count_with_callees(analysis.target, own.taken, taken);
  // What is not here may be the real cause, unless what is here explains the kernel's count.
  const bool is_explained =
      analysis.allocated ? calls.count.total_vgprs >= analysis.allocated->total_vgprs : calls.has_indirect_call;
  if (!calls.count.set_by || !(calls.are_known || is_explained)) return reached;
  const std::size_t largest = suspects[*calls.count.set_by];
  calls.set_by = nodes_[largest].summary;
  if (*calls.count.set_by >= reached.size()) reached.push_back(largest);
  return reached;
}

}  // namespace regbudget::tool
