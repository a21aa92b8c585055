// The engine at full strength, as Black, plays one game on 15x15 against its own level 3.
#include <exception>
#include <iostream>

#include "engine/engine.hpp"

using namespace pyengine;

int main() try {
  const auto settings = load_settings(PYENGINE_DATA_DIR);
  const Variant variant(15, 15, 5, Rule::kFreestyle);
  Engine engine(/*threads=*/1, /*hash_mb=*/16);
  Board board(variant);

  while (board.state() == State::kPlaying) {
    Request request;
    request.limits.nodes = 5'000;
    request.level = board.turn() == kBlack ? kFullStrength : 3;
    const Cell move = engine.search(board, settings, request).lines[0].moves[0];
    board.push(variant.x(move), variant.y(move));
    std::cout << static_cast<char>('a' + variant.x(move)) << variant.y(move) + 1 << ' ';
  }

  const State end = board.state();
  const char* winner = end == State::kBlackWon   ? "Black"
                       : end == State::kWhiteWon ? "White"
                                                 : "Nobody";
  std::cout << '\n' << winner << " wins\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
