// Proves that a side cannot win, in a simpler game: the *maker* tries to complete a line, and the
// *breaker* only blocks. If the breaker holds there, it holds in the real game, where it may also
// win. A failure proves nothing. The method is that of Hsu, Ko, Chen, Wei, Hsueh and Wu (2020).
//
// A defence comes with a *zone*: it still holds if the maker is given every cell outside it. So the
// answer to one move also answers every move outside its zone.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "base/zeroed.hpp"
#include "solver/line_set.hpp"
#include "solver/live_lines.hpp"

namespace pyengine {

class Blockade {
 public:
  // It fails at once with over 64 empty cells, or with a side that may not play on all of them.
  // Its table grows up to `bytes`. `may_go_on` is asked at every node.
  Blockade(const Position& root, std::size_t bytes, std::function<bool()> may_go_on);

  // A move that keeps the draw, once neither side can win. Otherwise kNoCell: it has used up
  // `nodes`, was stopped, or has failed. The next call goes on from what is in the table.
  [[nodiscard]] Cell prove_draw(std::uint64_t nodes);

  [[nodiscard]] bool failed() const { return !may_hold_; }
  // Positions, and pairs tried.
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  using Mask = LineSet::Mask;
  using Zone = std::optional<Mask>;  // none if no defence was found

  struct Defence {
    Mask move = 0;
    Zone zone;
  };
  struct Entry {
    Key stamp;  // the key, with the logarithm of its work in the lowest bits
    Mask zone;  // empty for a failure
  };

  // The maker is to move, and only on `moves`. With none, the defence must hold without a search.
  [[nodiscard]] Zone against_maker(LineSet lines, Mask moves);
  [[nodiscard]] Zone against_each_move(const LineSet& lines, Mask moves);
  [[nodiscard]] Defence for_breaker(const LineSet& lines);

  using Bucket = std::array<Entry, 2>;
  [[nodiscard]] Bucket& bucket(Key key) const;
  void store(const Entry& entry);
  void make_room(std::uint64_t nodes);

  LineSet movers_;
  LineSet waiters_;
  std::vector<Cell> cells_;  // by their bits
  Mask distinct_ = 0;        // one of each set of cells that the root's symmetries exchange
  ZeroedArray<Bucket> table_;
  std::size_t most_buckets_;
  std::function<bool()> may_go_on_;
  std::uint64_t nodes_ = 0;
  std::uint64_t deadline_ = 0;
  bool mover_is_held_ = false;
  bool stopped_ = false;
  bool may_hold_ = false;
};

}  // namespace pyengine
