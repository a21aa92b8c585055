// Proves a position. Six searches take turns, with growing budgets: the engine's own, whose mates
// are proofs; a complete search for wins by fours; in freestyle, a quick search for threats, and
// later the Prover with its zones; and, with few cells left, the exhaustive one and the Blockade,
// which alone can prove a draw. Once a win is proved, it looks a while for a faster one.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/task.hpp"
#include "search/request.hpp"
#include "search/settings.hpp"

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
  int plies = 0;             // no defence lasts longer
  bool is_shortest = false;  // every faster win, or every faster one by fours, is ruled out
  std::string certificate;
  std::uint64_t nodes = 0;
  double seconds = 0;
  StoppedBy stopped_by = StoppedBy::kRunning;
};

class SolveTask : public Task {
 public:
  // Takes only the weights from `settings`. A proof may fill `proof_bytes`. With `fours_only` it
  // looks for nothing but a win by fours for the side to move. With `shortest` it goes on until it
  // has ruled out every faster win of that kind, or the limits end.
  SolveTask(std::shared_ptr<Workspace> workspace, const Settings& settings, Board board,
            const Limits& limits, std::size_t proof_bytes, bool fours_only, bool shortest = false);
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
  void prove_line(const Line& mate);
  // Writes the win down, and keeps it unless a faster one is known.
  void prove(bool mover_wins, const std::function<Cell()>& oracle, int within = kMaxPly);
  [[nodiscard]] Cell engines_win();
  [[nodiscard]] Cell fours_win(int last_ply);
  [[nodiscard]] Cell threats_win();
  [[nodiscard]] Cell exhaustive_win();

  void shorten();
  void shorten_fours();
  void seek_faster();
  void rule_out_faster();
  bool try_faster(std::uint64_t budget);
  [[nodiscard]] std::function<bool()> allowance(std::uint64_t budget);
  void restart_search(std::function<bool()> go_on);
  void poll_while(std::function<bool()> go_on);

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
  bool shortest_;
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
