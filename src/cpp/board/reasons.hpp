// What a player would point to on a board: the fours and open threes, and why a move is illegal.
// It is for showing, and the search uses none of it.
#pragma once

#include <string>
#include <vector>

#include "board/board.hpp"
#include "board/patterns.hpp"

namespace pyengine {

// Stones in a line that are one short of a win (a four), or one short of an open four (an open
// three). In renju, Black's three counts only if the move that makes the open four is legal.
struct LineThreat {
  Pattern kind = kOpenThree;  // or kClosedFour, or kOpenFour
  int direction = 0;
  std::vector<Cell> stones;
  // The cells of the line on which the opponent may put an end to it. An open four has none.
  std::vector<Cell> defences;

  // "open four", "four" or "open three".
  [[nodiscard]] const char* name() const;
};

// The gravest first. Nobody must have won.
[[nodiscard]] std::vector<LineThreat> threats_of(const Lines& lines, Color color);
// The same, but a finished game has none.
[[nodiscard]] std::vector<LineThreat> threats_of(const Board& board, Color color);

// Could `color` play this empty cell, if it had the move?
[[nodiscard]] bool may_play(const Lines& lines, Cell cell, Color color);

// Such as "h8".
[[nodiscard]] std::string point_name(const Variant& variant, Cell cell);
// "Black" or "White".
[[nodiscard]] std::string color_name(Color color);

// A sentence for a beginner, or nothing if the side to move may play there.
[[nodiscard]] std::string why_illegal(const Board& board, int x, int y);

}  // namespace pyengine
