// One thread's alpha-beta search below the root: a principal variation search (PVS).
//
// Depths are in sixteenths of a ply (kPly). Scores are for the side to move. A "mate" is a forced
// five in a row. A four is to this game what a check is to chess, and the search for a win by
// fours at the leaves takes the place of a quiescence search.
//
// Unlike in a chess engine, a mate score is a proof. Three rules keep it so:
// - A node prunes moves only after it has found one that does not lose.
// - Futility pruning and razoring never return a mate score from a guess.
// - A reduced search may miss a mate, but cannot invent one.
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
  // The search's way of asking whether to go on. It is given the node count, and returns the count
  // at which to be called again, or 0 to abort the search.
  using Poll = std::function<std::uint64_t(std::uint64_t)>;

  explicit Searcher(HashTable& table);

  // `settings` must outlive the search.
  void reset(const Board& board, const Settings& settings);
  // Clears what earlier searches taught: history, correction history and shortlists.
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
  [[nodiscard]] Evaluator& evaluator() { return evaluator_; }
  [[nodiscard]] const Tunables& tunables() const { return tunables_; }
  [[nodiscard]] bool selective() const { return selective_; }
  // Has a limit ended the search? From then on, the scores that it returns mean nothing.
  [[nodiscard]] bool aborted() const { return aborted_; }
  [[nodiscard]] std::uint64_t nodes() const { return position_.nodes(); }
  [[nodiscard]] std::uint64_t evaluations() const { return evaluations_; }

  [[nodiscard]] Estimate evaluate() {
    ++evaluations_;
    return evaluator_.estimate(position_);
  }
  // Orders the moves, best first. The queue is valid until the next call at this ply. `threatened`
  // is as in Node.
  [[nodiscard]] MoveQueue order(const MoveList& moves, bool threatened);

  // Makes the node's `number`th move (from 1), searches it to `depth`, and takes it back. A PV
  // node's first move gets the full window. Any other gets a null window and `reduce` less depth,
  // and is searched again if it beats alpha. The score is exact between alpha and beta, and only a
  // bound outside them.
  template <bool kPvNode>
  [[nodiscard]] int try_move(const Node& node, Cell move, int number, int depth, int reduce);

  // The PV of the root move that was just searched. For a mate, it goes on to the winning five.
  [[nodiscard]] std::vector<Cell> line_after(Cell move, int score);
  // Searches the current position ever deeper until the side to move has a mate, and returns its
  // first move, or kNoCell. Call it only where judge() leaves a choice.
  [[nodiscard]] Cell find_win();

 private:
  // One ply of the search stack.
  struct Frame {
    int eval = kNoValue;  // the static evaluation
    int pv_length = 0;
    std::array<std::int16_t, kMaxPly> pv{};
  };
  // What a node has found so far.
  struct Best {
    int score = -kInfinite;
    Cell move = kNoCell;
    int tried = 0;
    std::array<std::int16_t, 8> failures{};  // the first moves tried, for the history penalty
  };

  template <bool kPvNode>
  [[nodiscard]] int search(int alpha, int beta, int depth, bool cut_node);
  template <bool kPvNode>
  [[nodiscard]] int block(Cell cell, int alpha, int beta, int depth, bool cut_node);
  template <bool kPvNode>
  [[nodiscard]] int choose_block(Blocks blocks, Node node);
  template <bool kPvNode>
  [[nodiscard]] bool table_cutoff(const Node& node) const;
  [[nodiscard]] bool keeps_mate(const Node& node, int found);
  [[nodiscard]] int probcut(const Node& node);
  [[nodiscard]] int leaf(const Node& node);
  [[nodiscard]] Forced win_by_fours();
  template <bool kPvNode>
  [[nodiscard]] int expand(Node& node);
  template <bool kPvNode>
  int try_others(Node& node, Best& best);
  template <bool kPvNode>
  bool try_queue(Node& node, MoveQueue queue, Best& best);
  template <bool kPvNode>
  bool consider(Node& node, Cell move, int surprise, Best& best);
  template <bool kPvNode>
  bool try_scope(Node& node, Scope scope, Best& best);
  [[nodiscard]] Shortlist shortlist(const Node& node);
  [[nodiscard]] MoveQueue enqueue(const MoveList& moves, bool threatened);
  void learn(const Node& node, const Best& best);

  [[nodiscard]] Frame& frame(int ahead = 0) { return frames_[position_.ply() + 2 + ahead]; }
  [[nodiscard]] std::int32_t* scores() { return (*scores_)[position_.ply()].data(); }
  [[nodiscard]] Key key() const { return position_.key() ^ salt_; }
  // A four is never extended. Its block is, and a chain of fours would keep gaining depth.
  [[nodiscard]] bool may_extend(Cell move) const {
    return !position_.makes_four(move, position_.turn());
  }
  void extend_pv(Cell move);
  [[nodiscard]] Cell next_in_mate();
  [[nodiscard]] Cell known_mate_move();

  Position position_;
  Evaluator evaluator_;
  History history_;
  Corrections corrections_;
  Shortlists shortlists_;
  MoveList moves_{};  // shared by all plies, so searching a move overwrites it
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
