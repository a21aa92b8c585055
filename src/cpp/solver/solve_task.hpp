// Proves a position. Six searches take turns, with growing budgets: the engine's own, whose mates
// are proofs; a complete search for wins by fours; in freestyle, a quick search for threats, and
// later the Prover with its zones; and, with few cells left, the exhaustive one and the Blockade,
// which alone can prove a draw.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/task.hpp"
#include "search/limits.hpp"
#include "search/settings.hpp"
#include "solver/proof_writer.hpp"

namespace pyengine {

class Blockade;
class Prover;
class Searcher;
class ThreatSearch;
struct Workspace;

enum class Verdict : std::uint8_t { kWin, kLoss, kDraw, kUnknown };

// A win or a loss has either steps or a certificate.
struct Solution {
  Verdict verdict = Verdict::kUnknown;
  int drawing_move = -1;            // a board index
  std::vector<std::int32_t> steps;  // see ProofWriter
  int first_step = 0;
  std::string certificate;
  std::uint64_t nodes = 0;
  double seconds = 0;
  StoppedBy stopped_by = StoppedBy::kRunning;
};

class SolveTask : public Task {
 public:
  // Takes only the weights from `settings`. A proof may fill `proof_bytes`. With `fours_only` it
  // looks for nothing but a win by fours for the side to move.
  SolveTask(std::shared_ptr<Workspace> workspace, const Settings& settings, Board board,
            const Limits& limits, std::size_t proof_bytes, bool fours_only);
  ~SolveTask() override;

  [[nodiscard]] const Solution& result() const {
    require_result();
    return result_;
  }

 private:
  void work() override;
  void take_turns();
  void help(std::size_t index);
  // These return true if the task is over.
  bool try_others(int score, std::uint64_t budget, bool last);
  bool try_fours(std::uint64_t budget);
  bool try_threats(int score);
  bool try_zones(int score, std::uint64_t budget);
  bool try_exhaustive(std::uint64_t budget);
  bool try_blockade(std::uint64_t budget);
  void settle_draw(Cell move);
  void prove(bool mover_wins, const ProofWriter::Oracle& oracle);
  [[nodiscard]] Cell engines_win();
  [[nodiscard]] Cell fours_win();
  [[nodiscard]] Cell threats_win();
  [[nodiscard]] Cell exhaustive_win();
  [[nodiscard]] bool may_go_on();
  [[nodiscard]] std::uint64_t nodes() const;

  [[nodiscard]] Searcher& searcher() const;

  std::shared_ptr<Workspace> workspace_;
  Settings settings_;
  Board board_;
  Limits limits_;
  Clock clock_;
  int deepest_;
  std::size_t proof_bytes_;
  bool fours_only_;
  std::unique_ptr<ThreatSearch> threats_;
  std::unique_ptr<Prover> prover_;
  std::unique_ptr<Blockade> blockade_;
  std::uint64_t retired_nodes_ = 0;  // of searches that are gone
  std::uint64_t next_look_ = 0;      // the node count at which to read the clock again
  bool fours_can_win_ = true;
  Solution result_;
  std::atomic<std::uint64_t> helpers_nodes_{0};
  std::atomic<bool> helper_found_mate_{false};
  HelperThreads helpers_;  // last, so that they end before what they use
};

}  // namespace pyengine
