#include "eval/pattern_eval.hpp"

#include <memory>

#include "eval/payload.hpp"

namespace pyengine {

std::vector<std::array<std::uint8_t, kDirections>> patterns_of_codes() {
  std::vector<std::array<std::uint8_t, kDirections>> codes;
  for (std::uint8_t a = 0; a < kPatternCount; ++a) {
    for (std::uint8_t b = 0; b <= a; ++b) {
      for (std::uint8_t c = 0; c <= b; ++c) {
        for (std::uint8_t d = 0; d <= c; ++d) codes.push_back({d, c, b, a});
      }
    }
  }
  return codes;
}

std::vector<std::uint16_t> codes_of_quads() {
  std::vector<std::uint16_t> codes(kQuads);
  std::uint16_t code = 0;
  for (const auto& [a, b, c, d] : patterns_of_codes()) {
    std::array<int, kDirections> order{a, b, c, d};
    for (bool more = true; more; more = std::next_permutation(order.begin(), order.end())) {
      codes[order[0] | order[1] << 4 | order[2] << 8 | order[3] << 12] = code;
    }
    ++code;
  }
  return codes;
}

PatternWeights::PatternWeights(std::string_view payload)
    : values(kQuads), moves(std::size_t{kMoveContexts} * kQuads) {
  using Pairs = std::array<std::array<std::int16_t, 2>, kPatternCodes>;
  struct ByCode {
    Pairs values;
    std::array<Pairs, kMoveContexts> moves;
  };
  const auto file = std::make_unique<ByCode>();
  Payload reader(payload);
  reader.read(*file);
  reader.read(context_values);
  reader.read(near);
  reader.finish();

  const std::vector<std::uint16_t> codes = codes_of_quads();
  for (int quad = 1; quad < kQuads; ++quad) {  // quad 0, a stone or a wall, is worth nothing
    const auto [moving, waiting] = file->values[codes[quad]];
    values[quad] = moving + waiting * (std::int64_t{1} << 32);
    for (int context = 0; context < kMoveContexts; ++context) {
      moves[context * kQuads + quad] = file->moves[context][codes[quad]];
    }
  }
}

void PatternEval::reset(const Position& position, const PatternWeights& weights) {
  weights_ = &weights;
  PatternModel model;
  model.table = &position.table();
  model.patterns = position.table().patterns_by_index();
  model.values = weights.values.data();
  tracker_.reset(position, model);
  near_.prepare(weights.near, position.variant().stride());
}

void PatternEval::score_moves(const Position& position, const MoveList& moves,
                              std::int32_t* scores) {
  const auto& cells = tracker_.cells(position);
  const Color us = position.turn();
  const int context = move_context(position);
  const auto* const table = &weights_->moves[std::size_t{kQuads} * context];
  const std::int16_t* const last = near_.around(position, context, 0);
  const std::int16_t* const before = near_.around(position, context, 1);
  for (const Cell cell : moves) {
    *scores++ = table[PatternModel::quad(cells[cell], us)][0] +
                table[PatternModel::quad(cells[cell], !us)][1] + last[cell] + before[cell];
  }
}

}  // namespace pyengine
