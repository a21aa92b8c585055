#include "proof/certify.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <unordered_map>

#include "proof/library.hpp"

namespace pyengine {
namespace {

class Certifier {
 public:
  Certifier(const Board& board, const std::vector<std::int32_t>& written) : written_(written) {
    position_.reset(board, Crop{});
  }

  std::string certify(const Board& board, int first) {
    const bool mover_wins = number(first) >= 0;
    Win win = mover_wins ? attack(first) : defend(kNoCell, first);
    if (win.step == kNoStep) win.step = steps_.add(judge(position_).move, 1, kNoStep, {});
    return certificate_of(board, mover_wins ? board.turn() : !board.turn(), steps_, win.step,
                          std::max(win.plies, number(first + 1)));
  }

 private:
  static constexpr int kUnlisted = -1;  // in place of a written step

  [[nodiscard]] int number(int at) const {
    require_fit(at >= 0 && at < std::ssize(written_));
    return written_[at];
  }

  [[nodiscard]] int listed(int at, Cell reply) const {
    for (int i = 0, count = at == kUnlisted ? 0 : number(at + 2); i < count; ++i) {
      if (number(at + 3 + 2 * i) == position_.variant().index(reply)) return number(at + 4 + 2 * i);
    }
    return kUnlisted;
  }

  Win attack(int at) {
    const Forced quick = unsaid_win(position_);
    if (quick.plies == 1) return {.step = kNoStep, .plies = 1};
    Cell move = quick.move;
    if (at == kUnlisted) {
      require_fit(quick.plies > 0);
    } else {
      if (const auto done = done_.find(position_.key()); done != done_.end()) return done->second;
      require_fit(number(at) >= 0 && number(at) < position_.variant().area());
      move = position_.variant().cell_at(number(at));
    }
    require_fit(position_.empty().contains(move) && position_.ply() + 2 <= kMaxPly);
    position_.make(move);
    position_.scan();
    const Win win = defend(move, at);
    position_.unmake();
    if (at != kUnlisted) done_[position_.key()] = win;
    return win;
  }

  Win defend(Cell move, int at) {
    const Forced forced = judge(position_);
    require_fit(forced.plies <= 0);
    MoveList replies;
    if (forced.move == kNoCell) {
      position_.add_moves(replies, Scope::kBoard);
    } else if (forced.plies == 0) {
      for (const Cell block : forced.blocks()) replies.add(block);
    }
    int longest = 1;
    std::vector<Answer> answers;
    std::map<Step, int> uses;
    Step usual = kNoStep;
    for (const Cell reply : replies) {
      position_.make(reply);
      position_.scan();
      const Win win = attack(listed(at, reply));
      position_.unmake();
      longest = std::max(longest, win.plies);
      answers.push_back({reply, win.step});
      if (const int count = ++uses[win.step]; count > uses[usual]) usual = win.step;
    }
    std::ranges::sort(answers, {}, &Answer::reply);
    std::erase_if(answers, [&](const Answer& answer) { return answer.step == usual; });
    const int plies = longest + (move == kNoCell ? 1 : 2);
    return {.step = steps_.add(move, plies, usual, answers), .plies = plies};
  }

  Position position_;
  const std::vector<std::int32_t>& written_;
  Strategies steps_;
  std::unordered_map<Key, Win> done_;
};

}  // namespace

Forced unsaid_win(const Position& position) {
  if (const Forced quick = short_win(position); quick.move != kNoCell) return quick;
  const Threats& threats = position.threats();
  const Color us = position.turn();
  if (threats.any(us, kUnstoppable)) return {.plies = 3, .move = threats.first(us, kUnstoppable)};
  const Cell cell =
      threats.find(us, kFourThree, [&](Cell at) { return four_three_wins(position, at, us); });
  return {.plies = cell == kNoCell ? 0 : 5, .move = cell};
}

std::string certify(const Board& board, const std::vector<std::int32_t>& steps, int first) {
  return std::make_unique<Certifier>(board, steps)->certify(board, first);
}

}  // namespace pyengine
