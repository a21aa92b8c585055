// Plays from a proof, by the rules in docs/proofs.md. It trusts what it reads, but for this: every
// method throws std::invalid_argument rather than give a move that is not legal.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "board/position.hpp"
#include "proof/certificate.hpp"

namespace pyengine {

constexpr Link kCases = -2;  // in place of a step: the claim's cases answer the next reply

// Where a game stands in a proof. The Boards that go with one are those before its move.
struct Place {
  int claim = 0;
  Link step = kNoLink;  // whose table answers the next reply
  Cell origin = 0;
  int symmetry = 0;
  Cell move = kNoCell;  // the winner's; none if the loser is to move
  int plies = 0;

  // For a claim on the plane. These are counted from the origin, along the board's own axes.
  Offset first_reply{};
  Offset meant{};                  // the move on the plane; if `move` differs, it is a spare stone
  std::vector<Offset> imagined{};  // the winner's stones that only the board, or the plane, has
};

// What a look-up may spend, for a move that has this long: about a fiftieth of it.
[[nodiscard]] inline int effort_for(double seconds) {
  return static_cast<int>(std::clamp(100'000 * seconds, 500.0, 200'000.0));
}

class Guide {
 public:
  struct Advice {
    Place place;
    std::vector<Cell> line;  // to the winning stone, against a long defence
  };

  explicit Guide(Certificate certificate)
      : certificate_(std::move(certificate)), claims_(certificate_->claims()) {}
  // From the steps of a ProofWriter, which leave the short wins unsaid.
  Guide(const Board& board, std::vector<std::int32_t> steps, int first);

  [[nodiscard]] const std::vector<Claim>& claims() const { return claims_; }
  // One of these two is empty.
  [[nodiscard]] const std::optional<Certificate>& certificate() const { return certificate_; }
  [[nodiscard]] const std::vector<std::int32_t>& written() const { return written_; }

  [[nodiscard]] Place start(int claim);
  // The start of a claim that is about this position, or about a part of this empty board.
  [[nodiscard]] std::optional<Place> start(const Board& board);
  // `board` is the one after the place's move and the reply.
  [[nodiscard]] Place after(const Place& place, const Board& board, Cell reply);
  // The replies that put up a fight, the longest first.
  [[nodiscard]] std::vector<Cell> defences(const Place& place, const Board& board);
  [[nodiscard]] std::vector<Cell> line(const Place& place, const Board& board);
  // A certificate with one claim, which starts at this place.
  [[nodiscard]] std::string extract(const Place& place, const Board& board) const;

  // The win, for either side, of a claim that leads to this position, turned or reflected. Up to
  // `effort` moves are spent on other orders of its stones than the game's own; or more, if it
  // has none.
  [[nodiscard]] std::optional<Advice> look_up(const Board& board, int effort);

 private:
  struct OrderSearch;

  // These work on position_. A `table` is what table_of() gives for the place.
  void set_up(const Board& board);
  void make(Cell cell);
  [[nodiscard]] Place begin(int claim, Cell origin, int symmetry) const;
  // `place` with its move made.
  [[nodiscard]] Place settled(Place place) const;
  [[nodiscard]] std::vector<Case> table_of(const Place& place) const;
  // `place` is settled, and position_ is the one after the reply.
  [[nodiscard]] Place answer(Place place, const std::vector<Case>& table, Cell reply) const;
  [[nodiscard]] std::optional<Offset> threat_of(const Place& place, Cell reply) const;
  [[nodiscard]] Place with_move(Place place, Offset move) const;
  [[nodiscard]] Cell spare_move(const Place& place) const;
  [[nodiscard]] std::vector<Cell> natural_replies();
  [[nodiscard]] int plies_after(const Place& place, const std::vector<Case>& table, Cell reply);
  [[nodiscard]] Cell longest_defence(const Place& place, const std::vector<Case>& table);
  void find_order_in_claim(int claim, const Board& board, OrderSearch& state);
  void find_order(const Place& place, OrderSearch& state);

  [[nodiscard]] Certificate::Entry entry(Link step, bool with_answers) const;
  [[nodiscard]] bool is_on_plane(const Place& place) const {
    return claims_[place.claim].plane.square != 0;
  }

  std::optional<Certificate> certificate_;
  std::vector<std::int32_t> written_;
  std::vector<Claim> claims_;
  std::unique_ptr<Position> position_;  // made when it is first needed
};

}  // namespace pyengine
