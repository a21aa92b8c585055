#include "board/patterns.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "board/cells.hpp"

namespace pyengine {

// One colour's view of a line, as bit masks, with its stone already on the centre.
struct LineMasks {
  unsigned own;
  unsigned theirs;
  unsigned walls;

  [[nodiscard]] unsigned blocked() const { return theirs | walls; }
};

// Classifies one colour's lines from the rule's win test, by memoised recursion. Only wins through
// the centre count.
class Classifier {
 public:
  Classifier(const Variant& variant, Color color)
      : variant_(variant), color_(color), reach_(variant.reach()), length_(2 * reach_ + 1) {
    ternary_.resize(std::size_t{1} << length_);
    for (unsigned mask = 1; mask < ternary_.size(); ++mask) {
      ternary_[mask] = 3 * ternary_[mask >> 1] + (mask & 1);
    }
    known_.resize((std::size_t{2} * ternary_.back() + 1) * (variant.is_caro() ? 4 : 1), kOccupied);
  }

  Pattern classify(const LineMasks& line) {
    std::size_t index = ternary_[line.own] + 2 * ternary_[line.blocked()];
    if (variant_.is_caro()) {  // only there does it matter what the nearest obstacles are
      const unsigned below = (1U << reach_) - 1;
      const unsigned above = line.blocked() & ~below;
      index = 4 * index + ((above & -above & line.walls) != 0 ? 2 : 0) +
              ((std::bit_floor(line.blocked() & below) & line.walls) != 0 ? 1 : 0);
    }
    Pattern& known = known_[index];
    if (known == kOccupied) known = derive(line);
    return known;
  }

 private:
  Pattern derive(const LineMasks& line) {
    const int ahead = std::countr_one(line.own >> reach_);
    const int behind = std::countl_one(line.own << (32 - reach_));
    const bool shut_in =
        (line.theirs >> (reach_ + ahead) & (line.theirs << (behind + 1)) >> reach_ & 1) != 0;
    if (variant_.wins(color_, ahead + behind, shut_in)) return kFive;
    if (ahead + behind > variant_.connect()) return variant_.has_fouls(color_) ? kFoul : kDead;

    std::array<unsigned, kPatternCount> giving{};  // the cells where one more stone gives each
    for_each_bit(empty(line), 0, [&](int i) {
      giving[classify({line.own | 1U << i, line.theirs, line.walls})] |= 1U << i;
    });
    return giving[kFive] != 0 ? four(line, giving[kFive]) : below_four(giving);
  }

  [[nodiscard]] unsigned empty(const LineMasks& line) const {
    return ~(line.own | line.blocked()) & ((1U << length_) - 1);
  }

  Pattern four(const LineMasks& line, unsigned winning) {
    if (std::has_single_bit(winning)) return kClosedFour;
    if (variant_.is_caro()) {
      // O_XXXX__ : a stone on the right blocks one five and shuts in the other.
      bool stopped = false;
      for_each_bit(empty(line), 0, [&](int i) {
        stopped = stopped || !is_four(classify({line.own, line.theirs | 1U << i, line.walls}));
      });
      return stopped ? kClosedFour : kOpenFour;
    }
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

namespace {

// A foul passes for an open four, so that the vector pass flags it for the exact test.
unsigned line_bits(Pattern pattern) {
  if (pattern == kFive) return kLineFive;
  if (pattern == kOpenFour || pattern == kFoul) return kLineThreat | kLineFour | kLineOpenFour;
  if (pattern == kClosedFour) return kLineThreat | kLineFour;
  return is_open_three(pattern) ? unsigned{kLineThreat} : 0U;
}

// A key's cells as bit masks.
struct Marks {
  unsigned key = 0;
  std::array<unsigned, 2> marked{};  // per colour: its stones and the walls

  Marks(unsigned cells, int reach) : key(cells) {
    for (int bit = 0; bit < 4 * reach + 2; ++bit) {
      marked[bit % 2] |= ((key >> bit) & 1) << (bit / 2);
    }
  }
};

LineMasks with_centre(unsigned own, unsigned theirs, int reach) {
  return {.own = (own & ~theirs) | 1U << reach, .theirs = theirs & ~own, .walls = own & theirs};
}

std::vector<Marks> sides(int reach, int towards) {
  std::vector<Marks> found;
  for (const unsigned key : side_keys(reach, towards)) found.emplace_back(key, reach);
  return found;
}

template <typename Patterns, int kConnect, Rule kRule>
const Patterns& shared_patterns() {
  // Never freed: a search thread may still be reading it while the process exits.
  static const auto* const made = new Patterns(Variant(kMaxSide, kMaxSide, kConnect, kRule));
  return *made;
}

template <typename Patterns>
const Patterns& patterns_for(const Variant& variant) {
  if (variant.rule() == Rule::kStandard) return shared_patterns<Patterns, 5, Rule::kStandard>();
  if (variant.rule() == Rule::kRenju) return shared_patterns<Patterns, 5, Rule::kRenju>();
  if (variant.rule() == Rule::kCaro) return shared_patterns<Patterns, 5, Rule::kCaro>();
  if (variant.rule() == Rule::kCaro6) return shared_patterns<Patterns, 5, Rule::kCaro6>();
  switch (variant.connect()) {
    case 3:
      return shared_patterns<Patterns, 3, Rule::kFreestyle>();
    case 4:
      return shared_patterns<Patterns, 4, Rule::kFreestyle>();
    case 5:
      return shared_patterns<Patterns, 5, Rule::kFreestyle>();
    default:
      return shared_patterns<Patterns, 6, Rule::kFreestyle>();
  }
}

}  // namespace

PatternTable::PatternTable(const Variant& variant)
    : reach_(variant.reach()),
      patterns_(std::size_t{4} << (4 * reach_)),
      threats_(patterns_.size()),
      shape_patterns_(kShapes),
      shape_threats_(kShapes) {
  const std::vector<Marks> before = sides(reach_, -1);
  const std::vector<Marks> after = sides(reach_, 1);
  for (const Color color : {kBlack, kWhite}) {
    Classifier classifier(variant, color);
    for (const Marks& high : after) {
      for (const Marks& low : before) {
        const unsigned own = low.marked[color] | high.marked[color];
        const unsigned theirs = low.marked[!color] | high.marked[!color];
        const Pattern pattern = classifier.classify(with_centre(own, theirs, reach_));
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
  return patterns_for<PatternTable>(variant);
}

PatternMemo::PatternMemo(const Variant& variant)
    : reach_(variant.reach()),
      classifiers_{std::make_unique<Classifier>(variant, kBlack),
                   std::make_unique<Classifier>(variant, kWhite)} {}

const PatternMemo& PatternMemo::of(const Variant& variant) {
  return patterns_for<PatternMemo>(variant);
}

Pattern PatternMemo::at(Window window, Color color) const {
  if (content(window) != 0) return kOccupied;
  const Marks line(line_key(window, reach_), reach_);
  return classifiers_[color]->classify(
      with_centre(line.marked[color], line.marked[!color], reach_));
}

}  // namespace pyengine
