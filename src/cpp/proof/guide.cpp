#include "proof/guide.hpp"

#include <bit>
#include <climits>
#include <span>
#include <stdexcept>
#include <unordered_map>

#include "board/tactics.hpp"
#include "proof/certify.hpp"
#include "proof/defence.hpp"
#include "proof/library.hpp"

namespace pyengine {
namespace {

constexpr int kShortWinPlies = 5;
// For stones that have no order: about 20 ms. Long games of the shipped proof take up to 6.
constexpr int kLeastEffortUnordered = 150'000;

// The symmetry that does `inner`, and then `outer`.
int composed(int outer, int inner) {
  int both = 0;
  while (Offset{1, 2}.turned(both) != Offset{1, 2}.turned(inner).turned(outer)) ++both;
  return both;
}

// A step's point, along the board's own axes.
Offset placed(const Place& place, Offset offset) {
  const Offset turned = offset.turned(place.symmetry);
  if (!offset.from_reply) return turned;
  return {place.first_reply.x + turned.x, place.first_reply.y + turned.y};
}

Cell centre_of(const Variant& variant) {
  return variant.cell(variant.width() / 2, variant.height() / 2);
}

// Does the claim hold on this kind of board, with its first move on this cell?
bool fits_around(const Claim& claim, const Board& board, Cell origin) {
  const Variant& variant = board.variant();
  const int square = claim.plane.square;
  return !claim.plane.cases.empty() && variant.rule() == Rule::kFreestyle &&
         variant.connect() == claim.board.variant().connect() &&
         board.lines().blocked_cells() == 0 &&
         Offset{-square, -square}.from(origin, variant) != kNoCell &&
         Offset{square, square}.from(origin, variant) != kNoCell;
}

bool is_same_position(const Board& one, const Board& other) {
  bool same = one.variant() == other.variant() && one.turn() == other.turn();
  one.variant().for_each_cell(
      [&](Cell cell) { same = same && one.lines().at(cell) == other.lines().at(cell); });
  return same;
}

// One of a board's own symmetries, about its centre.
Cell mirrored(const Variant& variant, Cell cell, int symmetry) {
  const int right = variant.width() - 1;
  const int bottom = variant.height() - 1;
  const Offset doubled =
      Offset{2 * variant.x(cell) - right, 2 * variant.y(cell) - bottom}.turned(symmetry);
  return variant.cell((doubled.x + right) / 2, (doubled.y + bottom) / 2);
}

// `start` under a symmetry, if `board` has all its stones and the same blocked points.
std::optional<Board> image_within(const Board& start, int symmetry, const Board& board) {
  const Variant& variant = board.variant();
  std::array<std::vector<int>, kWall + 1> points;
  bool within = start.lines().blocked_cells() == board.lines().blocked_cells();
  variant.for_each_cell([&](Cell cell) {
    if (start.lines().is_empty(cell)) return;
    const Cell image = mirrored(variant, cell, symmetry);
    within = within && board.lines().at(image) == start.lines().at(cell);
    points[start.lines().at(cell)].push_back(variant.index(image));
  });
  if (!within) return {};
  return Board(variant, points[1 + kBlack], points[1 + kWhite], start.turn(), points[kWall]);
}

}  // namespace

Guide::Guide(const Board& board, std::vector<std::int32_t> steps, int first)
    : written_(std::move(steps)) {
  require_fit(first >= 0 && first + 2 < std::ssize(written_));
  claims_.push_back({.board = board,
                     .winner = written_[first] >= 0 ? board.turn() : !board.turn(),
                     .plies = written_[first + 1],
                     .step = first});
}

Certificate::Entry Guide::entry(Link step, bool with_answers) const {
  if (certificate_) return certificate_->entry(step, with_answers);
  const auto number = [&](Link at) {
    require_fit(at >= 0 && at < std::ssize(written_));
    return written_[at];
  };
  const int width = claims_[0].board.variant().width();
  const auto point = [&](Link at) { return Offset{number(at) % width, number(at) / width}; };
  Certificate::Entry found{.move = point(step), .plies = number(step + 1), .answers = {}};
  for (Link i = 0; with_answers && i < number(step + 2); ++i) {
    found.answers.emplace_back(point(step + 3 + 2 * i), number(step + 4 + 2 * i));
  }
  return found;
}

void Guide::set_up(const Board& board) {
  if (board.state() != State::kPlaying) throw std::invalid_argument("its game is over");
  if (!position_) position_ = std::make_unique<Position>();
  position_->reset(board, Crop{});
}

void Guide::make(Cell cell) {
  if (position_->ply() == kMaxPly) throw std::invalid_argument("its game is too long to follow");
  position_->make(cell);
  position_->scan();
}

Place Guide::start(int claim) {
  set_up(claims_.at(claim).board);
  return begin(claim, claims_[claim].origin, 0);
}

std::optional<Place> Guide::start(const Board& board) {
  const Cell centre = centre_of(board.variant());
  const bool is_empty = board.empty_cells() == board.variant().area();
  for (int claim = 0; claim < std::ssize(claims_); ++claim) {
    const Claim& about = claims_[claim];
    if (is_same_position(about.board, board)) return start(claim);
    if (is_empty && board.turn() == about.winner && about.board.turn() == about.winner &&
        fits_around(about, board, centre)) {
      set_up(board);
      return begin(claim, centre, 0);
    }
  }
  return {};
}

Place Guide::begin(int claim, Cell origin, int symmetry) const {
  const Claim& about = claims_[claim];
  const bool has_cases = !about.cases.empty() || !about.plane.cases.empty();
  Place place{.claim = claim,
              .step = has_cases ? kCases : about.step,
              .origin = origin,
              .symmetry = symmetry,
              .plies = about.plies};
  for (const Offset stone : about.plane.imagined) place.imagined.push_back(stone.turned(symmetry));
  if (position_->turn() != about.winner) return place;
  if (const Forced five = judge(*position_); five.plies == 1) {
    place.plies = 1;
    return with_move(place, Offset::between(origin, five.move, position_->variant()));
  }
  return with_move(place, placed(place, entry(about.step, false).move));
}

// Lemma 5: a move that the board lacks, or that a spare stone has made, gives a spare stone.
Place Guide::with_move(Place place, Offset move) const {
  place.meant = move;
  place.move = move.from(place.origin, position_->variant());
  if (is_on_plane(place) && place.plies > 1 &&
      (place.move == kNoCell || std::ranges::count(place.imagined, move) != 0)) {
    place.move = spare_move(place);
  }
  require_fit(place.move != kNoCell && position_->empty().contains(place.move) &&
              !position_->is_forbidden(place.move) && place.plies >= 1);
  return place;
}

// Of the empty cells nearest to the origin, the one nearest to the move that was meant. Ties go by
// the steps' own axes, so that a game is played alike in every mirror image.
Cell Guide::spare_move(const Place& place) const {
  std::pair best{INT_MAX, kNoCell};
  for (int ring = 1; ring < kMaxSide && best.second == kNoCell; ++ring) {
    for (int y = -ring; y <= ring; ++y) {
      for (int x = -ring; x <= ring; ++x) {
        const Offset at = placed(place, {x, y});
        const Cell cell = at.from(place.origin, position_->variant());
        if (cell == kNoCell || !position_->empty().contains(cell)) continue;
        const int dx = at.x - place.meant.x;
        const int dy = at.y - place.meant.y;
        if (dx * dx + dy * dy < best.first) best = {dx * dx + dy * dy, cell};
      }
    }
  }
  return best.second;
}

Place Guide::settled(Place place) const {
  if (place.move == kNoCell) return place;
  const Offset made = Offset::between(place.origin, place.move, position_->variant());
  if (made != place.meant) {
    if (std::erase(place.imagined, place.meant) == 0) place.imagined.push_back(place.meant);
    place.imagined.push_back(made);
  }
  place.move = kNoCell;
  --place.plies;
  return place;
}

// The listed replies that are on the board, and then, with no reply, the step for all others.
// The cases of the plane are left to answer().
std::vector<Case> Guide::table_of(const Place& place) const {
  const Variant& variant = position_->variant();
  std::vector<Case> table;
  if (place.step == kNoLink) return table;
  if (place.step == kCases) {
    const Claim& claim = claims_[place.claim];
    for (const Case& each : claim.cases) {
      const Offset reply = Offset::between(claim.origin, each.reply, variant);
      table.push_back({placed(place, reply).from(place.origin, variant),
                       composed(place.symmetry, each.symmetry), each.step});
    }
    return table;
  }
  const Certificate::Entry listed = entry(place.step, true);
  table.reserve(listed.answers.size() + 1);
  for (const auto& [offset, step] : listed.answers) {
    const Cell reply = placed(place, offset).from(place.origin, variant);
    if (reply != kNoCell) table.push_back({reply, place.symmetry, step});
  }
  if (listed.otherwise != kNoLink) table.push_back({kNoCell, place.symmetry, listed.otherwise});
  return table;
}

// The loser's winning point, for rule 2. On the plane it may be off the board, or under a spare
// stone.
std::optional<Offset> Guide::threat_of(const Place& place, Cell reply) const {
  const Variant& variant = position_->variant();
  const Color loser = !position_->turn();
  if (!is_on_plane(place)) {
    const Cell five = variant.is_caro() ? kNoCell : position_->threats().first(loser, kWin);
    if (five == kNoCell) return {};
    return Offset::between(place.origin, five, variant);
  }
  const int connect = variant.connect();
  const Offset from = Offset::between(place.origin, reply, variant);
  for (int direction = 0; direction < kDirections; ++direction) {
    const Window window = position_->lines().window(reply, direction);
    const Window own = (window >> loser) & ~(window >> !loser) & kEachCell;
    for (int first = 1 - connect; first <= 0; ++first) {
      const Window line = (kEachCell >> (64 - 2 * connect)) << 2 * (kWindowCentre + first);
      if (std::popcount(line & own) != connect - 1) continue;
      const int gap = std::countr_zero(line & ~own) / 2 - kWindowCentre;
      const Offset five{from.x + gap * Variant::kStepX[direction],
                        from.y + gap * Variant::kStepY[direction]};
      const bool on_board = content(window, gap) == 1U + !loser;
      if (on_board == (std::ranges::count(place.imagined, five) != 0)) return five;
    }
  }
  return {};
}

Place Guide::answer(Place place, const std::vector<Case>& table, Cell reply) const {
  const Variant& variant = position_->variant();
  const auto at = [&](Cell cell) { return Offset::between(place.origin, cell, variant); };
  --place.plies;
  if (const Cell five = position_->threats().first(position_->turn(), kWin); five != kNoCell) {
    place.plies = 1;  // rule 1
    return with_move(place, at(five));
  }

  Case next;
  const auto found = std::ranges::find_if(
      table, [&](const Case& each) { return each.reply == reply || each.reply == kNoCell; });
  if (found != table.end()) next = *found;
  if (const Plane& plane = claims_[place.claim].plane;
      place.step == kCases && !plane.cases.empty()) {
    place.first_reply = at(reply);
    for (int i = 0; next.step == kNoLink; ++i) {  // lemma 4
      next.symmetry = i ^ place.symmetry;
      const Offset seen = place.first_reply.turned(inverse_symmetry(next.symmetry));
      if (seen.x > 0 && 0 <= seen.y && seen.y <= seen.x) next.step = plane.case_for(seen);
      require_fit(i < 7 || next.step != kNoLink);
    }
  }

  const std::optional<Offset> threat = threat_of(place, reply);
  if (next.step != kNoLink) {
    const Certificate::Entry step = entry(next.step, false);
    const int symmetry = std::exchange(place.symmetry, next.symmetry);
    const Offset move = placed(place, step.move);
    if (!threat || *threat == move) {  // rule 3
      place.step = next.step;
      place.plies = std::min(place.plies, step.plies);
      return with_move(place, move);
    }
    place.symmetry = symmetry;
  }
  if (certificate_ && threat) return with_move(place, *threat);  // rule 2
  const Forced quick = unsaid_win(*position_);
  require_fit(!certificate_ && quick.plies > 0);
  place.step = kNoLink;
  place.plies = quick.plies;
  return with_move(place, at(quick.move));
}

Place Guide::after(const Place& place, const Board& board, Cell reply) {
  set_up(board);
  return answer(settled(place), table_of(place), reply);
}

std::vector<Cell> Guide::natural_replies() {
  if (judge(*position_).plies == 1) throw std::invalid_argument("it lets the loser win");
  MoveList legal;
  position_->add_moves(legal, Scope::kBoard);
  if (legal.empty()) throw std::invalid_argument("it ends in a draw");
  std::vector<Cell> replies(legal.begin(), legal.end());
  std::ranges::sort(replies, {}, defence_order(*position_));
  return replies;
}

int Guide::plies_after(const Place& place, const std::vector<Case>& table, Cell reply) {
  make(reply);
  const int plies = answer(place, table, reply).plies;
  position_->unmake();
  return plies;
}

std::vector<Cell> Guide::defences(const Place& place, const Board& board) {
  set_up(board);
  if (place.plies == 1) return {};
  if (place.move != kNoCell) make(place.move);
  const Place made = settled(place);
  const std::vector<Case> table = table_of(place);
  const Color loser = position_->turn();
  std::vector<Cell> found;
  std::vector<int> plies(kMaxCells);
  for (const Cell reply : natural_replies()) {
    const bool named = position_->threats().any(!loser, kWin) ||
                       position_->threats().at(reply, loser, kFour) ||
                       std::ranges::count(table, reply, &Case::reply) != 0;
    plies[reply] = plies_after(made, table, reply);
    if (plies[reply] > (named ? 1 : kShortWinPlies)) found.push_back(reply);
  }
  std::ranges::stable_sort(found, std::greater{}, [&](Cell reply) { return plies[reply]; });
  return found;
}

// A ProofWriter's plies are exact, so some reply lasts for all of them. A certificate's are only
// bounds, and it is not worth a look at the replies that it does not list.
Cell Guide::longest_defence(const Place& place, const std::vector<Case>& table) {
  const Cell natural = natural_defence(*position_);
  if (judge(*position_).plies == 1) throw std::invalid_argument("it lets the loser win");
  if (natural == kNoCell) throw std::invalid_argument("it ends in a draw");
  std::vector<Cell> replies;
  if (!certificate_) {
    replies = natural_replies();
  } else if (!position_->threats().any(!position_->turn(), kWin)) {
    for (const Case& each : table) {
      if (each.reply == kNoCell || !position_->empty().contains(each.reply)) continue;
      if (!position_->is_forbidden(each.reply)) replies.push_back(each.reply);
    }
    std::ranges::sort(replies, {}, defence_order(*position_));
  }
  std::pair longest{natural, 0};
  for (const Cell reply : replies) {
    const int plies = plies_after(place, table, reply);
    if (plies > longest.second) longest = {reply, plies};
    if (plies >= place.plies - 1) break;
  }
  return longest.first;
}

std::vector<Cell> Guide::line(const Place& place, const Board& board) {
  set_up(board);
  std::vector<Cell> moves;
  for (Place next = place;;) {
    if (next.move != kNoCell) {
      moves.push_back(next.move);
      if (position_->threats().at(next.move, position_->turn(), kWin)) return moves;
      make(next.move);
    }
    next = settled(next);
    const std::vector<Case> table = table_of(next);
    moves.push_back(longest_defence(next, table));
    make(moves.back());
    next = answer(next, table, moves.back());
  }
}

std::string Guide::extract(const Place& place, const Board& board) const {
  const Variant& variant = board.variant();
  if (!certificate_) {
    if (place.step != kNoLink && place.plies > 1) {
      return certify(board, written_, static_cast<int>(place.step));
    }
    return certify(board, {variant.index(place.move), place.plies, 0}, 0);
  }
  const Claim& whole = claims_[place.claim];
  Claim claim{.board = board, .winner = whole.winner, .origin = place.origin, .plies = place.plies};
  Library library;
  Step table = kNoStep;
  if (place.plies > 1 && place.step == kCases) {
    const Claim copy = library.take(*certificate_, whole);
    claim.plane = copy.plane;
    for (const Case& each : copy.cases) {
      const Offset reply = placed(place, Offset::between(whole.origin, each.reply, variant));
      claim.cases.push_back(
          {reply.from(place.origin, variant), composed(place.symmetry, each.symmetry), each.step});
    }
    std::ranges::sort(claim.cases, {}, &Case::reply);
  } else if (place.plies > 1) {
    claim.plane = {.square = whole.plane.square, .imagined = place.imagined};
    table = library.take(*certificate_, place.step, [&](Offset at) { return placed(place, at); });
  }
  claim.step =
      library.with_move(table, place.move == kNoCell ? Offset{} : place.meant, place.plies);
  return library.write({claim});
}

// A search for an order in which a game's stones follow a claim.
struct Guide::OrderSearch {
  const Board& board;
  std::array<std::vector<Cell>, 2> stones{};  // those that were set up, and then the moves
  std::size_t loose = 0;                // so many of each side's first stones may come in any order
  int moves_left = 0;                   // for trying such orders
  std::unordered_map<Key, int> seen{};  // the fewest plies with which each place was reached
  std::optional<Place> best{};

  // The stones that the side to move may play next, and perhaps some that it has played.
  [[nodiscard]] std::span<const Cell> choices(const Position& position) const {
    const std::span<const Cell> own = stones[position.turn()];
    const auto left =
        static_cast<std::size_t>(position.empty_cells() - board.empty_cells() + 1) / 2;
    if (left > own.size()) return {};
    if (own.size() - left < loose) return own.first(std::min(loose, own.size()));
    return own.last(left).first(1);
  }
  [[nodiscard]] bool is_reached(const Position& position) const {
    return position.empty_cells() <= board.empty_cells();
  }
  void offer(const Place& place, const Position& position) {
    const bool better = !best || place.plies < best->plies;
    if (better && position.turn() == board.turn()) best = place;
  }
};

// The game's own order comes first, and costs next to nothing. A game that entered the proof by a
// transposition is found by the same few loose stones at every later move. Of several orders it
// takes the one that wins soonest, so what the last move announced still holds.
std::optional<Guide::Advice> Guide::look_up(const Board& board, int effort) {
  const Variant& variant = board.variant();
  OrderSearch state{.board = board, .moves_left = effort};
  for (const Color color : {kBlack, kWhite}) {
    for (const int stone : board.lines().stones(color)) {
      const Cell cell = variant.cell_at(stone);
      if (std::ranges::count(board.moves(), cell) == 0) state.stones[color].push_back(cell);
    }
    state.loose = std::max(state.loose, state.stones[color].size());
  }
  if (state.loose != 0) state.moves_left = std::max(effort, kLeastEffortUnordered);
  for (const Cell move : board.moves()) {
    state.stones[board.lines().holds(move, kBlack) ? kBlack : kWhite].push_back(move);
  }
  const std::size_t most = std::max(state.stones[kBlack].size(), state.stones[kWhite].size());
  for (;; state.loose += std::max<std::size_t>(2, state.loose / 2)) {
    for (int claim = 0; claim < std::ssize(claims_); ++claim) {
      state.seen.clear();
      find_order_in_claim(claim, board, state);
    }
    if (state.best) return Advice{*state.best, line(*state.best, board)};
    if (state.moves_left < 0 || state.loose >= most) return {};
  }
}

void Guide::find_order_in_claim(int claim, const Board& board, OrderSearch& state) {
  const Claim& about = claims_[claim];
  const Variant& variant = board.variant();
  const bool is_empty = about.board.empty_cells() == about.board.variant().area();
  if (is_empty && variant.area() - board.empty_cells() >= std::min(about.plies, kMaxPly)) return;
  Board empty(variant);
  empty.set_up({}, {}, about.board.turn());

  if (is_empty && !about.plane.cases.empty()) {  // its first move may be wherever the square fits
    std::vector<Cell> origins = state.stones[about.winner];
    origins.resize(std::max<std::size_t>(1, std::min(state.loose, origins.size())),
                   centre_of(variant));
    std::erase_if(origins, [&](Cell origin) { return !fits_around(about, board, origin); });
    std::ranges::stable_sort(origins, {}, [&](Cell origin) {
      return Offset::between(centre_of(variant), origin, variant).distance();
    });
    if (!origins.empty()) set_up(empty);
    for (const Cell origin : origins) {
      // Two symmetries bring a reply on an axis or a diagonal to its case: answer() tries them
      // upwards from 0, or downwards from 7.
      for (const int symmetry : {0, 7}) find_order(begin(claim, origin, symmetry), state);
    }
    return;
  }
  if (about.board.variant() != variant) return;
  if (about.board.empty_cells() - board.empty_cells() >= std::min(about.plies, kMaxPly)) return;
  for (int symmetry = 0; symmetry < (variant.width() == variant.height() ? 8 : 4); ++symmetry) {
    const std::optional<Board> image = image_within(about.board, symmetry, board);
    if (!image) continue;
    set_up(*image);
    find_order(begin(claim, mirrored(variant, about.origin, symmetry), symmetry), state);
  }
}

// position_ is the one before the place's move.
void Guide::find_order(const Place& place, OrderSearch& state) {
  if (state.is_reached(*position_)) return state.offer(place, *position_);
  // Most wrong orders end here: they would have won before so many stones were played.
  if (place.plies <= position_->empty_cells() - state.board.empty_cells()) return;
  const Color mover = position_->turn();
  if (place.move != kNoCell) {
    if (std::ranges::count(state.choices(*position_), place.move) == 0) return;
    make(place.move);
    find_order(settled(place), state);
    position_->unmake();
    return;
  }

  Key key = mix(position_->key() + 8 * static_cast<Key>(place.step) + place.symmetry);
  key = mix(key + (static_cast<Key>(place.origin) << 16) + pack_offset(place.first_reply));
  for (const Offset stone : place.imagined) key += mix(pack_offset(stone));
  int& fewest = state.seen.try_emplace(key, place.plies + 1).first->second;
  if (fewest <= place.plies) return;
  fewest = place.plies;

  // A four that is not blocked ends the game, so only the last stone can have left it.
  const bool must_block = position_->threats().any(!mover, kWin) &&
                          !position_->variant().is_caro() &&
                          position_->empty_cells() > state.board.empty_cells() + 1;
  const std::vector<Case> table = table_of(place);
  const std::span<const Cell> replies = state.choices(*position_);
  for (const Cell reply : replies) {
    if (!position_->empty().contains(reply) || position_->is_forbidden(reply)) continue;
    if (must_block && !position_->threats().at(reply, !mover, kWin)) continue;
    if (replies.size() > 1 && --state.moves_left < 0) break;
    make(reply);
    find_order(answer(place, table, reply), state);
    position_->unmake();
  }
}

}  // namespace pyengine
