#include "solver/library.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/crc32.hpp"

namespace pyengine {
namespace {

constexpr int kFrameSide = 2 * kMaxSide;
constexpr int kDeepestStep = kMaxSide * kMaxSide / 2;
constexpr std::uint32_t kPopularLinks = 4;  // a step with this many links to it gets a short code

// A Library's cells are those of a board large enough for any offset.
Cell frame_cell(Offset offset) {
  if (std::max(std::abs(offset.x), std::abs(offset.y)) >= kMaxSide) {
    throw std::invalid_argument("it has a point that is on no board");
  }
  return (offset.y + kMaxSide) * kFrameSide + offset.x + kMaxSide;
}

Offset frame_offset(Cell cell) {
  return {cell % kFrameSide - kMaxSide, cell / kFrameSide - kMaxSide};
}

// Keeps the first answer to each reply, as a player would.
void put_in_order(std::vector<Answer>& answers) {
  std::ranges::stable_sort(answers, {}, &Answer::reply);
  answers.erase(std::ranges::unique(answers, {}, &Answer::reply).begin(), answers.end());
}

void put_number(std::string& out, std::int64_t value) {
  for (; value >= 128; value >>= 7) out += static_cast<char>(value | 128);
  out += static_cast<char>(value);
}

void put_word(std::string& out, std::uint32_t value) {
  for (int shift = 0; shift < 32; shift += 8) out += static_cast<char>(value >> shift);
}

void put_point(std::string& out, Offset point, Offset from) {
  const int x = point.x - from.x;
  const int y = point.y - from.y;
  if (std::max(std::abs(x), std::abs(y)) <= Offset::kNear) {
    out += static_cast<char>((y + Offset::kNear) * (2 * Offset::kNear + 1) + x + Offset::kNear);
    return;
  }
  out += '\xFF';
  put_number(out, x + Offset::kFar);
  put_number(out, y + Offset::kFar);
}

class CertificateWriter {
 public:
  CertificateWriter(const Strategies& steps, const std::vector<Claim>& claims)
      : steps_(steps), links_(steps.size()), ranks_(steps.size(), -1), places_(steps.size()) {
    for (const Claim& claim : claims) {
      links_[claim.step] = 1;
      for (const Case& each : claim.cases) links_[each.step] = 1;
    }
    const std::vector<Step> popular = count_links();
    std::string body;
    for (Step step = 1; step < steps.size(); ++step) {
      if (links_[step] != 0) put_step(body, step);
    }
    bytes_ = kCertificateMagic;
    put_number(bytes_, kCertificateVersion);
    put_number(bytes_, std::ssize(popular));
    for (const Step step : popular) put_word(bytes_, places_[step]);
    put_number(bytes_, std::ssize(body));
    bytes_ += body;
    put_number(bytes_, std::ssize(claims));
    for (const Claim& claim : claims) put_claim(claim);
    put_word(bytes_, crc32(bytes_));
  }

  [[nodiscard]] std::string& bytes() { return bytes_; }

 private:
  // Returns the popular steps, those with the most links first.
  std::vector<Step> count_links() {
    std::vector<Step> popular;
    for (auto step = static_cast<Step>(steps_.size() - 1); step > 0; --step) {
      if (links_[step] == 0) continue;
      if (links_[step] >= kPopularLinks) popular.push_back(step);
      ++links_[steps_.otherwise(step)];
      for (const Answer& answer : steps_.answers(step)) ++links_[answer.step];
    }
    std::ranges::stable_sort(popular, std::greater{}, [&](Step step) { return links_[step]; });
    for (std::size_t rank = 0; rank < popular.size(); ++rank) {
      ranks_[popular[rank]] = static_cast<std::int32_t>(rank);
    }
    return popular;
  }

  void put_step(std::string& out, Step step) {
    places_[step] = static_cast<std::uint32_t>(out.size());
    const auto put_link = [&](Step to) {
      const std::int64_t back = places_[step] - places_[to];
      const bool by_rank = ranks_[to] >= 0 && (back >= 64 || ranks_[to] < 64);
      put_number(out, to == kNoStep ? 0 : by_rank ? 2 * std::int64_t{ranks_[to]} + 1 : 2 * back);
    };
    const Offset move = frame_offset(steps_.move(step));
    put_point(out, move, {});
    put_number(out, steps_.plies(step));
    put_link(steps_.otherwise(step));
    put_number(out, std::ssize(steps_.answers(step)));
    for (const Answer& answer : steps_.answers(step)) {
      put_point(out, frame_offset(answer.reply), move);
      put_link(answer.step);
    }
  }

  void put_claim(const Claim& claim) {
    const Variant& variant = claim.board.variant();
    for (const int number :
         {variant.width(), variant.height(), variant.connect(), static_cast<int>(variant.rule()),
          int{claim.winner}, int{claim.board.turn()}}) {
      put_number(bytes_, number);
    }
    for (const Color color : {kBlack, kWhite}) {
      const std::vector<int> stones = claim.board.lines().stones(color);
      put_number(bytes_, std::ssize(stones));
      for (const int stone : stones) put_number(bytes_, stone);
    }
    put_number(bytes_, variant.index(claim.origin));
    put_number(bytes_, claim.plies);
    put_number(bytes_, places_[claim.step]);
    put_number(bytes_, std::ssize(claim.cases));
    for (const Case& each : claim.cases) {
      put_number(bytes_, variant.index(each.reply));
      put_number(bytes_, each.symmetry);
      put_number(bytes_, places_[each.step]);
    }
  }

  const Strategies& steps_;
  std::vector<std::uint32_t> links_;  // how many lead to each step; none if it is not needed
  std::vector<std::int32_t> ranks_;
  std::vector<std::uint32_t> places_;
  std::string bytes_;
};

}  // namespace

std::vector<Step> Library::take(const Certificate& from, const std::vector<Link>& steps,
                                int symmetry) {
  Copies copies;
  std::vector<Step> taken;
  taken.reserve(steps.size());
  for (const Link step : steps) taken.push_back(take(from, step, symmetry, copies, 0));
  return taken;
}

Step Library::take(const Certificate& from, Link step, int symmetry, Copies& copies, int depth) {
  if (step == kNoLink) return kNoStep;
  if (const auto known = copies.find(step); known != copies.end()) return known->second;
  if (depth > kDeepestStep) throw std::invalid_argument("it is deeper than any game");
  const Certificate::Entry entry = from.entry(step);
  const Step otherwise = take(from, entry.otherwise, symmetry, copies, depth + 1);
  std::vector<Answer> answers;
  answers.reserve(entry.answers.size());
  for (const auto& [reply, next] : entry.answers) {
    answers.push_back(
        {frame_cell(reply.turned(symmetry)), take(from, next, symmetry, copies, depth + 1)});
  }
  put_in_order(answers);
  const Cell move = frame_cell(entry.move.turned(symmetry));
  return copies[step] = steps_.add(move, entry.plies, otherwise, answers);
}

Step Library::with_move(Step step, Offset move, int plies) {
  return steps_.with_move(step, frame_cell(move), plies);
}

std::string Library::write(const std::vector<Claim>& claims) const {
  return std::move(CertificateWriter(steps_, claims).bytes());
}

Step Translator::to_board(Step step) {
  on_board_.resize(library_.size());
  if (step == kNoStep) return kNoStep;
  if (on_board_[step] != kNoStep) return on_board_[step];
  const Step otherwise = to_board(library_.otherwise(step));
  std::vector<Answer> answers;
  for (const Answer& answer : library_.answers(step)) {
    const Cell reply = frame_offset(answer.reply).from(origin_, variant_);
    if (reply != kNoCell) answers.push_back({reply, to_board(answer.step)});
  }
  const Cell move = frame_offset(library_.move(step)).from(origin_, variant_);
  const Step local = local_.add(move, library_.plies(step), otherwise, answers);
  in_library_.resize(local_.size());
  if (in_library_[local] == kNoStep) in_library_[local] = step;
  return on_board_[step] = local;
}

Step Translator::to_library(Step step) {
  in_library_.resize(local_.size());
  const Step copy = copy_to_library(step);
  // Steps that were here already may have met longer games since.
  for (Step each = 1; each < on_board_.size(); ++each) {
    library_.with_move(each, library_.move(each), local_.plies(on_board_[each]));
  }
  return copy;
}

Step Translator::copy_to_library(Step step) {
  if (step == kNoStep || in_library_[step] != kNoStep) return in_library_[step];
  const auto in_frame = [&](Cell cell) {
    if (cell == kNoCell) return frame_cell({});  // the loser is to move, so any point will do
    return frame_cell(Offset::between(origin_, cell, variant_));
  };
  const Step otherwise = copy_to_library(local_.otherwise(step));
  std::vector<Answer> answers;
  for (const Answer& answer : local_.answers(step)) {
    answers.push_back({in_frame(answer.reply), copy_to_library(answer.step)});
  }
  const Step copy =
      library_.add(in_frame(local_.move(step)), local_.plies(step), otherwise, answers);
  on_board_.resize(library_.size());
  on_board_[copy] = step;
  return in_library_[step] = copy;
}

std::string certificate_of(const Board& board, Color winner, Strategies& steps, Step first,
                           int plies) {
  const Variant& variant = board.variant();
  const Cell move = steps.move(first);
  const Cell origin =
      move != kNoCell ? move : variant.cell(variant.width() / 2, variant.height() / 2);
  Library library;
  const Step step = Translator(library, steps, variant, origin).to_library(first);
  return library.write(
      {{.board = board, .winner = winner, .origin = origin, .plies = plies, .step = step}});
}

}  // namespace pyengine
