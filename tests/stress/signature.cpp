// Prints the benchmark's signature with no Python, so that a cross-compiled core can run under an
// emulator:  signature src/pyengine/data DEPTH
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

#include "engine/engine.hpp"

namespace {

std::string payload_of(const std::string& path) {
  constexpr std::size_t kHeader = 20;
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str().substr(kHeader);
}

}  // namespace

int main(int count, char** arguments) {
  using namespace pyengine;
  if (count != 3) return 2;
  const std::string data = arguments[1];
  const auto settings = std::make_shared<Settings>();
  settings->patterns = std::make_shared<PatternWeights>(payload_of(data + "/patterns.weights"));
  settings->network = std::make_shared<NetworkWeights>(payload_of(data + "/network.weights"));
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
    const auto task = engine.prepare(board, settings, request);
    task->run();
    nodes += task->result().nodes;
  }
  std::cout << nodes << '\n';
}
