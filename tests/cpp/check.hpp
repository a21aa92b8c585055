// A very small test harness, so that the core's tests need nothing but a compiler.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine/engine.hpp"

namespace pyengine::tests {

struct Case {
  const char* file;
  const char* name;
  void (*run)();
};

inline std::vector<Case>& cases() {
  static std::vector<Case> all;
  return all;
}

inline bool enrol(const Case& test) noexcept {
  cases().push_back(test);
  return true;
}

inline void check(bool holds, const char* text, int line) {
  if (!holds) throw std::logic_error("line " + std::to_string(line) + ": not so: " + text);
}

// The message of the `Error` that `action` throws, or "" if it throws nothing.
template <typename Error, typename Action>
std::string complaint(Action&& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

inline const std::shared_ptr<Settings>& shipped() {
  static const auto settings = load_settings(PYENGINE_DATA_DIR);
  return settings;
}

// The board after moves such as "h8 i9".
inline Board played(const std::string& moves, int side = 18, Rule rule = Rule::kFreestyle) {
  Board board(Variant(side, side, 5, rule));
  std::istringstream words(moves);
  char column = 0;
  for (int row = 0; words >> column >> row;) {
    check(board.push(column - 'a', row - 1) == Refusal::kNone, "the moves are legal", __LINE__);
  }
  return board;
}

// An even position, which no search finishes.
inline Board quiet() { return played("j10 k11 o10 j11"); }

inline Request within(const Limits& limits) {
  Request request;
  request.limits = limits;
  return request;
}

}  // namespace pyengine::tests

#define TEST(name)                                                              \
  void name();                                                                  \
  [[maybe_unused]] const bool name##_enrolled = enrol({__FILE__, #name, name}); \
  void name()

#define CHECK(...) check((__VA_ARGS__), #__VA_ARGS__, __LINE__)
