#include "solver/prover.hpp"

#include <algorithm>

namespace pyengine {
namespace {

constexpr std::uint64_t kNodesPerQuestion = 256;
constexpr std::uint64_t kWorthRemembering = 12;  // nodes
constexpr std::size_t kSiblings = 5;             // steps from similar positions to try
constexpr std::uint64_t kRepairNodes = 400;      // for a threat search inside a repair
constexpr std::uint64_t kThreatNodes = 6'000;    // and for one before the engine is asked
constexpr std::uint64_t kPatience =
    15;  // nodes for a move's proof, for each node spent on choosing it

// A choice is taken back if the engine's score further down falls below a floor. The floor starts
// a little below the choice's own score, and rises with each choice after it, so that a line that
// only ever looks good is dropped. Each time that a position is thought over, its floor is lowered.
constexpr int kSafeScore = 1'000;
constexpr int kFall = 200;
constexpr int kRise = 150;
constexpr int kFallPerTry = 50;
constexpr int kMostTries = 24;
constexpr int kShortWin = 5;  // plies

Key key_of(Cell cell, Color color) { return mix(mix(2 * static_cast<Key>(cell + 1) + color)); }

}  // namespace

Prover::Prover(const Field& field, Color turn, Settings settings, HashTable& table,
               std::size_t bytes, std::function<bool()> may_go_on)
    : winner_(field.winner()),
      settings_(std::move(settings)),
      bytes_(bytes),
      may_go_on_(std::move(may_go_on)),
      field_(field),
      zones_(field),
      known_(zones_, bytes - bytes / 16),
      narrow_(bytes / 16),
      adviser_(settings_, table, [this](std::uint64_t nodes) {
        nodes_ += nodes;
        stopped_ = stopped_ || !may_go_on_();
        return !stopped_;
      }) {
  go_to(field, turn);
}

void Prover::go_to(const Field& field, Color turn) {
  field_ = field;
  zones_.reset(field_);
  Ply root{.turn = turn,
           .key = turn == kWhite ? kTurnKey : 0,
           .fives = {field_.all_fives(kBlack), field_.all_fives(kWhite)}};
  for (Cell cell = 0; cell < field_.size(); ++cell) {
    for (const Color color : {kBlack, kWhite}) {
      if (field_.holds(cell, color)) root.key ^= key_of(cell, color);
    }
  }
  plies_ = {root};
  seen_ = 0;
  const Viewport viewport(field_, field_.winners_corners());
  show(narrow_, viewport, viewport.board(field_, turn));
}

void Prover::make(Cell cell) {
  Ply next = now();
  const Color mover = std::exchange(next.turn, !next.turn);
  next.move = cell;
  next.key ^= kTurnKey;
  if (cell != kNoCell) {
    next.key ^= key_of(cell, mover);
    // A side that had a winning point would have played there, so these are all that it has.
    next.fives[mover] = field_.fives(cell, mover);
    next.fives[!mover].remove(cell);
    field_.flip(cell, mover);
    zones_.make(cell, mover);
  }
  plies_.push_back(next);
  ++nodes_;
}

void Prover::unmake() {
  const Cell cell = now().move;
  plies_.pop_back();
  if (cell != kNoCell) {
    field_.flip(cell, now().turn);
    zones_.unmake(cell, now().turn);
  }
  if (seen_ <= ply()) return;
  if (narrow_.position.move_to(seen_--) == kNoCell) {
    narrow_.position.unpass();
  } else {
    narrow_.position.unmake();
  }
}

// Most positions are only replayed, so the narrow view catches up when it is wanted. To it, a move
// outside the square is a pass.
Position& Prover::look() {
  Position& position = narrow_.position;
  while (seen_ < ply()) {
    const Cell cell = narrow_.viewport.inward(field_, plies_[++seen_].move);
    if (cell == kNoCell) {
      position.pass();
    } else {
      position.make(cell);
    }
    position.scan();
  }
  return position;
}

void Prover::show(Lookout& lookout, const Viewport& viewport, const Board& board) const {
  lookout.viewport = viewport;
  lookout.position.reset(board, settings_.crop());
  lookout.evaluator.reset(lookout.position, settings_);
}

// The square, and each line on which the loser could make a three.
Viewport Prover::wide_viewport() const {
  auto [low, high] = field_.winners_corners();
  if (!field_.is_plane()) return {field_, {low, high}};
  const int lowest = low.x - (field_.connect() - 1);
  for (const Cell cell : empty_cells_of(zones_.on_lines_with(std::max(1, field_.connect() - 3)))) {
    const Offset at = field_.offset_of(cell);
    low = {std::clamp(at.x, lowest, low.x), std::clamp(at.y, lowest, low.y)};
    high = {std::max(at.x, high.x), std::max(at.y, high.y)};
  }
  return {field_, {low, high}};
}

Cell Prover::find_threat(Lookout& lookout, std::uint64_t nodes) {
  const std::uint64_t before = lookout.position.nodes();
  const Cell move = lookout.threats.find(nodes);
  nodes_ += lookout.position.nodes() - before;
  return lookout.viewport.outward(field_, move);
}

Cell Prover::find_threat_in_wide_view(std::uint64_t nodes) {
  const Viewport viewport = wide_viewport();
  if (viewport == narrow_.viewport) return kNoCell;
  const Board board = viewport.board(field_, winner_);
  if (board.state() != State::kPlaying) return kNoCell;
  if (!wide_) wide_ = std::make_unique<Lookout>(bytes_ / 16);
  show(*wide_, viewport, board);
  return find_threat(*wide_, nodes);
}

// The wide view shows wins that leave the square, and the narrow one hides threats, so they take
// turns.
Advice Prover::ask(const Choice& choice, int floor, Cell favourite) {
  Viewport viewport = choice.tries % 2 == 1 ? wide_viewport() : narrow_.viewport;
  if (viewport.board(field_, winner_).state() != State::kPlaying) viewport = narrow_.viewport;
  std::vector<Cell> refused = choice.refused;
  for (Cell& cell : refused) cell = viewport.inward(field_, cell);
  Advice advice = adviser_.advise(viewport.board(field_, winner_), choice.advice, floor,
                                  viewport.inward(field_, favourite), refused);
  advice.move = viewport.outward(field_, advice.move);
  return advice;
}

void Prover::account_for(Cell move, Zone& zone) const {
  zone.use(move);
  zones_.forbid_new_fours(zone);
}

void Prover::remember(Win win, const Zone& zone, std::uint64_t nodes) {
  if (nodes >= kWorthRemembering) known_.add(win, zone);
}

std::vector<Cell> Prover::empty_cells_of(const FieldSet& cells) const {
  std::vector<Cell> list;
  for (int word = 0; word < zones_.cell_words(); ++word) {
    for_each_bit(cells[word], 64 * word, [&](Cell cell) {
      if (field_.is_empty(cell)) list.push_back(cell);
    });
  }
  return list;
}

// A zone that is not finite holds every line, and so fails this too.
bool Prover::are_fenced(const std::vector<Cell>& cells) const {
  return std::ranges::all_of(cells, [&](Cell cell) { return field_.is_fenced(cell); });
}

std::optional<Win> Prover::prove(std::uint64_t nodes, Step hint) {
  deadline_ = this->nodes() + nodes;
  floor_ = 0;
  stopped_ = false;
  Zone zone;
  if (now().turn != winner_) return defend(kNoCell, hint, Means::kEngine, zone);
  if (const Cell five = now().fives[winner_].first; five != kNoCell) {
    return Win{.step = strategies_.add(five, 1, kNoStep, {}), .plies = 1};
  }
  return attack(hint, Means::kEngine, zone);
}

bool Prover::should_give_up() {
  if (nodes() >= next_look_) {
    next_look_ = nodes() + kNodesPerQuestion;
    stopped_ = stopped_ || !may_go_on_();
    if (strategies_.bytes() > bytes_) throw std::bad_alloc();
  }
  return stopped_ || nodes() >= deadline_ || ply() + 3 >= kMaxPly;
}

// The winner has no five to make.
std::optional<Win> Prover::attack(Step hint, Means means, Zone& zone) {
  const auto [block, second] = now().fives[!winner_];
  if (second != kNoCell || should_give_up()) return {};
  std::optional<Win> win = replay(block != kNoCell ? block : strategies_.move(hint), hint, zone);
  if (win) return win;
  const Forced quick = block != kNoCell ? Forced{} : judge(look());
  if (quick.plies != 3) win = reuse(hint, block, zone);
  if (win) return win;
  const std::uint64_t before = nodes();
  if (block != kNoCell) {
    win = play(block, hint, means, zone);
  } else {
    if (quick.plies > 0) {
      win = play(narrow_.viewport.outward(field_, quick.move), kNoStep, Means::kThreats, zone);
    }
    if (!win) win = search(hint, means, zone);
  }
  if (win) remember(*win, zone, nodes() - before);
  return win;
}

// A win that needs no new step, or only one.
std::optional<Win> Prover::reuse(Step hint, Cell block, Zone& zone) {
  std::optional<Win> win = known_.find(kNoStep, zone);
  if (win) return win;
  for (const Step step : known_.similar(kSiblings)) {
    const Cell move = strategies_.move(step);
    if (!win && step != hint && (block == kNoCell || move == block)) win = replay(move, step, zone);
  }
  return win;
}

std::optional<Win> Prover::search(Step hint, Means means, Zone& zone) {
  // Where the engine has been asked, the cheaper ways have failed before.
  if (means == Means::kEngine && choices_.contains(now().key)) return by_engine(hint, zone);

  // A short win that has been blocked is not worth repairing.
  Cell move = strategies_.move(hint);
  if (strategies_.plies(hint) > kShortWin) {
    if (const std::optional<Win> win = play(move, hint, Means::kThreats, zone)) return win;
  }
  if (should_give_up()) return {};
  const std::uint64_t nodes = means == Means::kEngine ? kThreatNodes : kRepairNodes;
  look();
  move = find_threat(narrow_, nodes);
  if (const std::optional<Win> win = play(move, kNoStep, Means::kThreats, zone)) return win;
  // With no win in the square even while the loser has no lines outside it, there is none.
  if (const Cell other = move == kNoCell ? move : find_threat_in_wide_view(nodes); other != move) {
    if (const std::optional<Win> win = play(other, kNoStep, Means::kThreats, zone)) return win;
  }
  return means == Means::kEngine ? by_engine(hint, zone) : std::nullopt;
}

std::optional<Win> Prover::by_engine(Step hint, Zone& zone) {
  if (look().empty_cells() == 0 || should_give_up()) return {};
  Choice& choice = choices_[now().key];
  std::optional<Win> win = replay(strategies_.move(choice.proved), choice.proved, zone);
  const std::uint64_t deadline = deadline_;
  const int floor = floor_;
  Advice& advice = choice.advice;
  while (!win && !should_give_up() && choice.tries < kMostTries) {
    if (advice.move == kNoCell) {
      ++choice.tries;
      advice = ask(choice, floor, strategies_.move(hint));
    }
    if (is_loss(advice.score)) return {};
    if (stopped_ || (advice.score < floor && ply() > 0)) {
      advice.move = kNoCell;  // to think harder, should the move that led here be chosen again
      return {};
    }
    deadline_ = std::min(deadline, nodes() + kPatience * advice.effort);
    floor_ = std::max(floor + kRise, std::min(advice.score, kSafeScore) - kFall) -
             kFallPerTry * (choice.tries - 1);
    const bool same = advice.move == strategies_.move(hint);
    win = play(advice.move, same ? hint : kNoStep, Means::kEngine, zone);
    const bool out_of_nodes = should_give_up();
    deadline_ = deadline;
    floor_ = floor;
    if (win || should_give_up()) break;
    if (field_.is_plane() && !out_of_nodes &&
        (is_win(advice.score) || advice.move == choice.failed)) {
      choice.refused.push_back(advice.move);
      advice.effort /= 2;  // thinking longer would not help
    }
    choice.failed = std::exchange(advice.move, kNoCell);
  }
  if (win) choice.proved = win->step;
  return win;
}

// Only the table of `hint` is used, not its move. Fails if `move` is not open.
std::optional<Win> Prover::play(Cell move, Step hint, Means means, Zone& zone) {
  if (!field_.is_open(move)) return {};
  make(move);
  const std::optional<Win> win = defend(move, hint, means, zone);
  unmake();
  if (win) account_for(move, zone);
  return win;
}

// The loser is to move, after the winner's `move`.
std::optional<Win> Prover::defend(Cell move, Step hint, Means means, Zone& zone) {
  if (now().fives[!winner_].first != kNoCell) return {};
  if (now().fives[winner_].first != kNoCell) return block_four(move, hint, means, zone);
  const std::vector<Cell> fours = empty_cells_of(zones_.on_lines_with(field_.connect() - 2));
  const auto is_double = [&](Cell four) { return field_.fives(four, !winner_).second != kNoCell; };
  if (!are_fenced(fours) || std::ranges::any_of(fours, is_double)) return {};
  const Step usual = strategies_.otherwise(hint);
  // Without the engine, a slow move is tried only where one has served before.
  if (means == Means::kThreats && strategies_.plies(usual) < kShortWin && !is_threatened())
    return {};

  make(kNoCell);
  const std::optional<Win> pass = attack(usual, means, zone);
  unmake();
  if (!pass) return {};
  std::vector<Cell> replies = empty_cells_of(zones_.relevant(zone));
  if (!are_fenced(replies)) return {};
  std::erase_if(replies, [&](Cell cell) { return std::ranges::binary_search(fours, cell); });
  put_strongest_first(replies);
  zones_.spend_one(zone);

  Table table{.otherwise = pass->step, .answers = {}, .plies = pass->plies};
  for (const Cell reply : replies) {
    const Step listed = strategies_.listed(hint, reply);
    if (!add_answer(reply, listed != kNoStep ? listed : pass->step, means, table, zone)) return {};
  }
  const Step step = answer_fours(move, draft(move, hint, table), fours, means, table, zone);
  if (step == kNoStep) return {};
  const int plies = table.plies + (move == kNoCell ? 1 : 2);
  return Win{.step = strategies_.with_move(step, move, plies), .plies = plies};
}

// The winner has a four, so any reply but the block loses at once.
std::optional<Win> Prover::block_four(Cell move, Step hint, Means means, Zone& zone) {
  const auto [five, second] = now().fives[winner_];
  std::optional<Win> next = Win{.step = kNoStep, .plies = 1};
  if (second != kNoCell) {
    zones_.clear(zone);
    zone.use(second);
  } else {
    const Step listed = strategies_.listed(hint, five);
    make(five);
    next = attack(listed != kNoStep ? listed : strategies_.otherwise(hint), means, zone);
    unmake();
    if (!next) return {};
  }
  zone.use(five);
  const int plies = next->plies + (move == kNoCell ? 1 : 2);
  return Win{.step = strategies_.add(move, plies, next->step, {}), .plies = plies};
}

bool Prover::is_threatened() {
  const Position& position = look();
  const Threats& threats = position.threats();
  const auto wins = [&](Cell cell) { return four_three_wins(position, cell, winner_); };
  return threats.any(winner_, kUnstoppable) || threats.find(winner_, kFourThree, wins) != kNoCell;
}

// So as to fail early, where there are many. Those outside the square come first of all, since
// no search has considered them.
void Prover::put_strongest_first(std::vector<Cell>& replies) {
  if (replies.size() <= 4) return;
  MoveList seen;
  std::erase_if(replies, [&](Cell reply) {
    const Cell cell = narrow_.viewport.inward(field_, reply);
    if (cell != kNoCell) seen.add(cell);
    return cell != kNoCell;
  });
  if (seen.empty()) return;
  std::array<std::int32_t, MoveList::kCapacity> scores;  // NOLINT(*-member-init)
  narrow_.evaluator.score_moves(look(), seen, scores.data());
  MoveQueue queue(seen, scores.data());
  for (Cell cell = queue.next().move; cell != kNoCell; cell = queue.next().move) {
    replies.push_back(narrow_.viewport.outward(field_, cell));
  }
}

// Appends the reply's answer to the table, and its zone to `zone`. False if it has none.
bool Prover::add_answer(Cell reply, Step hint, Means means, Table& table, Zone& zone) {
  Zone after;
  make(reply);
  const std::optional<Win> win = attack(hint, means, after);
  unmake();
  if (!win) return false;
  zones_.unite(zone, after);
  table.plies = std::max(table.plies, win->plies);
  table.answers.push_back({reply, win->step});
  return true;
}

// A step with the table so far: `hint` itself, if it differs only in replies that are not quiet
// moves here.
Step Prover::draft(Cell move, Step hint, Table& table) {
  std::erase_if(table.answers,
                [&](const Answer& answer) { return answer.step == table.otherwise; });
  std::ranges::sort(table.answers, {}, &Answer::reply);
  std::size_t matched = 0;
  bool same = strategies_.otherwise(hint) == table.otherwise;
  for (const Answer& answer : strategies_.answers(hint)) {
    if (!field_.is_empty(answer.reply) || makes_four(answer.reply)) continue;
    same = same && matched < table.answers.size() && table.answers[matched] == answer;
    ++matched;
  }
  if (same && matched == table.answers.size()) return hint;
  return strategies_.add(move, 0, table.otherwise, table.answers);
}

// A four that is not listed is blocked, and the same table then serves again. If that wins against
// every four, the draft stands; otherwise the fours are listed. kNoStep if one saves the loser.
Step Prover::answer_fours(Cell move, Step draft, const std::vector<Cell>& fours, Means means,
                          Table& table, Zone& zone) {
  bool stands = true;
  const auto saves = [&](Cell four) {
    Step next = strategies_.listed(draft, four);
    if (next == kNoStep) next = table.otherwise;
    const bool stays = strategies_.move(next) != field_.fives(four, !winner_).first;
    if (!add_answer(four, stays ? draft : next, means, table, zone)) return true;
    const Step found = table.answers.back().step;
    stands = stands && (stays ? strategies_.same_table(found, draft) : found == next);
    if (found == table.otherwise) table.answers.pop_back();
    return false;
  };
  if (std::ranges::any_of(fours, saves)) return kNoStep;
  if (stands) return draft;
  std::ranges::sort(table.answers, {}, &Answer::reply);
  return strategies_.add(move, 0, table.otherwise, table.answers);
}

std::optional<Win> Prover::replay(Cell move, Step step, Zone& zone) {
  const int plies = step == kNoStep ? 0 : replay_attack(move, step, zone);
  if (plies == 0) return {};
  return Win{.step = strategies_.with_move(step, move, plies), .plies = plies};
}

int Prover::replay_attack(Cell move, Step step, Zone& zone) {
  if (!field_.is_open(move) || should_give_up()) return 0;
  const bool own = move == strategies_.move(step);
  const std::uint64_t before = nodes();
  int rest = 2;
  if (strategies_.otherwise(step) == kNoStep) {  // a double four, which need not be played out
    const auto [five, second] = field_.fives(move, winner_);
    if (second == kNoCell) return 0;
    zones_.clear(zone);
    zone.use(five);
    zone.use(second);
    ++nodes_;
  } else {
    if (const std::optional<Win> known = own ? known_.find(step, zone) : std::nullopt) {
      return known->plies;
    }
    make(move);
    rest = replay_defence(step, zone);
    unmake();
  }
  if (rest == 0) return 0;
  account_for(move, zone);
  if (own) {
    strategies_.with_move(step, move, rest + 1);
    remember({.step = step, .plies = rest + 1}, zone, nodes() - before);
  }
  return rest + 1;
}

int Prover::replay_defence(Step step, Zone& zone) {
  if (now().fives[!winner_].first != kNoCell) return 0;
  if (const auto [five, second] = now().fives[winner_]; five != kNoCell) {
    zones_.clear(zone);
    zone.use(five);
    if (second == kNoCell) return replay_reply(step, five, zone);
    zone.use(second);
    return 2;
  }

  const Step usual = strategies_.otherwise(step);
  make(kNoCell);
  const int after_pass = replay_attack(strategies_.move(usual), usual, zone);
  unmake();
  if (after_pass == 0) return 0;
  FieldSet cells = zones_.relevant(zone);
  zones_.spend_one(zone);
  for (const Answer& listed : strategies_.answers(step)) add_to(cells, listed.reply);
  const std::vector<Cell> replies = empty_cells_of(cells);
  if (!are_fenced(replies)) return 0;
  int longest = after_pass + 1;
  for (const Cell reply : replies) {
    const int plies = replay_reply(step, reply, zone);
    if (plies == 0) return 0;
    longest = std::max(longest, plies);
  }
  return longest;
}

// Adds the reply's zone to `zone`.
int Prover::replay_reply(Step step, Cell reply, Zone& zone) {
  Step next = strategies_.listed(step, reply);
  if (next == kNoStep) next = strategies_.otherwise(step);
  Cell move = strategies_.move(next);
  Zone after;
  make(reply);
  const auto [block, second] = now().fives[!winner_];
  if (block != kNoCell && block != move) {
    move = block;
    next = step;
  }
  const int plies = second != kNoCell ? 0 : replay_attack(move, next, after);
  unmake();
  if (plies == 0) return 0;
  zones_.unite(zone, after);
  return plies + 1;
}

}  // namespace pyengine
