// Plays from a certificate, by the rules in docs/proofs.md. It trusts what it reads, but for this:
// every method throws std::invalid_argument rather than give a move that is not legal.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "board/position.hpp"
#include "proof/certificate.hpp"

namespace pyengine {

// Where a game stands in a certificate. The Boards that go with one are those before its move.
struct Place {
  int claim = 0;
  Link step = kNoLink;  // whose table answers the next reply; none for a claim's cases
  int symmetry = 0;
  Cell move = kNoCell;  // the winner's; none if the claim starts with the loser to move
  int plies = 0;
};

class Guide {
 public:
  struct Advice {
    int plies = 0;
    std::vector<Cell> line;  // to the winning stone, against a long defence
  };

  explicit Guide(Certificate certificate) : certificate_(std::move(certificate)) {}

  [[nodiscard]] const Certificate& certificate() const { return certificate_; }

  [[nodiscard]] Place start(int claim);
  // `board` is the one after the place's move and the reply.
  [[nodiscard]] Place after(const Place& place, const Board& board, Cell reply);
  // The replies that put up a fight, each with the plies that are then left.
  [[nodiscard]] std::vector<std::pair<Cell, int>> defences(const Place& place, const Board& board);
  [[nodiscard]] std::vector<Cell> line(const Place& place, const Board& board);
  // A certificate with one claim, which starts at this place.
  [[nodiscard]] std::string extract(const Place& place, const Board& board) const;

  // The win that a claim gives the side to move, if one leads to this position under a symmetry of
  // the board. Up to `effort` moves are spent on other orders of its stones than the game's own.
  [[nodiscard]] std::optional<Advice> look_up(const Board& board, int effort);

 private:
  struct OrderSearch;

  // These work on position_.
  void set_up(const Board& board);
  void make(Cell cell);
  [[nodiscard]] Place after(const Place& place, Cell reply) const;
  [[nodiscard]] Place checked(const Place& place) const;
  [[nodiscard]] Cell longest_defence(const Place& place) const;
  [[nodiscard]] std::vector<Cell> play_out(Place place);
  void find_order_in_all_claims(const Board& board, OrderSearch& state);
  void find_order(const Place& place, OrderSearch& state);

  [[nodiscard]] Cell cell_of(const Place& place, Offset offset) const;
  [[nodiscard]] std::vector<Case> listed(const Place& place) const;

  Certificate certificate_;
  std::unique_ptr<Position> position_;  // made when it is first needed
};

}  // namespace pyengine
