#include "proof/library.hpp"

#include <algorithm>
#include <stdexcept>

namespace pyengine {
namespace {

constexpr int kDeepestStep = kMaxSide * kMaxSide / 2;

// Keeps the first answer to each reply, as a player would.
void put_in_order(std::vector<Answer>& answers) {
  std::ranges::stable_sort(answers, {}, &Answer::reply);
  const auto same_reply = [](const Answer& a, const Answer& b) { return a.reply == b.reply; };
  answers.erase(std::unique(answers.begin(), answers.end(), same_reply), answers.end());
}

}  // namespace

Step Library::take(const Certificate& from, Link step, const Placing& placing) {
  Copies copies;
  return take(from, step, placing, copies, 0);
}

Claim Library::take(const Certificate& from, Claim claim) {
  Copies copies;
  claim.for_each_link([&](Link& step) { step = take(from, step, std::identity{}, copies, 0); });
  return claim;
}

Step Library::take(const Certificate& from, Link step, const Placing& placing, Copies& copies,
                   int depth) {
  if (step == kNoLink) return kNoStep;
  if (const auto known = copies.find(step); known != copies.end()) return known->second;
  if (depth > kDeepestStep) throw std::invalid_argument("it is deeper than any game");
  const Certificate::Entry entry = from.entry(step);
  const Step otherwise = take(from, entry.otherwise, placing, copies, depth + 1);
  std::vector<Answer> answers;
  answers.reserve(entry.answers.size());
  for (const auto& [reply, next] : entry.answers) {
    answers.push_back({pack_offset(placing(reply)), take(from, next, placing, copies, depth + 1)});
  }
  put_in_order(answers);
  const Cell move = pack_offset(placing(entry.move));
  return copies[step] = steps_.add(move, entry.plies, otherwise, answers);
}

Step Library::with_move(Step step, Offset move, int plies) {
  return steps_.with_move(step, pack_offset(move), plies);
}

Step Translator::to_board(Step step) {
  on_board_.resize(library_.size());
  if (step == kNoStep) return kNoStep;
  if (on_board_[step] != kNoStep) return on_board_[step];
  const Step otherwise = to_board(library_.otherwise(step));
  std::vector<Answer> answers;
  for (const Answer& answer : library_.answers(step)) {
    Cell reply = field_.cell_at(unpack_offset(answer.reply));
    // The plane has every point, so one that its field lacks is put outside the fence.
    if (reply == kNoCell && field_.is_plane()) reply = 0;
    if (reply != kNoCell) answers.push_back({reply, to_board(answer.step)});
  }
  put_in_order(answers);
  const Cell move = field_.cell_at(unpack_offset(library_.move(step)));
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
  const auto packed = [&](Cell cell) {
    if (cell == kNoCell) return pack_offset({});  // the loser is to move, so any point will do
    return pack_offset(field_.portable_offset_of(cell));
  };
  const Step otherwise = copy_to_library(local_.otherwise(step));
  std::vector<Answer> answers;
  for (const Answer& answer : local_.answers(step)) {
    answers.push_back({packed(answer.reply), copy_to_library(answer.step)});
  }
  put_in_order(answers);
  const Step copy = library_.add(packed(local_.move(step)), local_.plies(step), otherwise, answers);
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
  const Field field(board, winner, origin);
  const Step step = Translator(library, steps, field).to_library(first);
  return library.write(
      {{.board = board, .winner = winner, .origin = origin, .plies = plies, .step = step}});
}

}  // namespace pyengine
