#include "check.hpp"
#include "search/evaluator.hpp"

namespace pyengine::tests {
namespace {

// The value after these moves, with one asked for at every ply on the way. kNoCell is a pass.
int value_after(const Board& root, Evaluation evaluation, std::initializer_list<Cell> moves) {
  Settings settings = *shipped();
  settings.evaluation = evaluation;
  const auto position = std::make_unique<Position>();
  const auto evaluator = std::make_unique<Evaluator>();
  position->reset(root, settings.crop());
  evaluator->reset(*position, settings);
  int value = 0;
  for (const Cell move : moves) {
    if (move == kNoCell) {
      position->pass();
    } else {
      position->make(move);
    }
    position->scan();
    value = evaluator->value(*position);
  }
  return value;
}

TEST(a_pass_changes_only_the_turn) {
  const Board root = played("b2 c3 c1 a3");
  const Cell black = root.variant().cell(3, 1);
  const Cell white = root.variant().cell(0, 0);
  for (const Evaluation evaluation : {Evaluation::kNetwork, Evaluation::kPatterns}) {
    CHECK(value_after(root, evaluation, {kNoCell, white, black, kNoCell}) ==
          value_after(root, evaluation, {black, white}));
  }
}

}  // namespace
}  // namespace pyengine::tests
