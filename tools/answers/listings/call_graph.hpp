// Follows the calls between the functions of one file of assembly or one code object.
#pragma once

#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "answers/listings/analysis.hpp"
#include "formats/isa/document.hpp"

namespace regbudget::tool {

// Its functions are numbered as in the document. Several threads may use it at once.
class CallGraph {
 public:
  using Analyze = std::function<Analysis(const isa::FunctionText&)>;

  explicit CallGraph(const isa::Document& document);

  // Fills `analysis.calls`, and returns the functions that belong in a report on it. `analyze` reads a callee.
  std::vector<std::size_t> follow(std::size_t function, Analysis& analysis, const Analyze& analyze);

 private:
  struct Node {
    Callee summary{};
    TakenRegisters taken{};
    std::vector<std::size_t> callees{};
    std::vector<std::string> names{};
    // It calls something whose code is not here, or through a pointer.
    bool calls_unknown = false;
    bool has_indirect_call = false;
    bool returns = false;
    std::exception_ptr failure{};
  };

  [[nodiscard]] Maybe<std::size_t> find(const CallTarget& target, std::size_t caller) const;
  [[nodiscard]] Node node_of(std::size_t function, const Analysis& analysis) const;
  const Node& node(std::size_t function, const Analyze& analyze);
  // All that `own` calls, however deep, the nearest first.
  std::vector<std::size_t> reach(std::size_t function, const Node& own, const Analyze& analyze);
  // The functions that a pointer in `function` could lead to.
  std::vector<std::size_t> callable(std::size_t function, const Analyze& analyze);

  const isa::Document* document_;
  const std::vector<isa::FunctionText>* functions_;
  std::multimap<std::string_view, std::size_t> by_name_;
  std::multimap<std::uint64_t, std::size_t> by_address_;
  std::vector<Node> nodes_;
  std::vector<std::once_flag> is_read_;
};

}  // namespace regbudget::tool
