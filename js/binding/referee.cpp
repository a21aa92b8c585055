// The rules, for the page's own thread.
#include <optional>
#include <vector>

#include "binding.hpp"
#include "board/stable_key.hpp"

namespace pyengine::js {
namespace {

Rule read_rule(const std::string& name) {
  std::string known;
  for (const auto& [rule, text] : bindings::kRuleNames) {
    if (name == text) return rule;
    known += std::string(known.empty() ? "" : ", ") + text;
  }
  throw std::invalid_argument("unknown rule \"" + name.substr(0, 40) + "\": choose from " + known);
}

// Holds one board at a time, so that a JavaScript Board owns no memory that it would have to free.
class Referee {
 public:
  val load(const val& position) {
    board_ = read_board(position);
    return {};
  }

  val push(int index) {
    board_->push(index % variant().width(), index / variant().width());
    return {};
  }

  val pop() {
    board_->pop();
    return {};
  }

  val all_points() {
    return points_where([](Cell) { return true; });
  }
  val legal_moves() {
    return points_where([&](Cell cell) { return board_->is_legal(cell); });
  }
  val forbidden_moves() {
    if (board_->state() != State::kPlaying && board_->state() != State::kNoLegalMove) {
      return val::array();
    }
    return points_where(
        [&](Cell cell) { return board_->lines().is_empty(cell) && !board_->is_legal(cell); });
  }

  val stone(int index) {
    for (const Color color : {kBlack, kWhite}) {
      if (board_->lines().holds(variant().cell_at(index), color)) return color_word(color);
    }
    return val::null();
  }

  // An index of -1 stands for any point off the board.
  val why_illegal(int index) {
    const int width = variant().width();
    const std::string sentence = pyengine::why_illegal(*board_, index % width, index / width);
    return sentence.empty() ? val::null() : val(sentence);
  }

  val threats(bool white) {
    return array_of(threats_of(*board_, white ? kWhite : kBlack), [&](const LineThreat& threat) {
      val found = val::object();
      found.set("kind", threat.name());
      found.set("stones", points(variant(), threat.stones));
      found.set("defences", points(variant(), threat.defences));
      return found;
    });
  }

  val key(bool symmetric) { return val(stable_key(*board_, symmetric)); }

  val outcome() {
    const State state = board_->state();
    if (state == State::kPlaying) return val::null();
    const bool won = state == State::kBlackWon || state == State::kWhiteWon;
    val found = val::object();
    found.set("winner",
              won ? color_word(state == State::kBlackWon ? kBlack : kWhite) : val::null());
    found.set("termination", won ? val("line") : name_of(bindings::kStateNames, state));
    found.set("winningLine", points(variant(), board_->winning_line()));
    return found;
  }

 private:
  [[nodiscard]] const Variant& variant() const { return board_->variant(); }

  template <typename Test>
  val points_where(Test&& test) const {
    std::vector<Cell> cells;
    variant().for_each_cell([&](Cell cell) {
      if (test(cell)) cells.push_back(cell);
    });
    return points(variant(), cells);
  }

  std::optional<Board> board_;
};

}  // namespace

Board read_board(const val& position) {
  const auto indices = [&](const char* field) {
    return emscripten::convertJSArrayToNumberVector<int>(position[field]);
  };
  const Variant variant(position["width"].as<int>(), position["height"].as<int>(),
                        position["connect"].as<int>(),
                        read_rule(position["rule"].as<std::string>()));
  const Color first = position["first"].as<std::string>() == "white" ? kWhite : kBlack;
  Board board(variant, indices("black"), indices("white"), first, indices("blocked"));
  for (const int index : indices("moves")) {
    board.push(index % variant.width(), index / variant.width());
  }
  return board;
}

EMSCRIPTEN_BINDINGS(referee) {
  emscripten::class_<Referee>("Referee")
      .constructor<>()
      .function("load", &Guarded<&Referee::load>::call)
      .function("push", &Guarded<&Referee::push>::call)
      .function("pop", &Guarded<&Referee::pop>::call)
      .function("points", &Guarded<&Referee::all_points>::call)
      .function("legalMoves", &Guarded<&Referee::legal_moves>::call)
      .function("forbiddenMoves", &Guarded<&Referee::forbidden_moves>::call)
      .function("stone", &Guarded<&Referee::stone>::call)
      .function("whyIllegal", &Guarded<&Referee::why_illegal>::call)
      .function("threats", &Guarded<&Referee::threats>::call)
      .function("key", &Guarded<&Referee::key>::call)
      .function("outcome", &Guarded<&Referee::outcome>::call);
}

}  // namespace pyengine::js
