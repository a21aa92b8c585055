// Gathers steps from provers and certificates, for a new certificate. Its points are packed
// offsets, so claims about different boards share the steps that they have in common.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "proof/certificate.hpp"
#include "proof/field.hpp"
#include "proof/strategy.hpp"

namespace pyengine {

class Library {
 public:
  // Where a copied step has each of its points.
  using Placing = std::function<Offset(Offset)>;

  // Copies a step, and all that it leads to. These throw std::invalid_argument.
  [[nodiscard]] Step take(const Certificate& from, Link step, const Placing& placing);
  // Copies a claim's steps, and returns it with links to the copies.
  [[nodiscard]] Claim take(const Certificate& from, Claim claim);
  // The table of `step`, which may be kNoStep for an empty one, after this move.
  [[nodiscard]] Step with_move(Step step, Offset move, int plies);
  // The claims' links are steps of this library.
  [[nodiscard]] std::string write(const std::vector<Claim>& claims) const {
    return write_certificate(steps_, claims);
  }

 private:
  friend class Translator;

  using Copies = std::unordered_map<Link, Step>;
  Step take(const Certificate& from, Link step, const Placing& placing, Copies& copies, int depth);

  Strategies steps_;
};

// Carries steps between a Library and the Strategies of one Field, which must outlive it.
class Translator {
 public:
  Translator(Library& library, Strategies& local, const Field& field)
      : library_(library.steps_), local_(local), field_(field) {}

  [[nodiscard]] Step to_board(Step step);
  [[nodiscard]] Step to_library(Step step);

 private:
  [[nodiscard]] Step copy_to_library(Step step);

  Strategies& library_;
  Strategies& local_;
  const Field& field_;
  // Each step's twin on the other side, if it has one yet.
  std::vector<Step> on_board_;
  std::vector<Step> in_library_;
};

// A certificate for one win, whose steps have the cells of this board.
[[nodiscard]] std::string certificate_of(const Board& board, Color winner, Strategies& steps,
                                         Step first, int plies);

}  // namespace pyengine
