// One thread's alpha-beta search below the root.
//
// Mate scores are proofs: a move is pruned only once another has escaped the loss, no margin ever
// returns a mate score, and a reduction only makes a mate harder to find.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "board/position.hpp"
#include "board/tactics.hpp"
#include "search/corrections.hpp"
#include "search/evaluator.hpp"
#include "search/hash_table.hpp"
#include "search/ordering.hpp"
#include "search/selectivity.hpp"

namespace pyengine {

class Searcher {
 public:
  // Told the nodes so far. Returns the count at which to be asked again, or 0 to abort.
  using Poll = std::function<std::uint64_t(std::uint64_t)>;

  explicit Searcher(HashTable& table);

  // `settings` must outlive the search.
  void reset(const Board& board, const Settings& settings);
  void forget();
  void start_polling(Poll poll) {
    poll_ = std::move(poll);
    poll_soon();
  }
  void poll_soon() { next_poll_ = 0; }
  // After the position's watchdog has thrown: goes back to the root, as if the poll had said 0.
  void abort() {
    aborted_ = true;
    return_to_root();
  }
  // Takes back the moves that an exception left on the board.
  void return_to_root();

  [[nodiscard]] Position& position() { return position_; }
  [[nodiscard]] const Tunables& tunables() const { return tunables_; }
  [[nodiscard]] bool selective() const { return selective_; }
  // Once true, every score returned is meaningless.
  [[nodiscard]] bool aborted() const { return aborted_; }
  [[nodiscard]] std::uint64_t nodes() const { return position_.nodes(); }
  [[nodiscard]] std::uint64_t evaluations() const { return evaluations_; }

  [[nodiscard]] Estimate evaluate() {
    ++evaluations_;
    return evaluator_.estimate(position_);
  }
  // The moves, best first. Valid until the next call at this ply.
  [[nodiscard]] MoveQueue order(const MoveList& moves, bool threatened);

  // Principal-variation search of the node's `number`th move: the first with the whole window, the
  // others with a null one and `reduce` less depth, again in full if they then beat alpha. The
  // score is exact inside the window, and a bound outside it.
  template <bool kMainLine>
  [[nodiscard]] int try_move(const Node& node, Cell move, int number, int depth, int reduce);

  // The line that starts with the root move just tried, run on to the five if it is a mate.
  [[nodiscard]] std::vector<Cell> line_after(Cell move, int score);
  // Deepens from the position as it stands until the mover has a win. Its move, or kNoCell.
  // judge() must have found nothing.
  [[nodiscard]] Cell find_win();

 private:
  struct Frame {
    int eval = kNoValue;
    int line_length = 0;
    std::array<std::int16_t, kMaxPly> line{};
  };
  struct Best {
    int score = -kInfinite;
    Cell move = kNoCell;
    int tried = 0;
    std::array<std::int16_t, 8> failures{};  // the first moves tried
  };

  template <bool kMainLine>
  [[nodiscard]] int search(int alpha, int beta, int depth, bool expects_cut);
  template <bool kMainLine>
  [[nodiscard]] int block(Cell cell, int alpha, int beta, int depth, bool expects_cut);
  template <bool kMainLine>
  [[nodiscard]] bool settles(const Node& node) const;
  [[nodiscard]] int leaf(const Node& node);
  [[nodiscard]] Forced win_by_fours();
  template <bool kMainLine>
  [[nodiscard]] int expand(Node& node);
  template <bool kMainLine>
  int try_others(Node& node, Best& best);
  template <bool kMainLine>
  bool try_queue(Node& node, MoveQueue queue, Best& best);
  template <bool kMainLine>
  bool consider(Node& node, Cell move, int surprise, Best& best);
  template <bool kMainLine>
  bool try_scope(Node& node, Scope scope, Best& best);
  [[nodiscard]] Shortlist shortlist(const Node& node);
  [[nodiscard]] MoveQueue enqueue(const MoveList& moves, bool threatened);
  void learn(const Node& node, const Best& best);

  [[nodiscard]] Frame& frame(int ahead = 0) { return frames_[position_.ply() + 2 + ahead]; }
  [[nodiscard]] std::int32_t* scores() { return (*scores_)[position_.ply()].data(); }
  [[nodiscard]] Key key() const { return position_.key() ^ salt_; }
  void extend_line(Cell move);
  [[nodiscard]] Cell next_in_mate();
  [[nodiscard]] Cell known_mate_move();

  Position position_;
  Evaluator evaluator_;
  History history_;
  Corrections corrections_;
  Shortlists shortlists_;
  MoveList moves_{};  // scratch: valid only until the next move is searched
  Tunables tunables_;
  HashTable& table_;
  std::vector<Frame> frames_;
  using Scores = std::array<std::array<std::int32_t, MoveList::kCapacity>, kMaxPly + 1>;
  std::unique_ptr<Scores> scores_;
  Poll poll_;
  Key salt_ = 0;
  std::uint64_t next_poll_ = 0;
  std::uint64_t evaluations_ = 0;
  bool selective_ = true;
  bool aborted_ = false;
};

}  // namespace pyengine
