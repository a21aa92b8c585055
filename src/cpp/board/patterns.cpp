#include "board/patterns.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace pyengine {
namespace {

// Classifies one colour's lines from the rule's win test, by memoised recursion. A line is two
// bit masks, with our stone already on the centre; only wins through the centre count.
class Classifier {
 public:
  Classifier(const Variant& variant, Color color)
      : variant_(variant), color_(color), reach_(variant.reach()), length_(2 * reach_ + 1) {
    ternary_.resize(std::size_t{1} << length_);
    for (unsigned mask = 1; mask < ternary_.size(); ++mask) {
      ternary_[mask] = 3 * ternary_[mask >> 1] + (mask & 1);
    }
    known_.resize(std::size_t{2} * ternary_.back() + 1, kOccupied);
  }

  Pattern classify(unsigned own, unsigned blocked) {
    own |= 1U << reach_;
    Pattern& known = known_[ternary_[own] + 2 * ternary_[blocked]];
    if (known == kOccupied) known = derive(own, blocked);
    return known;
  }

 private:
  Pattern derive(unsigned own, unsigned blocked) {
    const int run = std::countr_one(own >> reach_) + std::countl_one(own << (32 - reach_));
    if (variant_.wins(color_, run)) return kFive;
    if (run > variant_.connect()) return variant_.has_fouls(color_) ? kFoul : kDead;

    std::array<unsigned, kPatternCount> giving{};  // the cells where one more stone gives each
    for (int i = 0; i < length_; ++i) {
      const unsigned cell = 1U << i;
      if (((own | blocked) & cell) == 0) giving[classify(own | cell, blocked)] |= cell;
    }
    return giving[kFive] != 0 ? four(giving[kFive]) : below_four(giving);
  }

  [[nodiscard]] Pattern four(unsigned winning) const {
    if (std::has_single_bit(winning)) return kClosedFour;
    const bool straight = (winning & (winning >> variant_.connect())) != 0;
    return variant_.has_fouls(color_) && !straight ? kFoul : kOpenFour;
  }

  static Pattern below_four(const std::array<unsigned, kPatternCount>& giving) {
    if (giving[kOpenFour] != 0) {
      return std::has_single_bit(giving[kOpenFour]) ? kOpenThree : kWideThree;
    }
    if (giving[kClosedFour] != 0) return kClosedThree;
    const int to_three = std::popcount(giving[kOpenThree] | giving[kWideThree]);
    if (to_three >= 4) return kWidestTwo;
    if (to_three > 0) return to_three == 3 ? kWideTwo : kOpenTwo;
    if (giving[kClosedThree] != 0) return kClosedTwo;
    if ((giving[kOpenTwo] | giving[kWideTwo] | giving[kWidestTwo]) != 0) return kOpenOne;
    return giving[kClosedTwo] != 0 ? kClosedOne : kDead;
  }

  Variant variant_;
  Color color_;
  int reach_;
  int length_;
  std::vector<unsigned> ternary_;  // a bit mask read as base 3
  std::vector<Pattern> known_;
};

// A foul passes for an open four, so that the vector pass flags it for the exact test.
unsigned line_bits(Pattern pattern) {
  if (pattern == kFive) return kLineFive;
  if (pattern == kOpenFour || pattern == kFoul) return kLineThreat | kLineFour | kLineOpenFour;
  if (pattern == kClosedFour) return kLineThreat | kLineFour;
  return is_open_three(pattern) ? unsigned{kLineThreat} : 0U;
}

// Half of a key, and its cells as the bit masks that the Classifier takes.
struct Side {
  unsigned key = 0;
  std::array<unsigned, 2> marked{};  // per colour: its stones and the walls
};

std::vector<Side> sides(int reach, int towards) {
  std::vector<Side> found;
  for (const unsigned key : side_keys(reach, towards)) {
    Side& side = found.emplace_back(Side{.key = key, .marked = {}});
    for (int bit = 0; bit < 4 * reach + 2; ++bit) {
      side.marked[bit % 2] |= ((key >> bit) & 1) << (bit / 2);
    }
  }
  return found;
}

template <int kConnect, Rule kRule>
const PatternTable& shared_table() {
  // Never freed: a search thread may still be reading it while the process exits.
  static const auto* const table = new PatternTable(Variant(kMaxSide, kMaxSide, kConnect, kRule));
  return *table;
}

}  // namespace

PatternTable::PatternTable(const Variant& variant)
    : reach_(variant.reach()),
      patterns_(std::size_t{4} << (4 * reach_)),
      threats_(patterns_.size()),
      shape_patterns_(kShapes),
      shape_threats_(kShapes) {
  const std::vector<Side> before = sides(reach_, -1);
  const std::vector<Side> after = sides(reach_, 1);
  for (const Color color : {kBlack, kWhite}) {
    Classifier classifier(variant, color);
    for (const Side& high : after) {
      for (const Side& low : before) {
        const unsigned blocked = low.marked[!color] | high.marked[!color];
        const unsigned own = (low.marked[color] | high.marked[color]) & ~blocked;
        const Pattern pattern = classifier.classify(own, blocked);
        const unsigned key = low.key | high.key;
        patterns_[key] |= static_cast<std::uint8_t>(for_color(pattern, color));
        threats_[key] |= static_cast<std::uint8_t>(for_color(line_bits(pattern), color));
        if (reach_ != kShapeReach) continue;
        shape_patterns_[shape_of_key(key)] = patterns_[key];
        shape_threats_[shape_of_key(key)] = threats_[key];
      }
    }
  }
}

const PatternTable& PatternTable::of(const Variant& variant) {
  if (variant.rule() == Rule::kStandard) return shared_table<5, Rule::kStandard>();
  if (variant.rule() == Rule::kRenju) return shared_table<5, Rule::kRenju>();
  switch (variant.connect()) {
    case 3:
      return shared_table<3, Rule::kFreestyle>();
    case 4:
      return shared_table<4, Rule::kFreestyle>();
    case 5:
      return shared_table<5, Rule::kFreestyle>();
    default:
      return shared_table<6, Rule::kFreestyle>();
  }
}

}  // namespace pyengine
