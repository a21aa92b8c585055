// The Blockade against a plain search of the game in which one side only blocks.
// BLOCKADE_POSITIONS in the environment sets how many positions are tried.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <iostream>
#include <map>
#include <memory>
#include <random>

#include "check.hpp"
#include "solver/blockade.hpp"
#include "solver/pairing.hpp"

namespace pyengine::tests {
namespace {

using Gaps = std::vector<std::uint64_t>;  // the empty cells of each line

// It has no zones, pairs or order of moves: it knows only that a line's last cell must be blocked.
class PlainGame {
 public:
  bool maker_wins(Gaps lines, bool makers_turn) {
    std::ranges::sort(lines);
    std::uint64_t cells = 0;
    std::uint64_t last = 0;
    for (const std::uint64_t line : lines) {
      cells |= line;
      last |= std::has_single_bit(line) ? line : 0;
    }
    if (cells == 0 || (makers_turn && last != 0)) return cells != 0;
    const auto [entry, fresh] = known_.try_emplace({lines, makers_turn}, !makers_turn);
    if (!fresh) return entry->second;
    for (std::uint64_t left = last != 0 ? last : cells; left != 0; left &= left - 1) {
      if (maker_wins(after(lines, left & (0 - left), makers_turn), !makers_turn) == makers_turn) {
        return entry->second = makers_turn;
      }
    }
    return !makers_turn;
  }

  static Gaps after(Gaps lines, std::uint64_t cell, bool by_maker) {
    if (!by_maker) std::erase_if(lines, [&](std::uint64_t line) { return (line & cell) != 0; });
    for (std::uint64_t& line : lines) line &= ~cell;
    return lines;
  }

 private:
  std::map<std::pair<Gaps, bool>, bool> known_;
};

// About 13 empty cells, among stones that are mostly Black's. Many are symmetric.
std::optional<Board> late_position(const Variant& variant, std::mt19937& random) {
  const int symmetry = random() % 2 == 0 ? 0 : static_cast<int>(random() % 5);
  std::array<std::vector<int>, 2> stones;
  CellSet used;
  for (int empty = variant.area(); empty > 13;) {
    const Cell cell = variant.cell_at(static_cast<int>(random() % variant.area()));
    const Color color = random() % 4 < 3 ? kBlack : kWhite;
    for (const Cell each : {cell, variant.image(cell, symmetry)}) {
      if (used.contains(each)) continue;
      used.add(each);
      stones[color].push_back(variant.index(each));
      --empty;
    }
  }
  try {
    Board board(variant, stones[kBlack], stones[kWhite], random() % 2 == 0 ? kBlack : kWhite);
    return board.state() == State::kPlaying ? std::optional(board) : std::nullopt;
  } catch (const std::invalid_argument&) {
    return {};
  }
}

TEST(blockade_agrees_with_a_plain_search) {
  const char* const asked = std::getenv("BLOCKADE_POSITIONS");  // NOLINT(concurrency-mt-unsafe)
  const long positions = asked == nullptr ? 1'500 : std::strtol(asked, nullptr, 10);
  const std::array variants{Variant(5, 4, 4, Rule::kFreestyle), Variant(4, 4, 4, Rule::kFreestyle),
                            Variant(6, 3, 4, Rule::kFreestyle), Variant(5, 5, 5, Rule::kStandard)};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto position = std::make_unique<Position>();
  long draws = 0;
  long searched = 0;  // draws that needed more than a pairing
  for (long count = 0; count < positions;) {
    const std::optional<Board> board =
        late_position(variants[count % std::ssize(variants)], random);
    if (!board) continue;
    ++count;
    position->reset(*board, Crop{});
    const LiveLines live(*position);
    const Gaps& movers = live.of(board->turn());
    const Gaps& waiters = live.of(!board->turn());
    Blockade blockade(*position, 1 << 12, [] { return true; });
    Cell move = kNoCell;
    for (int nodes = 2; move == kNoCell && !blockade.failed(); nodes *= 2) {
      move = blockade.prove_draw(nodes);
    }
    PlainGame plain;
    if (move == kNoCell) {
      CHECK(plain.maker_wins(movers, true) || plain.maker_wins(waiters, false));
      continue;
    }
    CHECK(position->empty().contains(move));
    CHECK(!plain.maker_wins(movers, true));
    CHECK(!plain.maker_wins(PlainGame::after(waiters, live.bit(move), false), true));
    ++draws;
    LineSet lines;
    for (const std::uint64_t line : movers) lines.add(line);
    int steps = 100;
    searched += find_pairing(lines, steps) ? 0 : 1;
  }
  std::cout << positions << " positions: " << draws << " draws, " << searched << " by search\n";
  CHECK(searched > positions / 100 && draws < positions - positions / 10);
}

}  // namespace
}  // namespace pyengine::tests
