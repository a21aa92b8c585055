// Plays a certificate's strategy against every legal reply. The numbered rules and lemmas are those
// of docs/proofs.md.
#include "checker.hpp"

#include <deque>
#include <set>
#include <unordered_map>

#include "game.hpp"

namespace verify {
namespace {

// What a step's offsets are on the board.
struct Frame {
  const Game& game;
  int origin = 0;
  int symmetry = 0;

  [[nodiscard]] int point(Offset offset) const {
    if ((symmetry & 4) != 0) std::swap(offset.x, offset.y);
    if ((symmetry & 1) != 0) offset.x = -offset.x;
    if ((symmetry & 2) != 0) offset.y = -offset.y;
    return game.along(origin, offset);
  }

  // The whole board as the steps see it.
  [[nodiscard]] std::vector<Stone> view() const {
    std::vector<Stone> stones;
    for (int y = -kMostSide; y <= kMostSide; ++y) {
      for (int x = -kMostSide; x <= kMostSide; ++x) stones.push_back(game.at(point({x, y})));
    }
    return stones;
  }
};

// For each line, and then for each point: how many more of the loser's stones it may hold.
using Margins = std::vector<std::uint8_t>;
constexpr std::uint8_t kAny = 255;
constexpr int kFails = 0;  // in place of a number of plies

class Checker {
 public:
  Checker(const Certificate& certificate, const Claim& claim, Game& game, int symmetry,
          const std::atomic<bool>& stop)
      : steps_(certificate.steps),
        claim_(claim),
        game_(game),
        frame_{game, claim.origin, symmetry},
        stop_(stop),
        lines_(game.lines().size()),
        winner_(claim.winner),
        loser_(other(claim.winner)) {}

  // These return the plies to the win, which are at most `allowed`; or kFails.

  // The winner is to move, and starts on `step`.
  int start(int step, int allowed, Margins& margins) {
    if (game_.winning_points(winner_)[0] == kNone) return attack(kNone, step, allowed, margins);
    return allowed >= 1 ? 1 : fail("the win takes longer than is claimed");  // rule 1
  }

  // The loser is to move, and the table of `step` answers it.
  int defend(int step, int allowed, Margins& margins) {
    if (stop_) throw Refusal("the check was stopped");
    if (const int plies = recall(step, allowed, margins); plies != kFails) return plies;
    const std::uint64_t before = positions_++;
    const int plies = try_replies(step, allowed, margins);
    if (plies != kFails && positions_ - before >= kWorthKeeping) remember(step, plies, margins);
    return plies;
  }

  [[nodiscard]] const std::string& failure() const { return failure_; }
  [[nodiscard]] std::uint64_t positions() const { return positions_; }

 private:
  static constexpr std::uint64_t kWorthKeeping = 16;  // positions
  static constexpr std::size_t kMostKept = std::size_t{768} << 20;
  static constexpr std::size_t kMostAlike = 8;

  struct Checked {
    int step;
    int plies;
    std::vector<Stone> board;
    Margins margins;
  };

  // Margins of its own for the position at hand, which those after it do not overwrite.
  Margins& scratch() {
    while (scratch_.size() <= played_.size()) scratch_.emplace_back(lines_ + game_.area());
    return scratch_[played_.size()];
  }

  // The winner, who has no winning point, is to move: the table of `current` has led to `next`.
  int attack(int current, int next, int allowed, Margins& margins) {
    int move = next == kNone ? kNone : frame_.point(steps_[next].move);
    const int threat = game_.winning_points(loser_)[0];
    if (threat != kNone && threat != move && current != kNone) {  // rule 2
      move = threat;
      next = current;
    } else if (next != kNone) {  // rule 3
      allowed = std::min(allowed, steps_[next].plies);
    }
    if (!game_.is_legal(move, winner_)) return fail("the winner is given no legal move");
    play(move, winner_);
    const int plies = defend(next, allowed - 1, margins);
    take_back();
    margins[lines_ + move] = 0;
    return plies == kFails ? kFails : plies + 1;
  }

  int try_replies(int step, int allowed, Margins& margins) {
    if (game_.winning_points(loser_)[0] != kNone) return fail("the loser wins");
    if (allowed < 2) return fail("the win takes longer than is claimed");
    int first = 0;
    while (first < game_.area() && !game_.is_legal(first, loser_)) ++first;
    if (first == game_.area()) return fail("the game is drawn");

    forbid_fours(margins);
    int longest = 2;
    for (const int reply : replies(step, allowed, margins, longest)) {
      if (!game_.is_legal(reply, loser_)) continue;
      Margins& after = scratch();
      play(reply, loser_);
      const int plies = attack(step, answer(step, reply), allowed - 1, after);
      take_back();
      if (plies == kFails) return kFails;
      narrow(margins, after);
      longest = std::max(longest, plies + 1);
    }
    return longest;
  }

  // The points that must be tried one by one. `margins` and `longest` take account of the others.
  std::vector<int> replies(int step, int allowed, Margins& margins, int& longest) {
    if (const auto [five, second] = game_.winning_points(winner_); five != kNone) {  // lemma 1
      margins[lines_ + five] = 0;
      if (second == kNone) return {five};
      margins[lines_ + second] = 0;
      return {};
    }

    Margins& passed = scratch();
    int plies = kFails;
    if (claim_.rule == Rule::kFreestyle && steps_[step].otherwise != kNone) {
      played_.push_back(kNone);
      plies = attack(kNone, steps_[step].otherwise, allowed - 1, passed);
      played_.pop_back();
    }
    if (plies == kFails) std::ranges::fill(passed, 0);  // then every point is tried
    longest = std::max(longest, plies + 1);

    // Lemma 3.
    std::vector<int> points;
    const auto add = [&](int point) {
      if (game_.at(point) == kEmpty) points.push_back(point);
    };
    for (const Answer& listed : steps_[step].answers) add(frame_.point(listed.reply));
    game_.for_each_line(passed.data(), 0, add);
    const std::uint8_t* const of_points = &passed[lines_];
    for (int point = 0, area = game_.area(); point < area; ++point) {
      if (of_points[point] == 0) add(point);
    }
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    for (std::uint8_t& margin : passed) margin -= margin != 0 && margin != kAny ? 1 : 0;
    narrow(margins, passed);
    return points;
  }

  [[nodiscard]] int answer(int step, int reply) const {
    for (const Answer& listed : steps_[step].answers) {
      if (frame_.point(listed.reply) == reply) return listed.step;
    }
    return steps_[step].otherwise;
  }

  // The widest margins that give the loser no winning point. Zones hold only in freestyle, so
  // under the other rules no point has any.
  void forbid_fours(Margins& margins) const {
    const std::uint8_t* const counts = game_.counts().data();
    std::uint8_t* const out = margins.data();
    const auto most = static_cast<std::uint8_t>(claim_.connect - 2);
    for (std::size_t line = 0, end = lines_; line < end; ++line) {
      const std::uint8_t count = counts[line];
      out[line] = count >= Game::kWinners ? kAny : most - std::min(most, count);
    }
    std::fill_n(out + lines_, game_.area(), claim_.rule == Rule::kFreestyle ? kAny : 0);
  }

  static void narrow(Margins& margins, const Margins& others) {
    std::ranges::transform(margins, others, margins.begin(),
                           [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); });
  }

  // Lemma 2: a position is won if it is one already checked, plus stones within its margins.
  int recall(int step, int allowed, Margins& margins) const {
    const auto alike = checked_.find(key(step));
    if (alike == checked_.end()) return kFails;
    for (const Checked& old : alike->second) {
      if (old.step == step && old.plies <= allowed && covers(old, margins)) return old.plies;
    }
    return kFails;
  }

  // If it does, `margins` is what the added stones leave of the old ones.
  bool covers(const Checked& old, Margins& margins) const {
    margins = old.margins;
    const auto spend = [](std::uint8_t& margin) {
      if (margin == 0) return false;
      if (margin != kAny) --margin;
      return true;
    };
    const std::vector<Stone>& board = game_.board();
    for (int point = 0, area = game_.area(); point < area; ++point) {
      if (board[point] == old.board[point]) continue;
      if (board[point] != loser_ || old.board[point] != kEmpty) return false;
      if (!spend(margins[lines_ + point])) return false;
      for (const int line : game_.lines_through(point)) {
        if (!spend(margins[line])) return false;
      }
    }
    return true;
  }

  void remember(int step, int plies, const Margins& margins) {
    kept_ += margins.size() + game_.board().size() + 2 * sizeof(Checked);
    if (kept_ > kMostKept) {
      checked_.clear();
      kept_ = 0;
    }
    // The first of a kind have the fewest stones, and so cover the most.
    std::vector<Checked>& alike = checked_[key(step)];
    if (alike.size() == kMostAlike) alike.erase(alike.begin() + kMostAlike / 2);
    alike.push_back({step, plies, game_.board(), margins});
  }

  // Only sorts the checked positions: covers() compares whole boards.
  [[nodiscard]] std::uint64_t key(int step) const { return winner_hash_ + step; }
  static std::uint64_t hash(int point) {
    const std::uint64_t spread = (point + 1) * 0x9E3779B97F4A7C15;
    return spread * (spread >> 29);
  }

  void play(int point, Stone stone) {
    game_.place(point, stone);
    played_.push_back(point);
    if (stone == winner_) winner_hash_ += hash(point);
  }
  void take_back() {
    if (game_.at(played_.back()) == winner_) winner_hash_ -= hash(played_.back());
    game_.lift(played_.back());
    played_.pop_back();
  }

  int fail(const char* fault) {
    failure_.clear();
    for (const int point : played_) failure_ += point == kNone ? " pass" : game_.name(point);
    failure_ += std::string(": ") + fault;
    return kFails;
  }

  const std::vector<Step>& steps_;
  const Claim& claim_;
  Game& game_;
  Frame frame_;
  const std::atomic<bool>& stop_;
  std::size_t lines_;
  Stone winner_;
  Stone loser_;
  std::vector<int> played_;  // kNone for a pass
  std::deque<Margins> scratch_;
  std::unordered_map<std::uint64_t, std::vector<Checked>> checked_;
  std::size_t kept_ = 0;  // bytes
  std::uint64_t winner_hash_ = 0;
  std::uint64_t positions_ = 0;
  std::string failure_;
};

[[noreturn]] void refuse(const Claim& claim, const std::string& line) {
  throw Refusal("the proof for " + std::to_string(claim.width) + "x" +
                std::to_string(claim.height) + " fails after [start]" + line);
}

// Plays the move that a claim's cases reply to, if it is the winner's turn. Returns its name.
std::string play_first_move(const Certificate& certificate, const Claim& claim, Game& game) {
  if (claim.turn != claim.winner) return "";
  const int move = game.along(claim.origin, certificate.steps[claim.step].move);
  if (!game.is_legal(move, claim.winner)) refuse(claim, ": the winner is given no legal move");
  if (game.winning_points(claim.winner)[0] != kNone) refuse(claim, ": a five is overlooked");
  game.place(move, claim.winner);
  return game.name(move);
}

void add_cases(const Certificate& certificate, int number, Game& game, std::vector<Part>& parts) {
  const Claim& claim = certificate.claims[number];
  const Stone loser = other(claim.winner);
  const std::string line = play_first_move(certificate, claim, game);
  if (game.winning_points(loser)[0] != kNone) refuse(claim, line + ": the loser wins");
  std::set<std::pair<int, std::vector<Stone>>> seen;
  for (int reply = 0; reply < game.area(); ++reply) {
    if (!game.is_legal(reply, loser)) continue;
    const auto found = std::ranges::find(claim.cases, reply, &Case::reply);
    if (found == claim.cases.end()) refuse(claim, line + game.name(reply) + ": no case");
    // Lemma 4: cases that look the same to the same step are one case.
    game.place(reply, loser);
    if (seen.emplace(found->step, Frame{game, claim.origin, found->symmetry}.view()).second) {
      parts.push_back({number, static_cast<int>(found - claim.cases.begin())});
    }
    game.lift(reply);
  }
  if (seen.empty()) refuse(claim, line + ": the game is drawn");
}

}  // namespace

std::vector<Part> parts_of(const Certificate& certificate) {
  std::vector<Part> parts;
  for (int number = 0; number < static_cast<int>(certificate.claims.size()); ++number) {
    const Claim& claim = certificate.claims[number];
    Game game(claim);
    for (int point = 0; point < game.area(); ++point) {
      if (game.at(point) != kEmpty && game.wins(point, game.at(point))) {
        refuse(claim, ": the game is already over");
      }
    }
    if (claim.cases.empty()) {
      parts.push_back({number, kNone});
    } else {
      add_cases(certificate, number, game, parts);
    }
  }
  return parts;
}

Finding check(const Certificate& certificate, Part part, const std::atomic<bool>& stop) {
  const Claim& claim = certificate.claims[part.claim];
  Game game(claim);
  Case start{.step = claim.step};
  std::string line;
  int made = 0;
  if (part.index != kNone) {
    start = claim.cases[part.index];
    line = play_first_move(certificate, claim, game) + game.name(start.reply);
    game.place(start.reply, other(claim.winner));
    made = claim.turn == claim.winner ? 2 : 1;
  }
  Checker checker(certificate, claim, game, start.symmetry, stop);
  const int allowed = claim.plies - made;
  Margins margins(game.lines().size() + game.area());
  const int plies = made > 0 || claim.turn == claim.winner
                        ? checker.start(start.step, allowed, margins)
                        : checker.defend(start.step, allowed, margins);
  if (plies == kFails) refuse(claim, line + checker.failure());
  return {.plies = made + plies, .positions = checker.positions()};
}

}  // namespace verify
