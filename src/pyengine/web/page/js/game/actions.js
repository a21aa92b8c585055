// What the user can do on the board, and to the tree under analysis.

import { notify } from "../base/notice.js";
import { withStone } from "./draft.js";
import { played, usersTurn } from "./play.js";
import { tryInPuzzle } from "./puzzle.js";
import { isLookingBack, positionAt, revised, SIDES } from "./session.js";
import { change, judge, state, update } from "./store.js";
import * as tree from "./tree.js";
import { moveText } from "./words.js";

export const isTaken = (position, point) => SIDES.some((side) => position[side].includes(point));

/**
 * The session after moves are tried from a node. They never lengthen a game that was played or
 * opened; nor any line, if they are `aside`.
 */
export async function tried(session, from, moves, aside = false) {
  await judge(positionAt(session, from, ...moves));
  const entered = session.entered || !session.root.children.length;
  const endsGame = from === session.tip && session.played && !entered;
  const apart = endsGame || ((aside || !entered) && !tree.variationOf(from));
  const known = from.children.length;
  const first = tree.branch(from, moves[0], apart);
  const node = moves.slice(1).reduce((above, move) => tree.branch(above, move), first);
  const grown = moves.length > 1 || from.children.length > known;
  return grown ? revised(session, { node, entered }) : { ...session, node };
}

/** Is this still the position that the user saw, but for stones that they have placed since? */
const followsFrom = (seen, { mode, node, placed }) =>
  mode === seen.mode && (node === seen.node || (node === placed && tree.isWithin(node, seen.node)));

/** A click means what it meant on the board that was on show, however slow the server is. */
export function place(point) {
  const { session: seen, position: judged, pending } = state;
  if (seen.mode === "setup") return change((session) => withStone(session, point));
  if (isLookingBack(seen)) return leaveVariation();
  if (!usersTurn(seen, judged) || isTaken(judged, point)) return null;
  if (!pending && point in judged.refusals) return notify(`${judged.refusals[point]}.`, null, true);
  if (seen.mode === "puzzle") return tryInPuzzle(point);
  if (!pending) update({ pending: { point, side: judged.turn } });
  return change(async (session, position) => {
    if (!followsFrom(seen, session) || !usersTurn(session, position) || isTaken(position, point)) {
      update({ pending: null });
      return null;
    }
    const next = await (session.mode === "play"
      ? played(session, point)
      : tried(session, session.node, [point], Boolean(state.proof)));
    return { ...next, placed: next.node };
  });
}

/** Show the node that `choose(node, session)` gives, if any. A game in play goes on meanwhile. */
export const goTo = (choose) =>
  change((session) => {
    const node = session.mode !== "setup" && choose(session.node, session);
    return node ? { ...session, node, placed: null } : null;
  });

export const first = () => goTo((_, { root }) => root);
export const back = () => goTo(({ parent }) => parent);
export const last = () => goTo(tree.endOf);

/** One move on: along the proof if one is open, and otherwise along the line. */
export const forward = () =>
  change((session) => {
    const { node } = session;
    const { proof } = state;
    if (proof && !proof.answer) return null;
    if (proof?.answer.move) return tried(session, node, [proof.answer.move], true);
    const [next] = tree.legalChildren(node);
    return next ? { ...session, node: next, placed: null } : null;
  });

/** To the next or the previous of the moves tried in this move's place. */
export const sideways = (step) =>
  goTo((node) => {
    const siblings = node.parent ? tree.legalChildren(node.parent) : [];
    return siblings[siblings.indexOf(node) + step];
  });

export const leaveVariation = () =>
  goTo((node, { mode, tip, root }) => {
    if (mode === "play") return tip;
    return tree.lineThrough(root).findLast((main) => tree.isWithin(node, main));
  });

/** From a puzzle, it goes back to the game that was open. */
export const setMode = (mode) =>
  change((shown) => {
    const session = shown.puzzle?.before ?? shown;
    if (session.mode === "setup") return null;
    return { ...session, mode, node: mode === "play" ? session.tip : session.node };
  });

/** Take back the newest deletion or promotion, whatever else has happened since. */
export const undoEdit = () =>
  change(async (session) => {
    const edit = session.edits.at(-1);
    if (!edit) return null;
    const { node, tip, game, entered, opening, settled, fixed, players } = edit.before;
    await judge(positionAt(session, node));
    edit.restore();
    const standing = { node, tip, game, entered, opening, settled, fixed, players };
    return revised(session, { ...standing, mode: "analyse", edits: session.edits.slice(0, -1) });
  });

/** Change the children of `parent`, in a way that the user may regret. */
function edited(session, parent, name, edit) {
  const edits = [...session.edits, { name, before: session, restore: tree.restorer(parent) }];
  edit();
  return revised(session, { edits });
}

/** `edit(session)` gives `{next, text}`, or null. The text is shown with an offer to undo it. */
async function offeringUndo(edit) {
  let made = null;
  await change(async (session) => {
    made = await edit(session);
    return made?.next;
  });
  if (made) notify(made.text, { label: "Undo", run: undoEdit });
}

/** The variation on show takes the place of the line that it left. */
export const promote = () =>
  offeringUndo((session) => {
    const start = tree.variationOf(session.node);
    if (!start) return null;
    const { parent } = start;
    const result = parent.note.ending ? " The result that ended the line before it is gone." : "";
    const next = edited(session, parent, "promotion", () => tree.promote(start));
    return { next, text: `Promoted ${moveText(start)}.${result}` };
  });

export const deleteMove = () =>
  offeringUndo(async (session) => {
    const { node } = session;
    const { parent } = node;
    if (!parent) return null;
    await judge(positionAt(session, parent));
    const tip = tree.isWithin(session.tip, node) ? parent : session.tip;
    const next = edited(session, parent, "deletion", () => tree.remove(node));
    const unsettled = tip.ply < session.fixed && { settled: null, fixed: tip.ply };
    const text = `Deleted ${moveText(node)}${node.children.length ? " and what followed" : ""}.`;
    return { next: { ...next, ...unsettled, node: parent, tip }, text };
  });

export const setComment = (node, comment) =>
  change((session) => {
    tree.annotate(node, { comment });
    return revised(session);
  });
