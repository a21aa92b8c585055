#include "proof/strategy.hpp"

#include <algorithm>

#include "base/mix.hpp"

namespace pyengine {

Step Strategies::add(Cell move, int plies, Step otherwise, std::span<const Answer> answers) {
  if (2 * steps_.size() >= slots_.size()) {
    slots_.assign(2 * slots_.size(), kNoStep);
    for (Step old = 1; old < steps_.size(); ++old) {
      slot(steps_[old].move, steps_[old].otherwise, this->answers(old)) = old;
    }
  }
  Step& step = slot(move, otherwise, answers);
  if (step == kNoStep) {
    step = static_cast<Step>(steps_.size());
    steps_.push_back({.move = static_cast<std::int16_t>(move),
                      .otherwise = otherwise,
                      .first = static_cast<std::uint32_t>(answers_.size()),
                      .count = static_cast<std::uint32_t>(answers.size())});
    answers_.insert(answers_.end(), answers.begin(), answers.end());
  }
  steps_[step].plies = std::max(steps_[step].plies, static_cast<std::uint16_t>(plies));
  return step;
}

Step Strategies::with_move(Step step, Cell move, int plies) {
  if (move == steps_[step].move) {
    steps_[step].plies = std::max(steps_[step].plies, static_cast<std::uint16_t>(plies));
    return step;
  }
  const std::vector<Answer> table(answers(step).begin(), answers(step).end());
  return add(move, plies, otherwise(step), table);
}

Step Strategies::listed(Step step, Cell reply) const {
  const std::span<const Answer> table = answers(step);
  const auto found = std::ranges::lower_bound(table, reply, {}, &Answer::reply);
  return found != table.end() && found->reply == reply ? found->step : kNoStep;
}

bool Strategies::has_table(Step step, Step otherwise, std::span<const Answer> answers) const {
  return steps_[step].otherwise == otherwise && std::ranges::equal(this->answers(step), answers);
}

Step& Strategies::slot(Cell move, Step otherwise, std::span<const Answer> answers) {
  const auto pair = [](Cell cell, Step step) {
    return std::uint64_t{step} << 32 | static_cast<std::uint32_t>(cell);
  };
  std::uint64_t hash = mix(pair(move, otherwise));
  for (const Answer& answer : answers) hash = mix(hash ^ pair(answer.reply, answer.step));
  for (;; ++hash) {
    Step& step = slots_[hash & (slots_.size() - 1)];
    if (step == kNoStep || (steps_[step].move == move && has_table(step, otherwise, answers))) {
      return step;
    }
  }
}

}  // namespace pyengine
