// The functions that a request chooses from a MIR file.
#pragma once

#include <atomic>
#include <optional>

#include "answers/listings/analysis.hpp"
#include "answers/listings/listing_request.hpp"
#include "formats/mir/round_trip.hpp"
#include "support/input_file.hpp"

namespace regbudget::tool {

// What a command says of each chosen function, and the whole file as it left it, if that was asked for.
template <class Report>
struct MirReports {
  std::vector<Report> functions{};
  std::string rewritten{};
  std::vector<std::string> notes{};
};

class MirInput {
 public:
  explicit MirInput(const ListingRequest& request);
  MirInput(const ListingRequest& request, InputFile file);

  [[nodiscard]] const mir::IrModule& module() const { return documents_.module; }
  [[nodiscard]] std::string_view scheduler_graph() const { return documents_.scheduler_graph.value_or({}); }
  // In the file's order.
  [[nodiscard]] const std::vector<const mir::FunctionText*>& chosen() const { return chosen_; }

  [[nodiscard]] Listing listing(const mir::MachineFunction& machine) const;
  [[nodiscard]] Analysis analysis(Listing listing) const;

  // Parses each chosen function, and gives it and its index to `pass`, on several threads. Memory holds only those that
  // are being worked on. With `resume`, the file is printed for llc to finish from there.
  template <class Pass>
  [[nodiscard]] auto run(Pass pass, Maybe<mir::Resume> resume = {}) const {
    using Report = std::invoke_result_t<Pass, mir::MachineFunction&, std::size_t>;
    std::vector<std::optional<Report>> made(chosen_.size());
    MirReports<Report> all{
        {},
        run_on_each([&](mir::MachineFunction& machine, std::size_t i) { made[i].emplace(pass(machine, i)); }, resume),
        std::vector(documents_.warning.empty() ? 0 : 1, documents_.warning)};
    request_->project.add_note(all.notes);
    for (std::optional<Report>& one : made) all.functions.push_back(std::move(one).value());
    return all;
  }

 private:
  [[nodiscard]] std::string run_on_each(const std::function<void(mir::MachineFunction&, std::size_t)>& pass,
                                        Maybe<mir::Resume> resume) const;

  const ListingRequest* request_;
  InputFile file_;
  SourceFiles sources_;
  mir::Documents documents_;
  std::vector<const mir::FunctionText*> chosen_;
  mutable std::atomic<bool> has_values_ = false;
  mutable std::atomic<bool> looks_allocated_ = false;
};

}  // namespace regbudget::tool
