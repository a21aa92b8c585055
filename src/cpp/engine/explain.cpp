#include "engine/explain.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <map>

#include "board/reasons.hpp"
#include "search/workspace.hpp"
#include "solver/solve_task.hpp"

namespace pyengine {
namespace {

using Phrases = std::vector<std::string>;
using LineThreats = std::vector<LineThreat>;

std::string in_words(int number) {
  constexpr std::array kWords{"no", "one", "two", "three", "four", "five", "six", "seven", "eight"};
  return number < std::ssize(kWords) ? kWords[number] : std::to_string(number);
}

// "a, b and c".
std::string joined(const Phrases& phrases, const char* last = " and ") {
  std::string text;
  for (std::size_t i = 0; i < phrases.size(); ++i) {
    if (i > 0) text += i + 1 == phrases.size() ? last : ", ";
    text += phrases[i];
  }
  return text;
}

bool is_among(const std::vector<Cell>& cells, Cell cell) {
  return std::find(cells.begin(), cells.end(), cell) != cells.end();
}

// The threats that one stone makes or blocks, counted as a player would.
struct Tally {
  bool is_open_four = false;
  int fours = 0;
  int threes = 0;  // at most one for a line, and none for a line that has a four

  Tally(const LineThreats& threats, int connect) {
    unsigned directions = 0;
    for (const LineThreat& threat : threats) {
      const unsigned bit = 1U << threat.direction;
      is_open_four = is_open_four || threat.kind == kOpenFour;
      fours += threat.kind == kOpenThree ? 0 : 1;
      // In three in a row, the open "three" is a lone stone.
      threes += threat.kind == kOpenThree && (directions & bit) == 0 && connect > 3 ? 1 : 0;
      directions |= bit;
    }
  }

  [[nodiscard]] int count() const { return fours + threes; }

  // Such as "a four-three". Only five in a row has such short names.
  [[nodiscard]] std::string words(int connect) const {
    const auto lines = [&](int many, bool open, int stones) {
      std::string text = many > 1 ? in_words(many) : open ? "an" : "a";
      text += open ? " open " : " ";
      text += connect == 5 ? in_words(stones) : "line";
      if (many > 1) text += 's';
      if (connect != 5) text += " of " + in_words(stones);
      return many > 1 ? text + " at once" : text;
    };
    if (is_open_four) return lines(1, true, connect - 1);
    if (fours == 0) return lines(threes, true, connect - 2);
    if (fours > 1 || threes == 0) return lines(fours, false, connect - 1);
    if (connect == 5) return "a four-three";
    return lines(1, false, connect - 1) + " together with " + lines(1, true, connect - 2);
  }
};

bool would_win(const Lines& lines, Cell cell, Color color) {
  const PatternTable& table = PatternTable::of(lines.variant());
  return std::ranges::any_of(lines.windows(cell),
                             [&](Window window) { return table.at(window, color) == kFive; });
}

// The threats that a stone on this empty cell would be part of. None if it is a foul or a win.
LineThreats made_by(Lines lines, Cell cell, Color color) {
  if (would_win(lines, cell, color) || !may_play(lines, cell, color)) return {};
  lines.flip(cell, color);
  LineThreats threats = threats_of(lines, color);
  std::erase_if(threats, [&](const LineThreat& each) { return !is_among(each.stones, cell); });
  return threats;
}

// The cells where `color` would make two threats at once.
std::map<Cell, Tally> forks_of(const Lines& lines, Color color) {
  const PatternTable& table = PatternTable::of(lines.variant());
  const auto is_threat = [&](Window window) { return table.at(window, color) >= kOpenThree; };
  std::map<Cell, Tally> forks;
  lines.variant().for_each_cell([&](Cell cell) {
    if (std::ranges::none_of(lines.windows(cell), is_threat)) return;
    const Tally tally(made_by(lines, cell, color), lines.variant().connect());
    if (tally.count() > 1) forks.emplace(cell, tally);
  });
  return forks;
}

class Explainer {
 public:
  Explainer(const Board& board, Cell move)
      : before_(board.lines()),
        after_(board),
        variant_(board.variant()),
        move_(move),
        us_(board.turn()),
        opponent_(color_name(!us_)),
        made_(made_by(before_, move, us_)) {
    after_.push(variant_.x(move), variant_.y(move));
  }

  // Without `settings`, it searches nothing.
  [[nodiscard]] std::string sentence(const Settings* settings, const Limits& limits) const {
    if (after_.state() == State::kFull) return "fills the board, so the game is a draw";
    if (after_.state() == State::kNoLegalMove) {
      return "leaves Black no legal move, so the game is a draw";
    }
    if (after_.state() != State::kPlaying) {
      const auto length = static_cast<int>(after_.winning_line().size());
      return "makes " + in_words(length) + " in a row and wins";
    }
    const Solution solution = settings != nullptr ? solve(*settings, limits) : Solution{};
    Phrases deeds = this->deeds();
    if (solution.verdict == Verdict::kLoss) {
      deeds.push_back("wins " + length_of(solution));
      return joined(deeds);
    }
    return joined(deeds) + consequence(solution);
  }

 private:
  [[nodiscard]] std::string name(Cell cell) const { return point_name(variant_, cell); }
  [[nodiscard]] std::string words(const Tally& tally) const {
    return tally.words(variant_.connect());
  }
  [[nodiscard]] Tally tally(const LineThreats& threats) const {
    return {threats, variant_.connect()};
  }
  [[nodiscard]] bool makes_lone_four() const {
    return tally(made_).count() == 1 && made_[0].kind == kClosedFour;
  }

  // For the opponent, who is to move.
  [[nodiscard]] Solution solve(const Settings& settings, const Limits& limits) const {
    constexpr std::size_t kMegabytes = 4;
    const auto workspace = std::make_shared<Workspace>(1, kMegabytes);
    workspace->table.make_room(limits.nodes == 0 ? UINT64_MAX : limits.nodes / 4);
    SolveTask task(workspace, settings, after_, limits, kMegabytes << 20, false, true);
    task.run();
    return task.result();
  }

  // In the winner's moves. If that is the side that has just moved, its move counts.
  [[nodiscard]] static std::string length_of(const Solution& solution) {
    return (solution.is_shortest ? "in " : "within ") + std::to_string(solution.plies / 2 + 1) +
           " moves";
  }

  // The weightiest thing that it does for each side. Lesser ones are named only if there is none.
  [[nodiscard]] Phrases deeds() const {
    Phrases deeds{blocks(), makes()};
    if (deeds[0].empty()) deeds[0] = stops_fork();
    if (deeds[1].empty()) deeds[1] = prepares_fork();
    if (deeds[0].empty() && deeds[1].empty()) deeds = {hinders(), builds()};
    std::erase(deeds, "");
    if (!deeds.empty()) return deeds;
    const bool is_first = before_.stones(kBlack).empty() && before_.stones(kWhite).empty();
    return {is_first ? "opens the game" : "neither builds nor blocks a line"};
  }

  [[nodiscard]] std::string blocks() const {
    LineThreats threats = threats_of(before_, !us_);
    std::erase_if(threats, [&](const LineThreat& each) { return !is_among(each.defences, move_); });
    Tally blocked = tally(threats);
    if (blocked.fours > 0) blocked.threes = 0;
    if (blocked.fours == 0 && would_win(before_, move_, !us_)) {
      return "takes one of " + opponent_ + "'s winning points";
    }
    return blocked.count() == 0 ? "" : "blocks " + words(blocked);
  }

  [[nodiscard]] std::string makes() const {
    if (tally(made_).count() == 0) return "";
    const bool traps = makes_lone_four() && made_[0].defences.empty();
    return "makes " + words(tally(made_)) + (traps ? " that Black is forbidden to block" : "");
  }

  // The gravest fork of `color` that is on the one board and not on the other, and where it is.
  [[nodiscard]] std::string fork_only_on(const Lines& one, const Lines& other, Color color) const {
    std::map<Cell, Tally> forks = forks_of(one, color);
    for (const auto& fork : forks_of(other, color)) forks.erase(fork.first);
    if (forks.empty()) return "";
    const auto& [cell, gravest] = *std::ranges::max_element(forks, {}, [&](const auto& fork) {
      return std::pair(fork.second.fours, fork.first == move_);
    });
    return words(gravest) + (cell == move_ ? " there" : " with " + name(cell));
  }

  [[nodiscard]] std::string stops_fork() const {
    const std::string fork = fork_only_on(before_, after_.lines(), !us_);
    return fork.empty() ? "" : "stops " + opponent_ + " from making " + fork;
  }

  [[nodiscard]] std::string prepares_fork() const {
    const std::string fork = fork_only_on(after_.lines(), before_, us_);
    return fork.empty() ? "" : "prepares to make " + fork;
  }

  [[nodiscard]] std::string hinders() const {
    const Tally theirs = tally(made_by(before_, move_, !us_));
    if (theirs.count() > 0)
      return "stops " + opponent_ + " from making " + words(theirs) + " there";
    const Phrases stones = in_line(!us_);
    if (stones.empty() || !in_line(us_).empty()) return "";
    return "gets in the way of " + opponent_ + "'s " + joined(stones);
  }

  [[nodiscard]] std::string builds() const {
    const Phrases stones = in_line(us_);
    return stones.empty() ? "" : "lines up with " + joined(stones);
  }

  // The stones of `color` in the fullest winning line that it could still make through the move.
  [[nodiscard]] Phrases in_line(Color color) const {
    const int length = variant_.connect();
    Phrases fullest;
    int most = 0;
    for (int direction = 0; direction < kDirections; ++direction) {
      const Window window = before_.window(move_, direction);
      if (PatternTable::of(variant_).at(window, color) == kDead) continue;
      for (int start = 1 - length; start <= 0; ++start) {
        Phrases stones;
        int worth = 0;  // of two lines that are as full, the one whose stones are nearer
        for (int offset = start; offset < start + length && worth >= 0; ++offset) {
          if (content(window, offset) == 0) continue;
          worth = content(window, offset) == 1U + color ? worth + 100 - std::abs(offset) : -1;
          if (worth > 0) stones.push_back(name(move_ + offset * variant_.step(direction)));
        }
        if (worth <= most) continue;
        most = worth;
        fullest = stones;
      }
    }
    return fullest;
  }

  // The end of the sentence, for a move that is not known to win.
  [[nodiscard]] std::string consequence(const Solution& solution) const {
    Cell missed = kNoCell;
    variant_.for_each_cell([&](Cell cell) {
      if (would_win(before_, cell, us_)) missed = cell;
    });
    if (missed != kNoCell) return ", but misses the win at " + name(missed);
    if (solution.verdict == Verdict::kWin) {
      const std::string wins = ", but " + opponent_ + " can win ";
      if (solution.steps.empty()) return wins + length_of(solution);
      const std::string first = name(variant_.cell_at(solution.steps[solution.first_step]));
      if (solution.plies == 1) return wins + "at once with " + first;
      return wins + length_of(solution) + ", starting with " + first;
    }
    if (makes_lone_four() && !made_[0].defences.empty()) {
      Phrases points;
      for (const Cell cell : made_[0].defences) points.push_back(name(cell));
      return ", which " + opponent_ + " must block at " + joined(points, " or ");
    }
    return solution.verdict == Verdict::kDraw ? "; with best play the game is a draw" : "";
  }

  const Lines& before_;
  Board after_;
  const Variant& variant_;
  Cell move_;
  Color us_;
  std::string opponent_;
  LineThreats made_;
};

}  // namespace

std::string explain(const Board& board, Cell move, const Settings& settings, const Limits& limits) {
  assert(board.is_legal(move));
  return Explainer(board, move).sentence(&settings, limits);
}

std::string explain(const Board& board, Cell move) {
  assert(board.is_legal(move));
  return Explainer(board, move).sentence(nullptr, {});
}

}  // namespace pyengine
