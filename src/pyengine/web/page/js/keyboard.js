// The keys. They work wherever the focus is, except for those that the focused control needs.

import { byId } from "./base/dom.js";
import { moveCursor, placeAtCursor } from "./board/input.js";
import { hint } from "./engine/computer.js";
import { back, first, forward, last, sideways } from "./game/actions.js";
import { redo, undo } from "./game/play.js";
import { showMove } from "./game/puzzle.js";
import { state } from "./game/store.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const SHORTCUTS = {
  play: { u: undo, r: redo, h: hint },
  analyse: {
    u: back,
    r: forward,
    Home: first,
    End: last,
    ArrowLeft: back,
    ArrowRight: forward,
    ArrowUp: () => sideways(-1),
    ArrowDown: () => sideways(1),
  },
  setup: {},
  puzzle: { h: showMove },
};

function actionFor({ key, target, shiftKey, repeat }) {
  if (document.querySelector("dialog[open]")) return null;
  if (target.matches("textarea, [type=number]")) return null;
  if (key in ARROWS && target.matches("[type=radio]")) return null;
  if (["ArrowUp", "ArrowDown"].includes(key) && target.matches("select")) return null;
  if (["Enter", " "].includes(key)) {
    // A key held down on a dialog's button must not go on to place stones.
    return !repeat && [byId("grid"), document.body].includes(target) ? placeAtCursor : null;
  }
  const shortcut = SHORTCUTS[state.session.mode][key.length === 1 ? key.toLowerCase() : key];
  if (key in ARROWS && (shiftKey || !shortcut)) return () => moveCursor(...ARROWS[key]);
  return shortcut;
}

export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}
