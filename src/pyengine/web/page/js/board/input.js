// An unseen grid over the picture. It takes the mouse, touch and the arrow keys, and it is the
// board that a screen reader reads.

import { byId, changes, html } from "../base/dom.js";
import { mention } from "../base/notice.js";
import { isTaken, place } from "../game/actions.js";
import { usersTurn } from "../game/play.js";
import { pointName } from "../game/points.js";
import { boardOf, CONTENTS, SIDES } from "../game/session.js";
import { state } from "../game/store.js";
import { sideName } from "../game/words.js";
import * as shapes from "./shapes.js";

/** A finger is not sure to hit a point narrower than this. */
const FINGER_PIXELS = 36;
const DOUBLE_TAP_MS = 350;

const grid = byId("grid");
const cells = new Map();
const stonesChanged = changes();
let layout = null;
let cursor = null;
let cursorShown = false;
let hovered = null;
let touched = false;
/** The point of a first tap, which a second tap confirms. */
let aim = null;
/** The last click that did more than aim. */
let acted = null;

function build(next) {
  const { width, height } = next;
  if (width !== layout?.width || height !== layout?.height) {
    cursor = pointName({ x: width >> 1, y: height >> 1 });
  }
  [layout, hovered, aim] = [next, null, null];
  cells.clear();
  const rows = Array.from({ length: height }, (_, row) => {
    const inRow = Array.from({ length: width }, (_, x) => {
      const point = pointName({ x, y: layout.row(row) });
      cells.set(point, html("div", { role: "gridcell", id: `at-${point}`, "data-point": point }));
      return cells.get(point);
    });
    return html("div", { role: "row" }, ...inRow);
  });
  grid.replaceChildren(...rows);
  grid.setAttribute("aria-label", `Board, ${width} by ${height}`);
}

function describe(stones) {
  const game = boardOf(state.session);
  const contents = new Map(stones.forbidden?.map((point) => [point, "forbidden"]));
  for (const point of stones.blocked) contents.set(point, "blocked");
  for (const side of SIDES) {
    for (const point of stones[side]) contents.set(point, sideName(game, side));
  }
  for (const [point, cell] of cells) {
    const text = `${point}, ${contents.get(point) ?? "empty"}`;
    if (cell.getAttribute("aria-label") !== text) cell.setAttribute("aria-label", text);
  }
}

/** The side whose stone a click on the point would place, or null. */
function sideAt(point) {
  const { session, position, pending } = state;
  if (session.mode === "setup") {
    const { draft } = session;
    const isHeld = CONTENTS.some((kind) => draft[kind].includes(point));
    return draft.tool === "erase" || isHeld ? null : draft.tool;
  }
  const free = !isTaken(position, point) && !(point in position.refusals);
  return free && !pending && usersTurn(session, position) ? position.turn : null;
}

function drawPointer() {
  const aimed = cursorShown ? cursor : hovered;
  const side = aimed && sideAt(aimed);
  byId("layer-pointer").replaceChildren(
    ...(side ? [shapes.stone(layout, aimed, side, "ghost")] : []),
    ...(cursorShown ? [shapes.cursor(layout, cursor)] : []),
  );
  grid.setAttribute("aria-activedescendant", `at-${cursor}`);
}

export function renderGrid(next, stones) {
  if (next !== layout) build(next);
  if (stonesChanged(layout, stones)) describe(stones);
  drawPointer();
}

/** Move the cursor by columns and rows of the screen. */
export function moveCursor(across, down) {
  const within = (value, count) => Math.max(0, Math.min(count - 1, value));
  const { x, y } = layout.centre(cursor);
  const row = within(y + down, layout.height);
  cursor = pointName({ x: within(x + across, layout.width), y: layout.row(row) });
  cursorShown = true;
  grid.focus({ preventScroll: true });
  drawPointer();
}

/** A cursor that is not on show is only shown: no stone goes where the user cannot see. */
export function placeAtCursor() {
  if (cursorShown) place(cursor);
  moveCursor(0, 0);
}

/** Does a tap only aim? Unless the user has chosen, it does where the points are small. */
export function tapsTwice() {
  return state.view.tapTwice ?? grid.clientWidth < FINGER_PIXELS * layout.width;
}

function hover(point) {
  if (point === hovered) return;
  hovered = point;
  if (point) cursorShown = false;
  drawPointer();
}

grid.addEventListener("pointerdown", ({ pointerType }) => {
  touched = pointerType !== "mouse";
});
grid.addEventListener("pointermove", ({ pointerType, target }) => {
  if (pointerType === "mouse") hover(target.dataset.point ?? null);
});
grid.addEventListener("focus", () => {
  cursorShown ||= grid.matches(":focus-visible");
  drawPointer();
});
grid.addEventListener("blur", () => {
  [cursorShown, aim] = [false, null];
  drawPointer();
});
grid.addEventListener("pointerleave", () => hover(null));
grid.addEventListener("click", ({ target, detail, timeStamp }) => {
  const { point } = target.dataset;
  // A double click acts once. Its first half may have changed what the board shows.
  const isQuick = touched ? timeStamp - acted?.timeStamp < DOUBLE_TAP_MS : detail > 1;
  if (!point || (isQuick && point === acted?.point)) return;
  const aiming = touched && aim !== point && sideAt(point) !== null && tapsTwice();
  [cursor, cursorShown, aim] = [point, aiming, aiming ? point : null];
  drawPointer();
  acted = aiming ? null : { point, timeStamp };
  if (aiming) mention(`Tap ${point} again to place the stone.`);
  else place(point);
});
