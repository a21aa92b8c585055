// Prints the benchmark's signature with no Python, so that a cross-compiled core can run under an
// emulator:  signature src/pyengine/data DEPTH
#include <exception>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

#include "engine/engine.hpp"

int main(int count, char** arguments) try {
  using namespace pyengine;
  if (count != 3) return 2;
  const std::string data = arguments[1];
  const auto settings = load_settings(data);
  Request request;
  request.limits.depth = std::stoi(arguments[2]);

  Engine engine(1, 64);
  std::uint64_t nodes = 0;
  std::ifstream positions(data + "/middlegames.txt");
  for (std::string line; std::getline(positions, line);) {
    Board board(Variant(18, 18, 5, Rule::kFreestyle));
    std::istringstream moves(line);
    char column = 0;
    for (int row = 0; moves >> column >> row;) board.push(column - 'a', row - 1);
    engine.new_game();
    nodes += engine.search(board, settings, request).nodes;
  }
  std::cout << nodes << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
