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

}  // namespace

Prover::Prover(const Board& board, Color winner, Settings settings, HashTable& table,
               std::size_t bytes, std::function<bool()> may_go_on)
    : winner_(winner),
      settings_(std::move(settings)),
      bytes_(bytes),
      may_go_on_(std::move(may_go_on)),
      known_(reset(board), bytes - bytes / 16),
      threats_(position_, evaluator_, bytes / 16),
      adviser_(settings_, table, [this](std::uint64_t nodes) {
        spent_ += nodes;
        stopped_ = stopped_ || !may_go_on_();
        return !stopped_;
      }) {}

void Prover::go_to(const Board& board) {
  spent_ = nodes();
  reset(board);
}

const Zones& Prover::reset(const Board& board) {
  position_.reset(board, settings_.crop());
  evaluator_.reset(position_, settings_);
  zones_.reset(position_, winner_);
  return zones_;
}

void Prover::make(Cell cell) {
  zones_.make(cell, position_.turn());
  position_.make(cell);
  position_.scan();
}

void Prover::unmake(Cell cell) {
  position_.unmake();
  zones_.unmake(cell, position_.turn());
}

void Prover::account_for(Cell move, Zone& zone) const {
  zone.use(move);
  zones_.forbid_new_fours(zone);
}

void Prover::remember(Win win, const Zone& zone, std::uint64_t nodes) {
  if (nodes >= kWorthRemembering) known_.add(win, zone);
}

MoveList Prover::empty_cells_of(const CellSet& cells) const {
  MoveList list;
  for (int word = 0; word < zones_.cell_words(); ++word) {
    list.add_bits(cells.words[word] & position_.empty().words[word], 64 * word);
  }
  return list;
}

std::optional<Win> Prover::prove(std::uint64_t nodes, Step hint) {
  deadline_ = this->nodes() + nodes;
  floor_ = 0;
  stopped_ = false;
  Zone zone;
  if (position_.turn() != winner_) return defend(kNoCell, hint, Means::kEngine, zone);
  if (const Forced five = judge(position_); five.plies == 1) {
    return Win{.step = strategies_.add(five.move, 1, kNoStep, {}), .plies = 1};
  }
  return attack(hint, Means::kEngine, zone);
}

bool Prover::should_give_up() {
  if (nodes() >= next_look_) {
    next_look_ = nodes() + kNodesPerQuestion;
    stopped_ = stopped_ || !may_go_on_();
    if (strategies_.bytes() > bytes_) throw std::bad_alloc();
  }
  return stopped_ || nodes() >= deadline_ || position_.ply() + 3 >= kMaxPly;
}

// The winner has no five to make.
std::optional<Win> Prover::attack(Step hint, Means means, Zone& zone) {
  const Forced forced = judge(position_);
  if (forced.plies < 0 || should_give_up()) return {};
  if (const std::optional<Win> win = reuse(hint, forced, zone)) return win;
  const std::uint64_t before = nodes();
  std::optional<Win> win;
  if (forced.move == kNoCell) {
    win = search(hint, means, zone);
  } else {
    win = play(forced.move, forced.plies == 0 ? hint : kNoStep, means, zone);
  }
  if (win) remember(*win, zone, nodes() - before);
  return win;
}

// A win that needs no new step, or only one.
std::optional<Win> Prover::reuse(Step hint, const Forced& forced, Zone& zone) {
  const bool blocks = forced.plies == 0 && forced.move != kNoCell;
  std::optional<Win> win = replay(blocks ? forced.move : strategies_.move(hint), hint, zone);
  if (win || forced.plies == 3) return win;
  win = known_.find(kNoStep, zone);
  if (win) return win;
  for (const Step step : known_.similar(kSiblings)) {
    const Cell move = strategies_.move(step);
    if (!win && step != hint && (!blocks || move == forced.move)) win = replay(move, step, zone);
  }
  return win;
}

std::optional<Win> Prover::search(Step hint, Means means, Zone& zone) {
  // Where the engine has been asked, the cheaper ways have failed before.
  if (means == Means::kEngine && choices_.contains(position_.key())) return by_engine(hint, zone);

  // A short win that has been blocked is not worth repairing.
  Cell move = strategies_.move(hint);
  if (strategies_.plies(hint) > kShortWin && move != kNoCell && position_.empty().contains(move)) {
    if (const std::optional<Win> win = play(move, hint, Means::kThreats, zone)) return win;
  }
  if (should_give_up()) return {};
  move = threats_.find(means == Means::kEngine ? kThreatNodes : kRepairNodes);
  if (move != kNoCell) {
    if (const std::optional<Win> win = play(move, kNoStep, Means::kThreats, zone)) return win;
  }
  return means == Means::kEngine ? by_engine(hint, zone) : std::nullopt;
}

std::optional<Win> Prover::by_engine(Step hint, Zone& zone) {
  if (position_.empty_cells() == 0 || should_give_up()) return {};
  Choice& choice = choices_[position_.key()];
  std::optional<Win> win = replay(strategies_.move(choice.proved), choice.proved, zone);
  const std::uint64_t deadline = deadline_;
  const int floor = floor_;
  Advice& advice = choice.advice;
  while (!win && !should_give_up() && choice.tries < kMostTries) {
    if (advice.move == kNoCell) {
      ++choice.tries;
      advice = adviser_.advise(board(), advice, floor, strategies_.move(hint));
    }
    if (is_loss(advice.score)) return {};
    if (stopped_ || (advice.score < floor && position_.ply() > 0)) {
      advice.move = kNoCell;  // to think harder, should the move that led here be chosen again
      return {};
    }
    deadline_ = std::min(deadline, nodes() + kPatience * advice.effort);
    floor_ = std::max(floor + kRise, std::min(advice.score, kSafeScore) - kFall) -
             kFallPerTry * (choice.tries - 1);
    const bool same = advice.move == strategies_.move(hint);
    win = play(advice.move, same ? hint : kNoStep, Means::kEngine, zone);
    deadline_ = deadline;
    floor_ = floor;
    if (!win && !should_give_up()) advice.move = kNoCell;
  }
  if (win) choice.proved = win->step;
  return win;
}

Board Prover::board() const {
  const Lines& lines = position_.lines();
  return {lines.variant(), lines.stones(kBlack), lines.stones(kWhite), position_.turn()};
}

// Only the table of `hint` is used, not its move.
std::optional<Win> Prover::play(Cell move, Step hint, Means means, Zone& zone) {
  make(move);
  const std::optional<Win> win = defend(move, hint, means, zone);
  unmake(move);
  if (win) account_for(move, zone);
  return win;
}

// The loser is to move, after the winner's `move`.
std::optional<Win> Prover::defend(Cell move, Step hint, Means means, Zone& zone) {
  const Forced forced = judge(position_);
  if (forced.plies > 0 || position_.empty_cells() == 0) return {};
  if (forced.move != kNoCell) return block_four(move, hint, means, zone);
  const Step usual = strategies_.otherwise(hint);
  // Without the engine, a slow move is tried only where one has served before.
  if (means == Means::kThreats && strategies_.plies(usual) < kShortWin && !is_threatened())
    return {};

  position_.pass();
  position_.scan();
  const std::optional<Win> pass = attack(usual, means, zone);
  position_.unpass();
  if (!pass) return {};
  const MoveList replies = quiet_replies(zone);
  zones_.spend_one(zone);

  Table table{.otherwise = pass->step, .answers = {}, .plies = pass->plies};
  for (const Cell reply : replies) {
    const Step listed = strategies_.listed(hint, reply);
    if (!add_answer(reply, listed != kNoStep ? listed : pass->step, means, table, zone)) return {};
  }
  const Step step = answer_fours(move, draft(move, hint, table), means, table, zone);
  if (step == kNoStep) return {};
  const int plies = table.plies + (move == kNoCell ? 1 : 2);
  return Win{.step = strategies_.with_move(step, move, plies), .plies = plies};
}

// The winner has a four, so any reply but the block loses at once.
std::optional<Win> Prover::block_four(Cell move, Step hint, Means means, Zone& zone) {
  const Forced forced = judge(position_);
  std::optional<Win> next = Win{.step = kNoStep, .plies = 1};
  if (forced.plies < 0) {
    zones_.clear(zone);
  } else {
    const Step listed = strategies_.listed(hint, forced.move);
    make(forced.move);
    next = attack(listed != kNoStep ? listed : strategies_.otherwise(hint), means, zone);
    unmake(forced.move);
    if (!next) return {};
  }
  position_.threats().for_each(winner_, kWin, [&](Cell five) { zone.use(five); });
  const int plies = next->plies + (move == kNoCell ? 1 : 2);
  return Win{.step = strategies_.add(move, plies, next->step, {}), .plies = plies};
}

bool Prover::is_threatened() const {
  const Threats& threats = position_.threats();
  const auto wins = [&](Cell cell) { return four_three_wins(position_, cell, winner_); };
  return threats.any(winner_, kUnstoppable) || threats.find(winner_, kFourThree, wins) != kNoCell;
}

// The loser's moves in a zone, fours aside. Of many, the strongest come first, to fail early.
MoveList Prover::quiet_replies(const Zone& zone) {
  MoveList replies = empty_cells_of(zones_.relevant(zone));
  replies.keep_if([&](Cell cell) { return !position_.threats().at(cell, !winner_, kFour); });
  if (replies.size() <= 4) return replies;
  std::array<std::int32_t, MoveList::kCapacity> scores;  // NOLINT(*-member-init)
  evaluator_.score_moves(position_, replies, scores.data());
  MoveQueue queue(replies, scores.data());
  replies.clear();
  for (Cell cell = queue.next().move; cell != kNoCell; cell = queue.next().move) replies.add(cell);
  return replies;
}

// Appends the reply's answer to the table, and its zone to `zone`. False if it has none.
bool Prover::add_answer(Cell reply, Step hint, Means means, Table& table, Zone& zone) {
  Zone after;
  make(reply);
  const std::optional<Win> win = attack(hint, means, after);
  unmake(reply);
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
    if (!position_.empty().contains(answer.reply)) continue;
    if (position_.threats().at(answer.reply, !winner_, kFour)) continue;
    same = same && matched < table.answers.size() && table.answers[matched] == answer;
    ++matched;
  }
  if (same && matched == table.answers.size()) return hint;
  return strategies_.add(move, 0, table.otherwise, table.answers);
}

// A four that is not listed is blocked, and the same table then serves again. If that wins against
// every four, the draft stands; otherwise the fours are listed. kNoStep if one saves the loser.
Step Prover::answer_fours(Cell move, Step draft, Means means, Table& table, Zone& zone) {
  if (!position_.threats().any(!winner_, kFour)) return draft;
  bool stands = true;
  const auto saves = [&](Cell four) {
    Step next = strategies_.listed(draft, four);
    if (next == kNoStep) next = table.otherwise;
    const bool stays = strategies_.move(next) != block_of(position_, four, !winner_);
    if (!add_answer(four, stays ? draft : next, means, table, zone)) return true;
    const Step found = table.answers.back().step;
    stands = stands && (stays ? strategies_.same_table(found, draft) : found == next);
    if (found == table.otherwise) table.answers.pop_back();
    return false;
  };
  if (position_.threats().find(!winner_, kFour, saves) != kNoCell) return kNoStep;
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
  if (move == kNoCell || !position_.empty().contains(move)) return 0;
  const bool own = move == strategies_.move(step);
  if (strategies_.otherwise(step) == kNoStep) {
    if (!position_.threats().at(move, winner_, kUnstoppable)) return 0;
  } else if (own) {
    if (const std::optional<Win> known = known_.find(step, zone)) return known->plies;
  }
  if (should_give_up()) return 0;
  const std::uint64_t before = position_.nodes();
  make(move);
  const int rest = replay_defence(step, zone);
  unmake(move);
  if (rest == 0) return 0;
  account_for(move, zone);
  if (own) {
    strategies_.with_move(step, move, rest + 1);
    remember({.step = step, .plies = rest + 1}, zone, position_.nodes() - before);
  }
  return rest + 1;
}

int Prover::replay_defence(Step step, Zone& zone) {
  const Forced forced = judge(position_);
  if (forced.plies > 0 || position_.empty_cells() == 0) return 0;
  if (forced.move != kNoCell) {
    zones_.clear(zone);
    position_.threats().for_each(winner_, kWin, [&](Cell five) { zone.use(five); });
    return forced.plies < 0 ? 2 : replay_reply(step, forced.move, zone);
  }

  const Step usual = strategies_.otherwise(step);
  position_.pass();
  position_.scan();
  const int after_pass = replay_attack(strategies_.move(usual), usual, zone);
  position_.unpass();
  if (after_pass == 0) return 0;
  CellSet replies = zones_.relevant(zone);
  zones_.spend_one(zone);
  for (const Answer& listed : strategies_.answers(step)) replies.add(listed.reply);
  int longest = after_pass + 1;
  for (const Cell reply : empty_cells_of(replies)) {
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
  const Forced forced = judge(position_);
  if (forced.plies == 0 && forced.move != kNoCell && forced.move != move) {
    move = forced.move;
    next = step;
  }
  const int plies = forced.plies < 0 ? 0 : replay_attack(move, next, after);
  unmake(reply);
  if (plies == 0) return 0;
  zones_.unite(zone, after);
  return plies + 1;
}

}  // namespace pyengine
