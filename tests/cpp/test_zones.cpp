// The prover's zones against brute force, on boards that are small enough for it.
// ZONE_POSITIONS in the environment sets how many positions are tried.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <tuple>

#include "check.hpp"
#include "proof/library.hpp"
#include "solver/prover.hpp"
#include "verify/checker.hpp"

namespace pyengine::tests {
namespace {

using Stones = std::uint64_t;  // a bit for each point

// Plays a certificate's strategy against every empty point, with no zones. It knows only that a
// line wins, and so that a four must be blocked.
class BruteForce {
 public:
  explicit BruteForce(const Variant& variant)
      : variant_(variant), all_((Stones{1} << variant.area()) - 1) {
    const int last = variant.connect() - 1;
    for (int at = 0; at < variant.area(); ++at) {
      for (const auto& [dx, dy] : {std::pair{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
        const int x = at % variant.width();
        if (!variant.contains(x + last * dx, at / variant.width() + last * dy)) continue;
        Stones& line = lines_.emplace_back();
        for (int i = 0; i <= last; ++i) line |= Stones{1} << (at + i * (dy * variant.width() + dx));
      }
    }
  }

  // The empty points of the lines that `own` can complete with exactly `stones` more.
  [[nodiscard]] Stones lacking(int stones, Stones own, Stones other) const {
    Stones points = 0;
    for (const Stones line : lines_) {
      if ((line & other) == 0 && std::popcount(line & ~own) == stones) points |= line & ~own;
    }
    return points;
  }

  [[nodiscard]] bool wins(const verify::Certificate& proof, Stones mover, Stones waiter) {
    proof_ = &proof;
    won_.clear();
    return attack(verify::kNone, proof.claims[0].step, proof.claims[0].plies, mover, waiter);
  }

 private:
  // No stone, if the offset is off the board.
  [[nodiscard]] Stones stone_at(verify::Offset offset) const {
    const int x = proof_->claims[0].origin % variant_.width() + offset.x;
    const int y = proof_->claims[0].origin / variant_.width() + offset.y;
    return variant_.contains(x, y) ? Stones{1} << (y * variant_.width() + x) : 0;
  }

  bool attack(int current, int next, int plies, Stones own, Stones other) {
    if (lacking(1, own, other) != 0) return plies >= 1;
    Stones move = next == verify::kNone ? 0 : stone_at(proof_->steps[next].move);
    if (const Stones block = lacking(1, other, own); block != 0 && block != move) {
      move = block & -block;
      next = current;
    }
    if (next == verify::kNone || (move & ~own & ~other) == 0) return false;
    return defend(next, plies - 1, own | move, other);
  }

  bool defend(int step, int plies, Stones own, Stones other) {
    const Stones empty = all_ & ~own & ~other;
    if (plies < 2 || empty == 0 || lacking(1, other, own) != 0) return false;
    // A position that fails ends the whole walk, so one that was met before is won.
    if (!won_.emplace(step, own, other).second) return true;
    const Stones blocks = lacking(1, own, other);
    for (Stones replies = blocks != 0 ? blocks : empty; replies != 0; replies &= replies - 1) {
      const Stones reply = replies & -replies;
      int next = proof_->steps[step].otherwise;
      for (const verify::Answer& answer : proof_->steps[step].answers) {
        if (stone_at(answer.reply) == reply) next = answer.step;
      }
      if (!attack(step, next, plies - 1, own, other | reply)) return false;
    }
    return true;
  }

  Variant variant_;
  Stones all_;
  std::vector<Stones> lines_;
  const verify::Certificate* proof_ = nullptr;
  std::set<std::tuple<int, Stones, Stones>> won_;
};

// Black has the upper hand on the left. White's stones on the right are far, but may make threats.
Board lopsided(const Variant& variant, std::mt19937& random) {
  for (;;) {
    std::array<std::vector<int>, 2> stones;
    for (int at = 0; at < variant.area(); ++at) {
      const bool left = 2 * (at % variant.width()) <= variant.width();
      const unsigned roll = random() % 100 * 2 / (variant.connect() - 2);
      if (roll < 32) stones[roll < (left ? 26 : 6) ? kBlack : kWhite].push_back(at);
    }
    try {
      Board board(variant, stones[kBlack], stones[kWhite], kBlack);
      if (board.state() == State::kPlaying) return board;
    } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch): both have a line
    }
  }
}

Stones stones_of(const Board& board, Color color) {
  Stones stones = 0;
  board.variant().for_each_cell([&](Cell cell) {
    if (board.lines().holds(cell, color)) stones |= Stones{1} << board.variant().index(cell);
  });
  return stones;
}

// One prover serves many positions, so that what it proved in one is tried in the others.
class Solver {
 public:
  Solver() { table_.make_room(UINT64_MAX); }

  // Empty if no win was found.
  std::string certificate(const Board& board) {
    if (asked_++ % 200 == 0) {
      prover_ = std::make_unique<Prover>(board, kBlack, *shipped(), table_, 64 << 20,
                                         [this] { return --polls_ > 0; });
    }
    polls_ = 40;
    table_.next_search();
    prover_->go_to(Field(board, kBlack), kBlack);
    const std::optional<Win> win = prover_->prove(20'000);
    return win ? certificate_of(board, kBlack, prover_->strategies(), win->step, win->plies) : "";
  }

 private:
  HashTable table_{1};
  std::unique_ptr<Prover> prover_;
  int asked_ = 0;
  int polls_ = 0;
};

TEST(zones_prove_no_win_that_brute_force_denies) {
  const char* const asked = std::getenv("ZONE_POSITIONS");  // NOLINT(concurrency-mt-unsafe)
  const long positions = asked == nullptr ? 400 : std::strtol(asked, nullptr, 10);
  const std::array variants{Variant(7, 4, 4, Rule::kFreestyle), Variant(8, 4, 4, Rule::kFreestyle),
                            Variant(9, 3, 3, Rule::kFreestyle), Variant(8, 5, 5, Rule::kFreestyle)};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const std::atomic<bool> never{false};
  long wins = 0;
  long zoned = 0;    // wins with a quiet move, whose replies are cut down by a zone
  long harried = 0;  // those of them in which White can make a four from the start
  for (const Variant& variant : variants) {
    Solver solver;
    BruteForce brute_force(variant);
    for (long count = 0; count < positions / std::ssize(variants);) {
      const Board board = lopsided(variant, random);
      const Stones black = stones_of(board, kBlack);
      const Stones white = stones_of(board, kWhite);
      if (brute_force.lacking(1, black, white) != 0) continue;
      ++count;
      const std::string bytes = solver.certificate(board);
      if (bytes.empty()) continue;
      const verify::Certificate proof = verify::Reader(bytes).read();
      CHECK(brute_force.wins(proof, black, white));
      CHECK(verify::check(proof, verify::parts_of(proof)[0], never).plies <= proof.claims[0].plies);
      const bool quiet = std::ranges::any_of(
          proof.steps, [](const verify::Step& step) { return !step.answers.empty(); });
      ++wins;
      zoned += quiet ? 1 : 0;
      harried += quiet && brute_force.lacking(2, white, black) != 0 ? 1 : 0;
    }
  }
  std::cout << positions << " positions: " << wins << " wins, " << zoned << " with a quiet move, "
            << harried << " of those against fours\n";
  CHECK(harried > positions / 100);
}

}  // namespace
}  // namespace pyengine::tests
