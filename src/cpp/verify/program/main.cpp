// The checker as a program of its own:
//
//   c++ -std=c++20 -O3 -o check src/cpp/verify/checker.cpp src/cpp/verify/program/main.cpp
//   ./check FILE
#include <fstream>
#include <iostream>

#include "../checker.hpp"

namespace {

std::string contents(const char* path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (char next = 0; bytes.size() <= verify::kMostBytes && file.get(next);) bytes += next;
  if (!file.is_open() || file.bad()) throw verify::Refusal("it cannot be read");
  return bytes;
}

void describe(const verify::Claim& claim) {
  constexpr std::array kColours{"Black", "White"};
  std::cout << kColours[claim.winner] << " wins " << claim.connect << " in a row, "
            << verify::kRuleNames[static_cast<int>(claim.rule)] << ", on " << claim.width << 'x'
            << claim.height << (claim.square != 0 ? " and every larger board, bounded or not," : "")
            << " within " << claim.plies << " plies, with " << kColours[claim.turn]
            << " to move in\n";
  for (int point = 0; point < claim.width * claim.height; ++point) {
    std::cout << "XO.#"[claim.board[point]] << ((point + 1) % claim.width == 0 ? '\n' : ' ');
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) {
    std::cerr << "usage: check FILE\n";
    return 2;
  }
  try {
    const verify::Certificate certificate = verify::Reader(contents(arguments[1])).read();
    const std::atomic<bool> never{false};
    for (const verify::Part part : verify::parts_of(certificate)) {
      static_cast<void>(verify::check(certificate, part, never));
    }
    for (const verify::Claim& claim : certificate.claims) describe(claim);
  } catch (const std::exception& refusal) {
    std::cerr << arguments[1] << ": " << refusal.what() << '\n';
    return 1;
  }
}
