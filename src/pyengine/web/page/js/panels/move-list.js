// The tree as a list: the main line, and under a move the variations played in its place.
//
// A library can have 100,000 moves, so only the way to the move on show is unfolded. Other
// variations show their first few moves, or at a wide fork just one.

import { byId, changes, html } from "../base/dom.js";
import { showable } from "../engine/review.js";
import { goTo } from "../game/actions.js";
import { moverAt } from "../game/session.js";
import { firstOf, pathTo, variationOf } from "../game/tree.js";
import { judgementOf, sideName } from "../game/words.js";

const FOLDED_MOVES = 5;
const NARROW_FORK = 3;
const WIDE_FORK_SHOWN = 11;
const DEEPEST_INDENT = 4;
const SGF_JUDGEMENTS = {
  TE: { mark: "!", kind: "praised" },
  IT: { mark: "!?", kind: "praised" },
  DO: { mark: "?!", kind: "inaccuracy" },
  BM: { mark: "?", kind: "mistake" },
};

const list = byId("moves");
const shapeChanged = changes();
const nodes = new WeakMap();
let buttons = new Map();
let current = null;

const variationsAt = (node) => node.children.filter((child) => child !== firstOf(node));

function describe(game, node) {
  const { review, note } = node;
  const judgement = judgementOf(node) && review.judgement;
  const remarks = [note.forbidden && "a foul", judgement, note.comment && "has a comment"];
  const side = sideName(game, moverAt(game, node.ply - 1));
  return [`Move ${node.ply}`, `${side} ${node.move}`, ...remarks].filter(Boolean).join(", ");
}

/** A file's own mark on a move, such as `BM[2]` for a very bad one. */
function fileMarkOf({ note: { properties = {} } }) {
  const name = Object.keys(SGF_JUDGEMENTS).find((each) => each in properties);
  if (!name) return null;
  const { mark, kind } = SGF_JUDGEMENTS[name];
  return { mark: properties[name][0] === "2" ? mark + mark : mark, kind };
}

function moveButton(game, node, hides = false) {
  const foul = node.note.forbidden && { mark: "foul", kind: "blunder" };
  const judged = foul || judgementOf(node) || fileMarkOf(node);
  const label = describe(game, node);
  const button = html(
    "button",
    { type: "button", tabindex: -1, "aria-label": label, title: label },
    html("small", {}, String(node.ply)),
    html("i", { class: `disc ${moverAt(game, node.ply - 1)}` }),
    node.move,
  );
  if (judged?.mark) button.append(html("em", { class: judged.kind }, judged.mark));
  if (hides) button.append(html("small", {}, "…"));
  button.classList.toggle("commented", Boolean(node.note.comment));
  nodes.set(button, showable(node));
  buttons.set(node, button);
  return button;
}

/** The rows of a list: `open` has the nodes that are unfolded, and `whole` a fork to show whole. */
function rowsOf({ game, root, mode }, open, whole) {
  const rows = [];
  const addRow = (depth) => {
    const kind = depth ? `variation depth-${Math.min(depth, DEEPEST_INDENT)}` : "main-line";
    rows.push(html("li", { class: kind }));
    return rows.at(-1);
  };

  function addFolded(row, first, length) {
    let node = first;
    for (let left = length; node && left > 0; left--, node = firstOf(node)) {
      const hides = node.children.length > (left > 1 && firstOf(node) ? 1 : 0);
      row.append(moveButton(game, node, hides));
    }
  }

  function addVariations(fork, depth) {
    const variations = variationsAt(fork);
    if (variations.length <= NARROW_FORK) {
      for (const first of variations) {
        if (open.has(first)) addLine(first, depth);
        else addFolded(addRow(depth), first, FOLDED_MOVES);
      }
      return;
    }
    const folded = variations.filter((first) => !open.has(first));
    const shown = fork === whole ? folded : folded.slice(0, WIDE_FORK_SHOWN);
    const row = addRow(depth);
    for (const first of shown) addFolded(row, first, 1);
    if (shown.length < folded.length) {
      const more = `${folded.length - shown.length} more`;
      row.append(html("button", { type: "button", tabindex: -1, class: "more" }, more));
      nodes.set(row.lastChild, fork);
    }
    for (const first of variations) if (open.has(first)) addLine(first, depth);
  }

  function addLine(first, depth) {
    let row = null;
    let end = null;
    for (let node = first; node; node = firstOf(node)) {
      row ??= addRow(depth);
      row.append(moveButton(game, node));
      end = node;
      if (mode === "play" || firstOf(node.parent) !== node) continue;
      if (node.parent.children.length > 1) {
        addVariations(node.parent, depth + 1);
        row = null;
      }
    }
    if (mode !== "play") addVariations(end, depth + 1);
  }

  if (firstOf(root)) addLine(firstOf(root), 0);
  else if (mode !== "play") addVariations(root, 1);
  return rows;
}

/** Scroll the list, and never the page, until the button shows. */
function reveal(button) {
  const lowest = button.offsetTop + button.offsetHeight - list.clientHeight;
  list.scrollTop = Math.max(lowest, Math.min(button.offsetTop, list.scrollTop));
}

export function renderMoveList(session) {
  const { node, root, revision, mode, tip } = session;
  const focused = list.contains(document.activeElement);
  const whole = variationsAt(node).length > WIDE_FORK_SHOWN ? node : null;
  if (shapeChanged(root, revision, mode, variationOf(node), whole, mode === "play" && tip)) {
    buttons = new Map();
    list.replaceChildren(...rowsOf(session, new Set(pathTo(node)), whole));
    for (const [each, button] of mode === "play" ? buttons : []) {
      button.classList.toggle("ahead", each.ply > tip.ply);
    }
  }
  if (current) Object.assign(current, { ariaCurrent: null, tabIndex: -1 });
  current = buttons.get(node) ?? list.querySelector("button");
  if (!current) return;
  Object.assign(current, { ariaCurrent: buttons.has(node) ? "step" : null, tabIndex: 0 });
  if (focused) current.focus({ preventScroll: true });
  reveal(current);
}

list.addEventListener("click", ({ target }) => {
  const node = nodes.get(target.closest("button"));
  if (node) goTo(() => node);
});
