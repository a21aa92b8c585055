// Writing and reading certificates. They are read in place, a step at a time, so that opening one
// costs nothing. docs/proofs.md has the format. The checker in verify/ has a reader of its own.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "board/board.hpp"
#include "proof/strategy.hpp"

namespace pyengine {

constexpr std::size_t kLargestCertificate = std::size_t{256} << 20;

// A point, counted from a claim's origin.
struct Offset {
  int x = 0;
  int y = 0;

  [[nodiscard]] static Offset between(Cell origin, Cell cell, const Variant& variant) {
    return {variant.x(cell) - variant.x(origin), variant.y(cell) - variant.y(origin)};
  }
  // Symmetries are 0 to 7: bit 2 exchanges x and y, and then bits 0 and 1 negate them.
  [[nodiscard]] Offset turned(int symmetry) const {
    const bool swaps = (symmetry & 4) != 0;
    return {((symmetry & 1) != 0 ? -1 : 1) * (swaps ? y : x),
            ((symmetry & 2) != 0 ? -1 : 1) * (swaps ? x : y)};
  }
  // kNoCell if it is off the board.
  [[nodiscard]] Cell from(Cell origin, const Variant& variant) const {
    const int column = variant.x(origin) + x;
    const int row = variant.y(origin) + y;
    return variant.contains(column, row) ? variant.cell(column, row) : kNoCell;
  }
};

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

// That `winner` wins a position. If there are cases, they replace the table of `step`.
struct Claim {
  Board board;
  Color winner = kBlack;
  Cell origin = 0;
  int plies = 0;
  Link step = kNoLink;
  std::vector<Case> cases{};
};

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

  [[nodiscard]] static Claim read_claim(Cursor& cursor);
  [[nodiscard]] Link read_link(Cursor& cursor, Link from) const;

  std::string_view popular_;
  std::string_view steps_;
  std::vector<Claim> claims_;
};

}  // namespace pyengine
