// The card of the record: the names, the moves and the comment on the one shown.

import { goTo, leaveVariation } from "./actions.js";
import { byId, changes, html, onPress, resize, setText } from "./dom.js";
import { inVariation, lineOf, moverAt, sharedLength } from "./session.js";
import { outcomeText, sideName, titleOf, variantText } from "./words.js";

const list = byId("moves");
const sessionChanged = changes();

function moveRow(index) {
  const parts = [html("small", {}, String(index + 1)), html("i"), html("span")];
  const button = html("button", { type: "button" }, ...parts);
  button.addEventListener("click", () => goTo(() => index + 1));
  return html("li", {}, button);
}

function renderMoves(session) {
  const { moves, ply } = lineOf(session);
  const shared = session.game.moves.length ? sharedLength(session) : moves.length;
  resize(list, moves.length, moveRow);
  for (const [index, move] of moves.entries()) {
    const button = list.children[index].firstElementChild;
    const side = moverAt(session.game, index);
    button.children[1].className = `disc ${side}`;
    setText(button.children[2], move);
    button.setAttribute("aria-label", `Move ${index + 1}, ${sideName(session.game, side)} ${move}`);
    button.classList.toggle("ahead", index >= ply);
    button.classList.toggle("tried", index >= shared);
    button.ariaCurrent = index === ply - 1 ? "step" : null;
    button.tabIndex = index === Math.max(0, ply - 1) ? 0 : -1;
  }
}

/** Scroll the list, and never the page, until the row shows. */
function reveal(row) {
  if (!row) return;
  const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.max(lowest, Math.min(row.offsetTop, list.scrollTop));
}

function show(id, text) {
  setText(byId(id), text);
  byId(id).hidden = !text;
}

export function renderRecord({ session }) {
  if (!sessionChanged(session)) return;
  const { game } = session;
  const { moves, ply } = lineOf(session);
  const analysing = session.mode === "analyse";
  const varied = inVariation(session) && game.moves.length > 0;
  const title = analysing && (game.black_name || game.white_name) ? titleOf(game) : "Moves";
  show("title", varied ? "Variation" : title);
  byId("title").title = byId("title").textContent;
  const result = game.ending && !varied && outcomeText(game, game.ending);
  const details = [variantText(game), game.event, game.date, result];
  show("details", analysing ? details.filter(Boolean).join(" · ") : "");
  show("comment", ply <= sharedLength(session) ? (game.comments[ply] ?? "") : "");
  byId("leave-variation").hidden = !varied;
  byId("no-moves").hidden = moves.length > 0;
  list.hidden = moves.length === 0;
  renderMoves(session);
  reveal(list.children[Math.max(0, ply - 1)]);
}

onPress("leave-variation", leaveVariation);
