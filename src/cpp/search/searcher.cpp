#include "search/searcher.hpp"

#include "board/tactics.hpp"
#include "search/fours.hpp"

namespace pyengine {
namespace {

// With this few empty cells, pruning is turned off: a full search is cheap, and its play is
// perfect.
constexpr int kExhaustiveCells = 12;

Bound bound_of(int score, int alpha, int beta) {
  return score >= beta ? kLower : score > alpha ? kExact : kUpper;
}

}  // namespace

// scores_ is left uninitialised, so that only the plies that are reached take memory.
Searcher::Searcher(HashTable& table) : table_(table), frames_(kMaxPly + 4), scores_(new Scores) {}

void Searcher::reset(const Board& board, const Settings& settings) {
  const bool exhaustive = settings.selective && board.empty_cells() <= kExhaustiveCells;
  position_.reset(board, exhaustive ? Crop{.margin = Crop::kWholeBoard} : settings.crop());
  evaluator_.reset(position_, settings);
  tunables_ = settings.tunables;
  selective_ = settings.selective && !exhaustive;
  salt_ = evaluator_.salt() ^ (exhaustive ? mix(kExhaustiveCells) : 0);
  frame().eval = evaluator_.value(position_);
  evaluations_ = 0;
  next_poll_ = UINT64_MAX;
  aborted_ = false;
}

void Searcher::return_to_root() {
  while (position_.ply() > 0) position_.unmake();
}

void Searcher::forget() {
  history_.clear();
  corrections_.clear();
  shortlists_.clear();
}

MoveQueue Searcher::order(const MoveList& moves, bool threatened) {
  evaluator_.score_moves(position_, moves, scores());
  return enqueue(moves, threatened);
}

// Adds the history heuristic to the policy's scores, which are in scores(), and queues the moves.
MoveQueue Searcher::enqueue(const MoveList& moves, bool threatened) {
  std::int32_t* const sums = scores();
  const std::int16_t* const history = history_.of(position_.turn(), threatened);
  const int weight = tunables_.history_weight;
  for (int i = 0, count = moves.size(); i < count; ++i) {
    Cell move = moves[i];
    __asm__("" : "+r"(move));  // stops GCC from using a gather, which is slower here
    sums[i] += history[move] * weight >> History::kLimitBits;
  }
  return {moves, sums};
}

// The node's shortlist, from the cache or made now. It is a copy, since the nodes below may
// overwrite the cache's slot.
Shortlist Searcher::shortlist(const Node& node) {
  Shortlist& list = shortlists_.slot(key());
  if (list.stamp == shortlists_.stamp(key())) return list;
  moves_.clear();
  const int doomed = node.threatened ? defences(position_, moves_) : 0;
  if (doomed == 0) position_.add_moves(moves_);
  evaluator_.score_moves(position_, moves_, scores());
  list.fill(moves_, scores(), tunables_.shortlist_span, doomed);
  list.stamp = shortlists_.stamp(key());
  return list;
}

template <bool kPvNode>
int Searcher::try_move(const Node& node, Cell move, int number, int depth, int reduce) {
  table_.prefetch(position_.key_after(move) ^ salt_);
  const bool may_deepen = reduce > 0 && node.extension < kPly / 2 && may_extend(move);
  position_.make(move);
  position_.scan();
  const int alpha = node.alpha;
  int score = 0;
  if (!kPvNode || number > 1) {
    // A reduction alone never turns a node into a leaf.
    const int reduced = std::max(depth - reduce, std::min(depth, 1));
    score = -search<false>(-alpha - 1, -alpha, reduced, reduced < depth || !node.cut_node);
    if (score > alpha && reduced < depth) {
      if (may_deepen && score > alpha + tunables_.deeper_margin && !is_mate(score)) {
        depth += kPly / 2;
      }
      score = -search<false>(-alpha - 1, -alpha, depth, !node.cut_node);
    }
  }
  if (kPvNode && (number == 1 || score > alpha)) {
    score = -search<true>(-node.beta, -alpha, depth, false);
  }
  position_.unmake();
  return score;
}

template int Searcher::try_move<true>(const Node&, Cell, int, int, int);

// Searches the position, whose threats must be up to date (Position::scan). `cut_node` says that a
// beta cutoff is expected.
template <bool kPvNode>
int Searcher::search(int alpha, int beta, int depth, bool cut_node) {
  const int ply = position_.ply();
  if (kPvNode) frame().pv_length = 0;
  // A five, a forced block, or a mate that the threats show without a search.
  const Forced forced = judge(position_);
  if (forced.plies != 0) return mate_score(ply, forced.plies);
  if (position_.has_no_move()) return 0;
  if (ply >= kMaxPly - 1) return evaluate().value;
  if (forced.move != kNoCell) {
    if (forced.other == kNoCell) return block<kPvNode>(forced.move, alpha, beta, depth, cut_node);
    return choose_block<kPvNode>(
        forced.blocks(),
        {.alpha = alpha, .beta = beta, .depth = depth, .cut_node = cut_node, .hash = {}});
  }

  if (nodes() >= next_poll_) {
    next_poll_ = aborted_ ? 0 : poll_(nodes());
    aborted_ = next_poll_ == 0;
    if (aborted_) return 0;
  }

  // Mate distance pruning. judge() found nothing, so a win takes 3 plies or more, and a loss 4.
  if (alpha >= mate_score(ply, 3)) return alpha;
  if (beta <= mate_score(ply, -4)) return beta;

  Node node{.alpha = alpha, .beta = beta, .depth = depth, .cut_node = cut_node, .hash = {}};
  if (depth > 0) __builtin_prefetch(&shortlists_.slot(key()));
  // Correction history. It comes before the probe, to give the table's prefetch time to finish.
  const int correction = selective_ ? corrections_.of(tunables_, position_) : 0;
  node.hash = table_.probe(key(), ply);
  if (table_cutoff<kPvNode>(node)) return node.hash.score;
  const bool fresh = node.hash.eval.value == kNoValue;
  if (fresh) node.hash.eval = evaluate();
  node.eval = node.hash.eval.value + correction;
  if (depth <= 0) return leaf(node);

  const int eval = frame().eval = node.eval;
  const Threats& threats = position_.threats();
  const Color them = !position_.turn();
  node.improving = eval > frame(-2).eval;
  node.threatened = threats.any(them, kUnstoppable) || threats.any(them, kFourThree);
  if (!selective_) return expand<kPvNode>(node);

  if (!kPvNode && escapes_mate(tunables_, node, ply)) return eval;
  if (!kPvNode && !is_mate(beta)) {
    // The table's score is a better guess than the static evaluation, if it is a bound beyond it.
    const bool refined = node.hash.at_least(eval) || node.hash.at_most(eval);
    const int guess = refined && !is_mate(node.hash.score) ? node.hash.score : eval;
    // Reverse futility pruning.
    if (guess - futility_margin(tunables_, node, depth) >= beta) {
      if (fresh) table_.store(key(), ply, {.eval = node.hash.eval});
      return (guess + beta) / 2;
    }
    if (table_is_futile(tunables_, node)) return (node.hash.score + beta) / 2;
    // Razoring.
    if (guess + razor_margin(tunables_, node) <= alpha && eval <= alpha) return leaf(node);
    if (depth >= tunables_.probcut_depth && guess >= beta + tunables_.probcut_lead) {
      if (const int score = probcut(node); score >= beta || aborted_) return score;
    }
  }
  node.extension = extension(tunables_, node, kPvNode);
  return expand<kPvNode>(node);
}

// Searches the node less deeply, against a higher beta. Returns a score of at least the node's own
// beta only if that search fails high.
int Searcher::probcut(const Node& node) {
  const int margin = probcut_margin(tunables_, node);
  const int beta = node.beta + margin;
  const int depth = std::max(node.depth - tunables_.probcut_reduce, 1);
  if (beta >= kMaxEval || (node.hash.depth >= depth && node.hash.at_most(beta - 1))) {
    return node.alpha;
  }
  const int score = search<false>(beta - 1, beta, depth, node.cut_node);
  if (score < beta) return node.alpha;
  return is_mate(score) ? score : score - margin / 4;
}

// Searches the only move against a four. Like a reply to check, it is extended.
template <bool kPvNode>
int Searcher::block(Cell cell, int alpha, int beta, int depth, bool cut_node) {
  frame().eval = -frame(-1).eval;
  table_.prefetch(position_.key_after(cell) ^ salt_);
  position_.make(cell);
  position_.scan();
  // No extension if the block makes a four too, or a chain of such blocks would keep gaining depth.
  const bool extended = selective_ && !position_.threats().any(!position_.turn(), kWin);
  depth -= extended ? tunables_.block_cost : kPly;
  const int score = -search<kPvNode>(-beta, -alpha, depth, !kPvNode && !cut_node);
  position_.unmake();
  if (kPvNode) extend_pv(cell);
  return score;
}

// Caro: searches both moves against a four. The transposition table keeps the choice.
template <bool kPvNode>
[[gnu::noinline]] int Searcher::choose_block(Blocks blocks, Node node) {
  const int ply = position_.ply();
  node.hash = table_.probe(key(), ply);
  if (table_cutoff<kPvNode>(node)) return node.hash.score;
  auto [first, second] = blocks.cells;
  if (node.hash.move == second) std::swap(first, second);
  HashEntry best{.move = first, .depth = std::max(node.depth, 0)};
  best.score = block<kPvNode>(first, node.alpha, node.beta, node.depth, node.cut_node);
  if (best.score < node.beta && !aborted_) {
    const int alpha = std::max(node.alpha, best.score);
    int score = block<false>(second, alpha, alpha + 1, node.depth, true);
    if (kPvNode && score > alpha) score = block<true>(second, alpha, node.beta, node.depth, false);
    if (score > alpha) best.move = second;
    best.score = std::max(best.score, score);
  }
  if (aborted_) return 0;
  if (keeps_mate(node, best.score)) return node.hash.score;
  best.bound = bound_of(best.score, node.alpha, node.beta);
  table_.store(key(), ply, best);
  return best.score;
}

// The table's mate is a proof, so it stands if the search found only a slower one, or none. The
// search's line is then dropped.
PYENGINE_INLINE bool Searcher::keeps_mate(const Node& node, int found) {
  if (!selective_ || !node.hash.is_proof() || !node.hash.outruns(found)) return false;
  frame().pv_length = 0;
  return true;
}

// Can the transposition table's score be returned with no search?
template <bool kPvNode>
bool Searcher::table_cutoff(const Node& node) const {
  const HashEntry& hash = node.hash;
  const bool decides = hash.at_least(node.beta) || hash.at_most(node.alpha);
  // Plain alpha-beta must give minimax's score for this very depth, so a deeper entry will not do.
  if (!selective_) return !kPvNode && decides && hash.depth == std::max(node.depth, 0);
  if (hash.is_proof()) return decides || node.depth <= hash.depth;
  return !kPvNode && decides && hash.depth >= node.depth;
}

// A leaf's score: the static evaluation (the stand-pat score), unless the mover wins by fours.
int Searcher::leaf(const Node& node) {
  const int eval = node.eval;
  const int ply = position_.ply();
  HashEntry entry{.score = eval, .eval = node.hash.eval, .bound = kExact};
  if (position_.threats().any(position_.turn(), kFour)) {
    if (node.hash.bound == kExact && node.hash.depth == 0)
      return eval;  // its fours were searched before
    const bool hopeless =
        selective_ && !is_mate(node.alpha) && eval + tunables_.fours_margin < node.alpha;
    if (eval >= node.beta || hopeless) {
      entry.bound = kLower;
    } else if (const Forced win = win_by_fours(); win.plies != 0) {
      entry.move = win.move;
      entry.score = mate_score(ply, win.plies);
      entry.bound = kLower;
    }
  }
  if (node.hash.depth == 0 || entry.is_proof()) table_.store(key(), ply, entry);
  return entry.score;
}

// Searches for a win by continuous fours. Every position on the way goes into the transposition
// table, since FoursSearch might miss the win if it started again from the middle of it.
Forced Searcher::win_by_fours() {
  FoursSearch fours(position_);
  const Forced win = fours.find();
  if (!selective_) return win;  // in plain alpha-beta, one leaf must not change another's score
  for (const auto& [at, move, plies] : fours.steps()) {
    table_.store(at ^ salt_, 0, {.move = move, .score = mate_score(0, plies), .bound = kLower});
  }
  return win;
}

// Searches the node's moves, and stores the result in the transposition table.
template <bool kPvNode>
int Searcher::expand(Node& node) {
  const int ply = position_.ply();
  const int alpha = node.alpha;
  Best best;

  // The hash move comes first. If it causes a cutoff, no other move need be generated.
  Cell& first = node.hash.move;
  if (first != kNoCell && (!position_.empty().contains(first) || position_.is_forbidden(first))) {
    first = kNoCell;
  }
  const bool done = first != kNoCell && consider<kPvNode>(node, first, 0, best);
  const int doomed = done ? 0 : try_others<kPvNode>(node, best);
  if (aborted_) return 0;

  // The moves that ignore the threat were not searched: they lose in `doomed` plies.
  if (doomed != 0) best.score = std::max(best.score, mate_score(ply, -doomed));
  if (best.score == -kInfinite) return 0;
  if (best.move != kNoCell) learn(node, best);
  if (keeps_mate(node, best.score)) {
    best.score = node.hash.score;
    best.move = node.hash.move;
  }
  if (selective_ && !kPvNode) best.score = trimmed(tunables_, node, best.score);
  const Bound bound = bound_of(best.score, alpha, node.beta);
  const HashEntry entry{best.move, best.score, node.hash.eval, node.depth, bound};
  if (!is_mate(best.score) && (entry.at_least(node.eval) || entry.at_most(node.eval))) {
    corrections_.learn(tunables_, position_, best.score - node.eval, node.depth);
  }
  table_.store(key(), ply, entry);
  return best.score;
}

// Searches the moves other than the hash move. Under a threat it searches only the defences, and
// returns the plies in which every other move loses (4 or 6). Otherwise it returns 0.
template <bool kPvNode>
PYENGINE_INLINE int Searcher::try_others(Node& node, Best& best) {
  Shortlist list;
  if (selective_ && node.depth < tunables_.shortlist_depth) {
    list = shortlist(node);
    list.unpack(moves_, scores());
    const bool done = try_queue<kPvNode>(node, enqueue(moves_, node.threatened), best);
    if (done || !is_loss(best.score) || list.has_every_defence()) return list.doomed();
    node.tried = &list;  // every shortlisted move loses, so the rest must be searched too
  }
  const int doomed = node.threatened ? defences(position_, moves_) : 0;
  if (doomed != 0) {
    try_queue<kPvNode>(node, order(moves_, node.threatened), best);
  } else if (!try_scope<kPvNode>(node, Scope::kRegion, best)) {
    // Every move near the stones may lose while a distant one does not: try those before a mate.
    if (is_loss(best.score) && (selective_ || best.tried == 0)) {
      try_scope<kPvNode>(node, Scope::kOutside, best);
    }
  }
  node.tried = nullptr;
  return doomed;
}

template <bool kPvNode>
bool Searcher::try_scope(Node& node, Scope scope, Best& best) {
  moves_.clear();
  position_.add_moves(moves_, scope);
  return try_queue<kPvNode>(node, order(moves_, node.threatened), best);
}

// Searches the moves in the queue. True if no more need be searched: after a beta cutoff,
// pruning or an abort.
template <bool kPvNode>
bool Searcher::try_queue(Node& node, MoveQueue queue, Best& best) {
  const int most_moves = move_limit(tunables_, node, kPvNode);
  const int most_surprise = surprise_limit(tunables_, node.depth);
  for (;;) {
    const bool may_prune = selective_ && !is_loss(best.score);
    if (may_prune && best.tried >= most_moves) return true;
    const auto [move, surprise] = queue.next();
    if (move == kNoCell) return false;
    if (may_prune && surprise > most_surprise) return true;
    if (move == node.hash.move || (node.tried != nullptr && node.tried->contains(move))) continue;
    if (consider<kPvNode>(node, move, surprise, best)) return true;
  }
}

// Searches one move, with its late move reduction. True after a beta cutoff or an abort.
template <bool kPvNode>
PYENGINE_INLINE bool Searcher::consider(Node& node, Cell move, int surprise, Best& best) {
  const int number = ++best.tried;
  int reduce = 0;
  if (selective_ && number > 1) {
    const bool delaying = node.threatened && position_.makes_four(move, position_.turn());
    const int history = history_.of(position_.turn(), node.threatened)[move];
    reduce = std::max(0, reduction(tunables_, node, kPvNode, number, surprise, delaying) +
                             inner_reduction(tunables_, node, history));
  }
  int added = node.extension < 0 || may_extend(move) ? node.extension : 0;
  if (selective_ && !kPvNode && number == 1) added -= first_reduction(tunables_, node, surprise);
  const int score = try_move<kPvNode>(node, move, number, node.depth - kPly + added, reduce);
  if (aborted_) return true;
  if (number <= static_cast<int>(best.failures.size())) {
    best.failures[number - 1] = static_cast<std::int16_t>(move);
  }
  best.score = std::max(best.score, score);
  if (score <= node.alpha) return false;
  best.move = move;
  if (kPvNode) extend_pv(move);
  if (score >= node.beta) return true;
  node.alpha = score;
  if (selective_ && node.depth > 3 * kPly && !is_mate(score)) node.depth -= tunables_.reduce_raised;
  return false;
}

// Updates the history: a bonus for the best move, and a penalty for those tried before it.
void Searcher::learn(const Node& node, const Best& best) {
  const Color us = position_.turn();
  const int bonus = history_bonus(tunables_, node.depth);
  history_.reward(us, node.threatened, best.move, bonus);
  for (int i = 0; i < std::min(best.tried, static_cast<int>(best.failures.size())); ++i) {
    if (best.failures[i] == best.move) break;
    history_.reward(us, node.threatened, best.failures[i], -bonus);
  }
}

void Searcher::extend_pv(Cell move) {
  Frame& here = frame();
  const Frame& next = frame(1);
  here.pv[0] = static_cast<std::int16_t>(move);
  std::copy_n(next.pv.begin(), next.pv_length, here.pv.begin() + 1);
  here.pv_length = next.pv_length + 1;
}

std::vector<Cell> Searcher::line_after(Cell move, int score) {
  const Frame& next = frame(1);
  std::vector<Cell> line{move};
  line.insert(line.end(), next.pv.begin(), next.pv.begin() + next.pv_length);
  if (!is_mate(score)) return line;

  const std::size_t plies = static_cast<std::size_t>(std::min(kMate - std::abs(score), kMaxPly));
  for (std::size_t i = 0; i < std::min(line.size(), plies); ++i) {
    const bool five = position_.threats().at(line[i], position_.turn(), kWin);
    if (five || i + 1 == plies) {
      line.resize(i + 1);
      break;
    }
    position_.make(line[i]);
    position_.scan();
    if (i + 1 < line.size()) continue;
    if (const Cell cell = next_in_mate(); cell != kNoCell) line.push_back(cell);
  }
  return_to_root();
  return line;
}

Cell Searcher::find_win() {
  for (int depth = 1; depth <= kMaxDepth && !aborted_; ++depth) {
    if (const Cell move = known_mate_move(); move != kNoCell) return move;
    const int score = search<true>(-kInfinite, kInfinite, depth * kPly, false);
    if (!aborted_ && is_win(score) && frame().pv_length > 0) return frame().pv[0];
  }
  return kNoCell;
}

// The next move of a mate, from the transposition table or a search for fours; or kNoCell.
Cell Searcher::known_mate_move() {
  const HashEntry hash = table_.probe(key(), position_.ply());
  if (hash.is_proof() && hash.move != kNoCell && position_.empty().contains(hash.move) &&
      !position_.is_forbidden(hash.move)) {
    return hash.move;
  }
  return position_.threats().any(!position_.turn(), kWin) ? kNoCell : win_by_fours().move;
}

// The next move for a mate's PV, whether the winner or the loser is to move; or kNoCell.
Cell Searcher::next_in_mate() {
  const Forced forced = judge(position_);
  if (forced.other != kNoCell && known_mate_move() == forced.other) return forced.other;
  if (forced.move != kNoCell && !position_.is_forbidden(forced.move)) return forced.move;
  moves_.clear();
  if (forced.move == kNoCell) {
    if (const Cell move = known_mate_move(); move != kNoCell) return move;
    candidates(position_, moves_);
  }
  if (moves_.empty()) position_.add_moves(moves_);
  return order(moves_, true).next().move;
}

}  // namespace pyengine
