// The card of the record: the game's details, its moves, and the comment on the one shown.

import { byId, changes, enable, html, onPress, setText, showText } from "../base/dom.js";
import { deleteMove, leaveVariation, promote, setComment, undoEdit } from "../game/actions.js";
import { endOf, foulAfter, variationOf } from "../game/tree.js";
import { counted, moveText, outcomeText, propertyOf } from "../game/words.js";
import { renderMoveList } from "./move-list.js";

const comment = byId("comment");
const sessionChanged = changes();
const warningsChanged = changes();
/** The node whose comment is in the field. */
let commented = null;

function renderWarnings(warnings) {
  if (!warningsChanged(warnings)) return;
  byId("warnings").hidden = !warnings.length;
  setText(byId("warning-count"), `${counted(warnings.length, "warning")} from the file`);
  byId("warning-list").replaceChildren(...warnings.map((text) => html("li", {}, text)));
}

function renderComment(node) {
  // While the user types, the field is ahead of the tree.
  if (node !== commented || document.activeElement !== comment) {
    comment.value = node.note.comment ?? "";
  }
  commented = node;
  comment.placeholder = `Comment on ${node.move ? moveText(node) : "the game"}`;
  comment.ariaLabel = comment.placeholder;
}

export function renderRecord({ session, position }) {
  if (!sessionChanged(session)) return;
  const { game, node, root, mode } = session;
  const varied = mode === "analyse" && variationOf(node) !== undefined;
  const end = endOf(root);
  const outcome = end.note.ending ?? end.outcome;
  const result = outcome && outcomeText(game, outcome, foulAfter(end));
  const details = [game.event, game.date, result, end.note.reason, propertyOf(root, "GC")];
  setText(byId("title"), varied ? "Variation" : "Moves");
  showText("details", mode === "analyse" && details.filter(Boolean).join(" · "));
  showText("node-name", mode === "analyse" && propertyOf(node, "N"));
  showText("undo-edit", session.edits.length && `Undo ${session.edits.at(-1).name}`);
  byId("leave-variation").hidden = !varied;
  byId("no-moves").hidden = root.children.length > 0;
  byId("moves").hidden = root.children.length === 0;
  enable("promote", varied);
  enable("delete", node !== root);
  enable("play-on", !position.outcome);
  renderWarnings(session.warnings);
  renderComment(node);
  renderMoveList(session);
}

onPress("leave-variation", leaveVariation);
onPress("promote", promote);
onPress("delete", deleteMove);
onPress("undo-edit", undoEdit);
comment.addEventListener("input", () => setComment(commented, comment.value));
comment.addEventListener("keydown", ({ key }) => key === "Escape" && comment.blur());
