// The keys.

import { goTo, redo, undo } from "./actions.js";
import { moveCursor, placeAtCursor } from "./board-input.js";
import { hint } from "./computer.js";
import { byId } from "./dom.js";
import { state } from "./store.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const back = () => goTo((ply) => ply - 1);
const forward = () => goTo((ply) => ply + 1);
const STEPS = { Home: () => goTo(() => 0), End: () => goTo(() => Infinity) };
const ON_GRAPH = {
  ...STEPS,
  ArrowLeft: back,
  ArrowDown: back,
  ArrowRight: forward,
  ArrowUp: forward,
};
const PLACING = { Enter: placeAtCursor, " ": placeAtCursor };
const ON_BOARD = {
  play: { ...PLACING, u: undo, r: redo, h: hint },
  analyse: { ...PLACING, ...STEPS, u: back, r: forward },
  setup: PLACING,
};

function actionFor({ key, target }) {
  if (target === byId("graph")) return ON_GRAPH[key];
  if (target.closest("dialog, select, [type=radio]")) return null;
  if (key in ARROWS) return () => moveCursor(...ARROWS[key]);
  if (target !== byId("grid") && target !== document.body) return null;
  return ON_BOARD[state.session.mode][key.length === 1 ? key.toLowerCase() : key];
}

export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}
