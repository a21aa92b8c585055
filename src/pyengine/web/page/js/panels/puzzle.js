// The card of a puzzle: the task, and what the last move was worth.

import { all, byId, enable, onPress, setText, showText } from "../base/dom.js";
import { leavePuzzle, newPuzzle, showMove } from "../game/puzzle.js";
import { capital, counted } from "../game/words.js";

const lengths = all("#puzzle [name=length]");

function texts({ isWanted, error, left, remark }, { turn, outcome }) {
  if (isWanted) return ["Looking for a puzzle…"];
  if (error) return ["No puzzle", error.message];
  if (outcome) return ["Solved", remark];
  return [
    `${capital(turn)} wins in ${counted(left, "move")}`,
    remark ?? "Find the first move. Only one wins that fast.",
  ];
}

export function renderPuzzle({ session: { puzzle }, position }) {
  if (!puzzle) return;
  const [task, remark] = texts(puzzle, position);
  setText(byId("puzzle-task"), task);
  showText("puzzle-remark", remark);
  byId("puzzle-remark").className = puzzle.wrong || puzzle.error ? "error" : "muted";
  for (const radio of lengths) radio.checked = Number(radio.value) === puzzle.moves;
  enable("puzzle-show", puzzle.solution.length > 0);
}

for (const radio of lengths) radio.addEventListener("change", () => newPuzzle(Number(radio.value)));
onPress("puzzle-show", showMove);
for (const id of ["puzzle-start", "puzzle-next"]) onPress(id, () => newPuzzle());
onPress("puzzle-leave", leavePuzzle);
