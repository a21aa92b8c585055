// Plays a certificate's strategy against every legal reply. The numbered rules and lemmas are those
// of docs/proofs.md.
#include "checker.hpp"

#include <cstring>
#include <deque>
#include <set>
#include <unordered_map>

#include "game.hpp"

namespace verify {
namespace {

[[noreturn]] void refuse(const Claim& claim, const std::string& line) {
  const std::string board = std::to_string(claim.width) + "x" + std::to_string(claim.height);
  throw Refusal("the proof for " + (claim.square != 0 ? "the unbounded board" : board) +
                " fails after [start]" + line);
}

// What a step's offsets are in a game.
struct Frame {
  int symmetry = 0;
  Offset reply{};        // of a plane case
  bool islands = false;  // does that case stand for all the farther ones?

  [[nodiscard]] Offset place(Offset offset) const {
    if ((symmetry & 4) != 0) std::swap(offset.x, offset.y);
    if ((symmetry & 1) != 0) offset.x = -offset.x;
    if ((symmetry & 2) != 0) offset.y = -offset.y;
    return offset.from_reply ? Offset{reply.x + offset.x, reply.y + offset.y} : offset;
  }
};

// For each spot: how many more of the loser's stones it may hold.
using Margins = std::vector<std::uint8_t>;
constexpr std::uint8_t kAny = 255;
constexpr int kFails = 0;  // in place of a number of plies

class Checker {
 public:
  // `opening` names the moves that led here, for a refusal.
  Checker(const Certificate& certificate, const Claim& claim, Game& game, Frame frame,
          std::string opening, const std::atomic<bool>& stop)
      : steps_(certificate.steps),
        claim_(claim),
        game_(game),
        frame_(frame),
        opening_(std::move(opening)),
        stop_(stop),
        winner_(claim.winner),
        loser_(other(claim.winner)) {}

  // Throws Refusal unless `step` wins within `allowed` plies.
  Finding check(Stone turn, int step, int allowed) {
    Margins& margins = scratch_.emplace_back(game_.spots().size());
    const int plies = turn == winner_ ? attack(kNone, kNone, step, allowed, margins)
                                      : defend(step, allowed, margins);
    if (plies == kFails) refuse(claim_, failure_);
    return {.plies = plies, .positions = positions_};
  }

 private:
  static constexpr std::uint64_t kWorthKeeping = 24;  // positions
  static constexpr std::size_t kMostKept = std::size_t{768} << 20;
  static constexpr std::size_t kMostAlike = 8;

  struct Checked {
    int step;
    int plies;
    std::array<std::vector<int>, 2> stones;  // those played since the start, sorted
    Margins margins;
  };

  // The next four return the plies to the win, which are at most `allowed`; or kFails.

  // The winner is to move: the table of `current` has led from `reply` to `next`. After a reply it
  // narrows `margins`, which are those of the position before. After a pass it sets them.
  int attack(int current, int reply, int next, int allowed, Margins& margins) {
    if (allowed < 1) return fail("the win takes longer than is claimed");
    if (const int five = game_.winning_point(winner_); five != kNone) {  // rule 1
      margins[game_.spot_of(five)] = 0;
      return 1;
    }
    int move = next == kNone ? kNone : point(steps_[next].move);
    const int threat = game_.is_caro() ? kNone : game_.winning_point(loser_);
    if (threat != kNone && threat != move && current != kNone) {  // rule 2
      move = threat;
      next = current;
    } else if (next != kNone) {  // rule 3
      allowed = std::min(allowed, steps_[next].plies);
    }
    if (!game_.is_legal(move, winner_)) return fail("the winner is given no legal move");
    play(move, winner_);
    if (reply == kNone) {
      std::ranges::fill(margins, kAny);
      forbid_fours(margins);
    } else {  // only the reply's lines have gained a stone since the position before
      for (const int line : game_.lines_through(reply)) {
        margins[line] = std::min(margins[line], room(game_.counts()[line], claim_.connect));
      }
    }
    margins[game_.spot_of(move)] = 0;
    const int plies = defend(next, allowed - 1, margins);
    take_back();
    return plies == kFails ? kFails : plies + 1;
  }

  // The loser is to move, and the table of `step` answers it. Narrows `margins`.
  int defend(int step, int allowed, Margins& margins) {
    if (stop_) throw Refusal("the check was stopped");
    const std::uint64_t before = positions_++;
    if (game_.winning_point(loser_) != kNone) return fail("the loser wins");
    if (allowed < 2) return fail("the win takes longer than is claimed");
    int first = 0;
    while (first < game_.area() && !game_.is_legal(first, loser_)) ++first;
    if (first == game_.area()) return fail("the game is drawn");

    if (const int five = game_.winning_point(winner_); five != kNone) {  // lemma 1
      margins[game_.spot_of(five)] = 0;
      if (!game_.is_caro()) return try_each(std::array{five}, step, allowed, margins);
      std::vector<int> stops = game_.ends(five, winner_);
      stops.push_back(five);
      return try_each(stops, step, allowed, margins);
    }

    Margins& own = scratch();
    int plies = recall(step, allowed, own);
    if (plies == kFails) {
      plies = try_zone(step, allowed, own);
      if (plies == kFails) return kFails;
      if (positions_ - before >= kWorthKeeping) remember(step, plies, own);
    }
    std::ranges::transform(margins, own, margins.begin(),
                           [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); });
    return plies;
  }

  // Lemma 3. Sets `margins`.
  int try_zone(int step, int allowed, Margins& margins) {
    int passed = kFails;
    if (claim_.rule == Rule::kFreestyle) {
      played_.push_back(kNone);
      passed = attack(kNone, kNone, steps_[step].otherwise, allowed - 1, margins);
      played_.pop_back();
    }
    if (claim_.square != 0) {
      if (passed == kFails) return kFails;
      if (margins[Game::kUntouched] == 0) return fail("the zone is not finite");
    }
    if (passed == kFails) std::ranges::fill(margins, 0);  // then every point is tried

    const std::vector<int> replies = zone(step, margins);
    for (std::uint8_t& margin : margins) margin -= margin != 0 && margin != kAny ? 1 : 0;
    forbid_fours(margins);
    const int tried = try_each(replies, step, allowed, margins);
    return tried == kFails ? kFails : std::max(tried, passed + 1);
  }

  // Narrows `margins`.
  int try_each(const auto& replies, int step, int allowed, Margins& margins) {
    int longest = 2;
    for (const int reply : replies) {
      if (!game_.is_legal(reply, loser_)) continue;
      play(reply, loser_);
      const int plies = attack(step, reply, answer(step, reply), allowed - 1, margins);
      take_back();
      if (plies == kFails) return kFails;
      longest = std::max(longest, plies + 1);
    }
    return longest;
  }

  // The listed replies, the points with no margin, and the points of the lines with none.
  std::vector<int> zone(int step, const Margins& margins) {
    std::vector<int> points;
    const auto add = [&](int each) {
      if (claim_.square != 0 && each == kNone) refuse_here("a step names a point too far away");
      if (game_.at(each) == kEmpty && std::exchange(in_zone_[each], 1) == 0) points.push_back(each);
    };
    for (const Answer& listed : steps_[step].answers) add(point(listed.reply));
    const std::uint8_t* const end = margins.data() + margins.size();
    for (const std::uint8_t* at = margins.data(); at < end; ++at) {
      at = static_cast<const std::uint8_t*>(std::memchr(at, 0, end - at));
      if (at == nullptr) break;
      std::ranges::for_each(game_.spots()[at - margins.data()], add);
    }
    for (const int each : points) in_zone_[each] = 0;
    return points;
  }

  [[nodiscard]] int answer(int step, int reply) {
    for (const Answer& listed : steps_[step].answers) {
      if (point(listed.reply) == reply) return listed.step;
    }
    return steps_[step].otherwise;
  }

  [[nodiscard]] int point(Offset offset) {
    if (frame_.islands && distance(offset) > (offset.from_reply ? claim_.away : claim_.home)) {
      refuse_here("a step names a point outside its own island");  // lemma 6
    }
    return game_.point_at(frame_.place(offset));
  }

  // The widest margin that gives the loser no winning point on a line with this count.
  static std::uint8_t room(std::uint8_t count, int connect) {
    const auto most = static_cast<std::uint8_t>(connect - 2);
    return count >= Game::kWinners ? kAny : most - std::min(most, count);
  }

  void forbid_fours(Margins& margins) const {
    std::ranges::transform(game_.counts(), margins, margins.begin(),
                           [connect = claim_.connect](std::uint8_t count, std::uint8_t margin) {
                             return std::min(margin, room(count, connect));
                           });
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
    for (const Stone stone : {kBlack, kWhite}) {
      const auto is_there = [&](int each) { return game_.at(each) == stone; };
      if (!std::ranges::all_of(old.stones[stone], is_there)) return false;
    }
    const auto spend = [](std::uint8_t& margin) {
      if (margin == 0) return false;
      if (margin != kAny) --margin;
      return true;
    };
    margins = old.margins;
    extend(margins);
    for (const int each : played_) {
      if (each == kNone || std::ranges::binary_search(old.stones[game_.at(each)], each)) continue;
      if (game_.at(each) != loser_ || !spend(margins[game_.spot_of(each)])) return false;
      for (const int line : game_.lines_through(each)) {
        if (!spend(margins[line])) return false;
      }
    }
    return true;
  }

  void remember(int step, int plies, const Margins& margins) {
    kept_ += margins.size() + sizeof(int) * played_.size() + 2 * sizeof(Checked);
    if (kept_ > kMostKept) {
      checked_.clear();
      kept_ = 0;
    }
    // The first of a kind have the fewest stones, and so cover the most.
    std::vector<Checked>& alike = checked_[key(step)];
    if (alike.size() == kMostAlike) alike.erase(alike.begin() + kMostAlike / 2);
    alike.push_back({step, plies, {}, margins});
    for (const int each : played_) {
      if (each != kNone) alike.back().stones[game_.at(each)].push_back(each);
    }
    for (std::vector<int>& stones : alike.back().stones) std::ranges::sort(stones);
  }

  // Only sorts the checked positions: covers() compares their stones.
  [[nodiscard]] std::uint64_t key(int step) const { return winner_hash_ + step; }
  static std::uint64_t hash(int each) {
    const std::uint64_t spread = (each + 1) * 0x9E3779B97F4A7C15;
    return spread * (spread >> 29);
  }

  // Margins of its own for the position at hand, which those after it do not overwrite.
  Margins& scratch() {
    while (scratch_.size() < played_.size() + 2) scratch_.emplace_back(game_.spots().size());
    return scratch_[played_.size() + 1];
  }

  // Adds the spots that play has reached since. Until then, nothing set them apart from the rest.
  void extend(Margins& margins) const {
    const std::size_t known = margins.size();
    margins.resize(game_.spots().size());
    for (std::size_t spot = known; spot < margins.size(); ++spot) {
      margins[spot] = game_.spots()[spot].size() == 1 ? kAny : margins[Game::kUntouched];
    }
  }

  void play(int move, Stone stone) {
    if (claim_.square != 0) require_near(game_.offset_of(move));
    game_.place(move, stone);
    played_.push_back(move);
    if (stone == winner_) winner_hash_ += hash(move);
    if (scratch_[0].size() == game_.spots().size()) return;
    for (Margins& margins : scratch_) extend(margins);
  }
  void take_back() {
    if (game_.at(played_.back()) == winner_) winner_hash_ -= hash(played_.back());
    game_.lift(played_.back());
    played_.pop_back();
  }

  void require_near(Offset stone) {
    if (distance(stone) > kMostReach) refuse_here("the play goes too far away");
    if (frame_.islands && distance(stone) > claim_.home &&
        distance(stone, frame_.reply) > claim_.away) {
      refuse_here("the play leaves the two islands");  // lemma 6
    }
  }
  [[noreturn]] void refuse_here(const char* fault) {
    fail(fault);
    refuse(claim_, failure_);
  }
  int fail(const char* fault) {
    failure_ = opening_;
    for (const int move : played_) failure_ += move == kNone ? " pass" : game_.name(move);
    failure_ += std::string(": ") + fault;
    return kFails;
  }

  const std::vector<Step>& steps_;
  const Claim& claim_;
  Game& game_;
  Frame frame_;
  std::string opening_;
  const std::atomic<bool>& stop_;
  Stone winner_;
  Stone loser_;
  std::vector<int> played_;  // kNone for a pass
  std::deque<Margins> scratch_;
  std::vector<std::uint8_t> in_zone_ = std::vector<std::uint8_t>(game_.area());
  std::unordered_map<std::uint64_t, std::vector<Checked>> checked_;
  std::size_t kept_ = 0;  // bytes
  std::uint64_t winner_hash_ = 0;
  std::uint64_t positions_ = 0;
  std::string failure_;
};

// Plays the move that a claim's cases reply to, if it is the winner's turn. Returns its name.
std::string play_first_move(const Certificate& certificate, const Claim& claim, Game& game) {
  if (claim.turn != claim.winner) return "";
  const int move = game.point_at(certificate.steps[claim.step].move);
  if (!game.is_legal(move, claim.winner)) refuse(claim, ": the winner is given no legal move");
  if (game.winning_point(claim.winner) != kNone) refuse(claim, ": a five is overlooked");
  game.place(move, claim.winner);
  return game.name(move);
}

// The whole board as the steps see it.
std::vector<Stone> view(const Game& game, Frame frame) {
  std::vector<Stone> stones;
  for (int y = -kMostSide; y <= kMostSide; ++y) {
    for (int x = -kMostSide; x <= kMostSide; ++x) {
      stones.push_back(game.at(game.point_at(frame.place({x, y}))));
    }
  }
  return stones;
}

// The cases that must be checked, for a claim on a board.
std::vector<int> distinct_cases(const Certificate& certificate, const Claim& claim, Game& game) {
  const Stone loser = other(claim.winner);
  const std::string line = play_first_move(certificate, claim, game);
  if (game.winning_point(loser) != kNone) refuse(claim, line + ": the loser wins");
  std::set<std::pair<int, std::vector<Stone>>> seen;
  std::vector<int> distinct;
  for (int reply = 0; reply < game.area(); ++reply) {
    if (!game.is_legal(reply, loser)) continue;
    const auto found = std::ranges::find(claim.cases, reply, &Case::reply);
    if (found == claim.cases.end()) refuse(claim, line + game.name(reply) + ": no case");
    // Lemma 4: cases that look the same to the same step are one case.
    game.place(reply, loser);
    if (seen.emplace(found->step, view(game, {.symmetry = found->symmetry})).second) {
      distinct.push_back(static_cast<int>(found - claim.cases.begin()));
    }
    game.lift(reply);
  }
  if (seen.empty()) refuse(claim, line + ": the game is drawn");
  return distinct;
}

// What lemmas 4 to 6 ask of a claim on the plane, beyond the checks of its parts.
void require_plane(const Certificate& certificate, const Claim& claim, Game& board) {
  const auto require = [&](bool holds, const char* fault) {
    if (!holds) refuse(claim, std::string(": ") + fault);
  };
  require(claim.rule == Rule::kFreestyle && claim.cases.empty() &&
              std::ranges::count(claim.board, kOffBoard) == 0,
          "the plane has only freestyle, and no blocked points or cases of a board");
  require(board.point_at({-claim.square, -claim.square}) != kNone &&
              board.point_at({claim.square, claim.square}) != kNone,
          "the square does not fit on the board");
  if (claim.plane_cases.empty()) return;
  play_first_move(certificate, claim, board);
  require(board.at(claim.origin) == claim.winner && claim.imagined.empty() &&
              std::ranges::count(claim.board, kEmpty) ==
                  board.area() - (claim.turn == claim.winner ? 0 : 1),
          "its cases must reply to a lone stone on the origin");
  const Offset reply = claim.plane_cases.back().reply;
  require(reply.y == 0, "some replies have no case");
  require(claim.square <= claim.home && claim.home + claim.away + claim.connect <= reply.x,
          "the two islands can meet");
}

Finding check_on_board(const Certificate& certificate, const Claim& claim, int index,
                       const std::atomic<bool>& stop) {
  Game game = Game::board(claim);
  if (index == kNone) {
    return Checker(certificate, claim, game, {}, "", stop)
        .check(claim.turn, claim.step, claim.plies);
  }
  const auto [reply, symmetry, step] = claim.cases[index];
  const std::string line = play_first_move(certificate, claim, game) + game.name(reply);
  game.place(reply, other(claim.winner));
  const int made = claim.turn == claim.winner ? 2 : 1;
  const Finding found = Checker(certificate, claim, game, {.symmetry = symmetry}, line, stop)
                            .check(claim.winner, step, claim.plies - made);
  return {.plies = made + found.plies, .positions = found.positions};
}

// Lemma 5: the plane has the board's stones, less the winner's spare ones, plus its imagined ones.
Finding check_on_plane(const Certificate& certificate, const Claim& claim,
                       const std::atomic<bool>& stop) {
  const Game board = Game::board(claim);
  Game plane = Game::plane(claim);
  const auto put = [&](Offset offset, Stone stone) {
    const int point = plane.point_at(offset);
    if (plane.at(point) != kEmpty) refuse(claim, ": two stones share a point");
    plane.place(point, stone);
  };
  std::vector<Stone> stones = claim.board;
  for (const Offset offset : claim.imagined) {
    const int point = board.point_at(offset);
    if (point == kNone) {
      put(offset, claim.winner);
    } else if (std::exchange(stones[point], kEmpty) != claim.winner) {
      refuse(claim, ": a spare stone is not the winner's");
    }
  }
  for (int point = 0; point < board.area(); ++point) {
    if (stones[point] != kEmpty) put(board.offset_of(point), stones[point]);
  }
  return Checker(certificate, claim, plane, {}, "", stop)
      .check(claim.turn, claim.step, claim.plies);
}

Finding check_plane_case(const Certificate& certificate, const Claim& claim, const PlaneCase& each,
                         const std::atomic<bool>& stop) {
  Game plane = Game::plane(claim);
  const int first = plane.point_at({});
  const int reply = plane.point_at(each.reply);
  plane.place(first, claim.winner);
  plane.place(reply, other(claim.winner));
  const Frame frame{.reply = each.reply, .islands = &each == &claim.plane_cases.back()};
  const int made = claim.turn == claim.winner ? 2 : 1;
  const Finding found =
      Checker(certificate, claim, plane, frame, plane.name(first) + plane.name(reply), stop)
          .check(claim.winner, each.step, claim.plies - made);
  return {.plies = made + found.plies, .positions = found.positions};
}

}  // namespace

std::vector<Part> parts_of(const Certificate& certificate) {
  std::vector<Part> parts;
  for (int number = 0; number < std::ssize(certificate.claims); ++number) {
    const Claim& claim = certificate.claims[number];
    Game game = Game::board(claim);
    for (int point = 0; point < game.area(); ++point) {
      const Stone stone = game.at(point);
      if ((stone == kBlack || stone == kWhite) && game.wins(point, stone)) {
        refuse(claim, ": the game is already over");
      }
    }
    if (claim.square != 0) require_plane(certificate, claim, game);
    if (!claim.plane_cases.empty()) {
      for (int i = 0; i < std::ssize(claim.plane_cases); ++i) parts.push_back({number, i});
    } else if (!claim.cases.empty()) {
      for (const int i : distinct_cases(certificate, claim, game)) parts.push_back({number, i});
    } else {
      parts.push_back({number, kNone});
    }
  }
  return parts;
}

Finding check(const Certificate& certificate, Part part, const std::atomic<bool>& stop) {
  const Claim& claim = certificate.claims[part.claim];
  if (claim.square == 0) return check_on_board(certificate, claim, part.index, stop);
  if (part.index == kNone) return check_on_plane(certificate, claim, stop);
  return check_plane_case(certificate, claim, claim.plane_cases[part.index], stop);
}

}  // namespace verify
