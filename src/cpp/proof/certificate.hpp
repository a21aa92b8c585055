// Writing and reading certificates. They are read in place, a step at a time, so that opening one
// costs nothing. verify/certificate.hpp has the format, and the checker's own reader.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "board/board.hpp"
#include "proof/strategy.hpp"

namespace pyengine {

constexpr std::size_t kLargestCertificate = std::size_t{256} << 20;
constexpr int kFarthestOffset = 63;

// A point, counted from a claim's origin.
struct Offset {
  int x = 0;
  int y = 0;
  bool from_reply = false;  // counted from the reply of a plane case instead

  bool operator==(const Offset&) const = default;
  // In a king's moves.
  [[nodiscard]] int distance(Offset other) const {
    return std::max(std::abs(x - other.x), std::abs(y - other.y));
  }
  [[nodiscard]] int distance() const { return distance({}); }
  [[nodiscard]] static Offset between(Cell origin, Cell cell, const Variant& variant) {
    return {variant.x(cell) - variant.x(origin), variant.y(cell) - variant.y(origin)};
  }
  // Symmetries are 0 to 7: bit 2 exchanges x and y, and then bits 0 and 1 negate them.
  [[nodiscard]] Offset turned(int symmetry) const {
    const bool swaps = (symmetry & 4) != 0;
    return {((symmetry & 1) != 0 ? -1 : 1) * (swaps ? y : x),
            ((symmetry & 2) != 0 ? -1 : 1) * (swaps ? x : y), from_reply};
  }
  // kNoCell if it is off the board.
  [[nodiscard]] Cell from(Cell origin, const Variant& variant) const {
    const int column = variant.x(origin) + x;
    const int row = variant.y(origin) + y;
    return variant.contains(column, row) ? variant.cell(column, row) : kNoCell;
  }
};

[[nodiscard]] constexpr int inverse_symmetry(int symmetry) {
  return symmetry == 5 || symmetry == 6 ? symmetry ^ 3 : symmetry;
}

// An offset as a cell of a board that is large enough for any, so that Strategies can hold it.
[[nodiscard]] Cell pack_offset(Offset offset);
[[nodiscard]] Offset unpack_offset(Cell cell);

// Names a step: in a Certificate, by the place where it starts.
using Link = std::int64_t;
constexpr Link kNoLink = -1;

struct Case {
  Cell reply = kNoCell;
  int symmetry = 0;
  Link step = kNoLink;
};

// The points within `home` of the origin, and those within `away` of a case's reply.
struct Fence {
  int home = 0;
  int away = 0;
};

// What a claim adds if it is proved on the plane, and so for every larger board too.
struct Plane {
  int square = 0;  // the winner wins within so many points of the origin; 0 for any other claim
  std::vector<Offset> imagined{};  // the winner's stones that only the board, or the plane, has
  // For the replies (1, 0), (1, 1), (2, 0), (2, 1) and so on. The last stands for all the rest.
  std::vector<Link> cases{};
  Fence islands{};  // of that last case

  // The reply must have 0 <= y <= x.
  [[nodiscard]] Link case_for(Offset reply) const {
    const int index = reply.x * (reply.x + 1) / 2 - 1 + reply.y;
    return index < std::ssize(cases) ? cases[index] : cases.back();
  }
};

// That `winner` wins a position. If there are cases, they replace the table of `step`.
struct Claim {
  Board board;
  Color winner = kBlack;
  Cell origin = 0;
  int plies = 0;
  Link step = kNoLink;
  std::vector<Case> cases{};
  Plane plane{};

  // Calls visit(Link&) for each of its steps.
  template <typename Visit>
  void for_each_link(Visit visit) {
    visit(step);
    for (Case& each : cases) visit(each.step);
    for (Link& each : plane.cases) visit(each);
  }
};

// By Variant::index().
[[nodiscard]] std::vector<int> blocked_points(const Board& board);

// The cells of `steps` are packed offsets, and the claims' links are Steps of it.
[[nodiscard]] std::string write_certificate(const Strategies& steps,
                                            const std::vector<Claim>& claims);

// Every method throws std::invalid_argument where it meets damage.
class Certificate {
 public:
  struct Entry {
    Offset move;
    int plies = 0;
    Link otherwise = kNoLink;
    std::vector<std::pair<Offset, Link>> answers;
  };

  // The bytes must outlive it. Only the checksum needs them all to be read, so it is optional.
  Certificate(std::string_view bytes, bool check_sum);

  [[nodiscard]] const std::vector<Claim>& claims() const { return claims_; }
  [[nodiscard]] Entry entry(Link step, bool with_answers = true) const;

 private:
  class Cursor;

  [[nodiscard]] static Claim read_claim(Cursor& cursor, int version);
  [[nodiscard]] static Plane read_plane(Cursor& cursor);
  [[nodiscard]] Link read_link(Cursor& cursor, Link from) const;

  std::string_view popular_;
  std::string_view steps_;
  std::vector<Claim> claims_;
};

}  // namespace pyengine
