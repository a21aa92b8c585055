// One worker of a long proof: it proves position after position, and keeps what it learns.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/task.hpp"
#include "proof/field.hpp"
#include "search/settings.hpp"

namespace pyengine {

class CaseProver {
 public:
  struct Job {
    // Freestyle, with the winner to move. For a plane case, it is the empty square.
    Board board;
    Cell origin = 0;  // for the offsets of the result
    Offset reply{};   // of a plane case, which has a fence
    Fence fence{};
    std::string hint;  // a certificate for a similar position, or empty
    std::uint64_t nodes = 0;
  };
  struct Outcome {
    std::string certificate;  // empty if no win was found. Of a plane case, only its step counts
    std::uint64_t nodes = 0;
  };

  // It takes up to about twice `megabytes`.
  CaseProver(Settings settings, std::size_t megabytes);
  CaseProver(const CaseProver&) = delete;
  CaseProver& operator=(const CaseProver&) = delete;
  ~CaseProver();

  [[nodiscard]] Outcome prove(const Job& job, const std::atomic<bool>& stop);

 private:
  struct Memory;

  Settings settings_;
  std::size_t megabytes_;
  std::unique_ptr<Memory> memory_;  // for fields of one shape
};

// Only one may run on a CaseProver at a time.
class CaseTask : public Task {
 public:
  CaseTask(std::shared_ptr<CaseProver> prover, CaseProver::Job job)
      : prover_(std::move(prover)), job_(std::move(job)) {}
  ~CaseTask() override { finish(); }

  [[nodiscard]] const CaseProver::Outcome& result() const {
    require_result();
    return outcome_;
  }

 private:
  void work() override { outcome_ = prover_->prove(job_, stop_flag()); }

  std::shared_ptr<CaseProver> prover_;
  CaseProver::Job job_;
  CaseProver::Outcome outcome_;
};

}  // namespace pyengine
