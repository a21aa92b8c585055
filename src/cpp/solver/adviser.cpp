#include "solver/adviser.hpp"

#include <algorithm>

#include "search/root.hpp"

namespace pyengine {
namespace {

// The lower a score is, the larger the proof will be, and the more a good choice saves.
constexpr std::uint64_t kLeastEffort = 8'000;
constexpr int kClearScore = 1'900;  // from here up, the least effort will do
constexpr int kScorePerDoubling = 200;
constexpr int kMostDoublings = 7;
constexpr int kFavouriteScore = 1'900;
constexpr std::uint64_t kNodesPerReport = 256;

std::uint64_t nodes_for(int score) {
  const int doublings = std::clamp((kClearScore - score) / kScorePerDoubling, 0, kMostDoublings);
  return kLeastEffort << doublings;
}

}  // namespace

Advice Adviser::advise(const Board& board, const Advice& earlier, int floor, Cell favourite,
                       const std::vector<Cell>& refused) {
  if (earlier.effort == 0 && favourite != kNoCell && board.is_legal(favourite)) {
    Request request;
    request.root_moves = {favourite};
    const Advice trial = search(board, request, 0, kClearScore);
    if (trial.score >= kFavouriteScore) return trial;
  }
  Request request;
  if (!refused.empty()) {
    board.variant().for_each_cell([&](Cell cell) {
      if (board.is_legal(cell) && std::ranges::count(refused, cell) == 0) {
        request.root_moves.push_back(cell);
      }
    });
    if (request.root_moves.empty()) return {.effort = earlier.effort, .score = -kMate};
  }
  return search(board, request, 2 * earlier.effort, floor);
}

Advice Adviser::search(const Board& board, const Request& request, std::uint64_t least, int floor) {
  if (!searcher_) searcher_ = std::make_unique<Searcher>(table_);
  searcher_->reset(board, settings_);
  Root root(*searcher_, request);
  root.deepen(1);
  const auto score = [&] { return root.lines()[0].score; };
  const auto effort = [&] { return std::max(least, nodes_for(std::max(score(), floor))); };
  std::uint64_t reported = 0;
  const auto poll = [&](std::uint64_t nodes) -> std::uint64_t {
    const bool may_go_on = spend_(nodes - std::exchange(reported, nodes));
    return may_go_on && nodes < effort() ? nodes + kNodesPerReport : 0;
  };
  searcher_->start_polling(poll);
  while (!is_mate(score()) && root.depth() < kMaxDepth && root.deepen(root.depth() + 1)) {
  }
  poll(searcher_->nodes());
  return {.effort = effort(), .move = root.lines()[0].moves[0], .score = score()};
}

}  // namespace pyengine
