#include "engine/probe.hpp"

#include <stdexcept>

#include "search/fours.hpp"

namespace pyengine {

Probe::Probe(const Board& board, std::shared_ptr<Settings> settings)
    : settings_(std::move(settings)) {
  position_.reset(board, settings_->crop());
  evaluator_.reset(position_, *settings_);
}

void Probe::make(int index) {
  if (position_.ply() == kMaxPly) throw std::out_of_range("too many moves");
  position_.make(empty_cell(index));
  position_.scan();
}

void Probe::unmake() {
  if (position_.ply() == 0) throw std::out_of_range("no move to take back");
  position_.unmake();
}

std::vector<int> Probe::threats(bool white, Threat threat) const {
  MoveList cells;
  const Color color = white ? kWhite : kBlack;
  if (position_.threats().any(color, threat)) {
    position_.threats().for_each(color, threat, [&](Cell cell) { cells.add(cell); });
  }
  return indices(cells);
}

std::vector<int> Probe::region() {
  MoveList cells;
  position_.add_moves(cells);
  if (cells.empty()) position_.add_moves(cells, Scope::kOutside);
  return indices(cells);
}

std::pair<int, std::vector<int>> Probe::judged() const { return with_indices(judge(position_)); }

std::pair<int, std::vector<int>> Probe::fours() {
  return with_indices(FoursSearch(position_).find());
}

std::pair<int, std::vector<int>> Probe::moves() {
  MoveList cells;
  const int plies = candidates(position_, cells);
  return {plies, indices(cells)};
}

int Probe::value() { return evaluator_.value(position_); }

std::vector<int> Probe::move_scores(const std::vector<int>& moves) {
  MoveList cells;
  for (const int index : moves) cells.add_once(empty_cell(index));
  std::vector<int> scores(MoveList::kCapacity);
  evaluator_.score_moves(position_, cells, scores.data());
  scores.resize(static_cast<std::size_t>(cells.size()));
  return scores;
}

std::int64_t Probe::cycle(const std::vector<int>& moves, int rounds, bool evaluate) {
  MoveList cells;
  for (const int index : moves) cells.add_once(empty_cell(index));
  std::int64_t sum = 0;
  for (int round = 0; round < rounds && position_.ply() < kMaxPly; ++round) {
    for (const Cell cell : cells) {
      position_.make(cell);
      position_.scan();
      sum += evaluate ? value() : value_context(position_);
      position_.unmake();
    }
  }
  return sum;
}

Cell Probe::empty_cell(int index) const {
  const Variant& variant = position_.variant();
  if (index < 0 || index >= variant.area() || !position_.empty().contains(variant.cell_at(index))) {
    throw std::out_of_range("not an empty cell");
  }
  return variant.cell_at(index);
}

std::vector<int> Probe::indices(const MoveList& cells) const {
  std::vector<int> result;
  result.reserve(static_cast<std::size_t>(cells.size()));
  for (const Cell cell : cells) result.push_back(position_.variant().index(cell));
  return result;
}

std::pair<int, std::vector<int>> Probe::with_indices(Forced forced) const {
  MoveList cells;
  for (const Cell cell : forced.blocks()) {
    if (cell != kNoCell) cells.add(cell);
  }
  return {forced.plies, indices(cells)};
}

}  // namespace pyengine
