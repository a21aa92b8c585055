// What the user can do on the board, and to the tree under analysis.

import { notify } from "../base/notice.js";
import { withStone } from "./draft.js";
import { played, usersTurn } from "./play.js";
import { isLookingBack, positionAt, revised, SIDES } from "./session.js";
import { change, judge, state, update } from "./store.js";
import * as tree from "./tree.js";
import { moveText } from "./words.js";

export const isTaken = (position, point) => SIDES.some((side) => position[side].includes(point));

/**
 * The session after moves are tried from a node. They never lengthen a game in play; nor any line,
 * if they are `aside`.
 */
export async function tried(session, from, moves, aside = false) {
  await judge(positionAt(session, from, ...moves));
  const endsGame = session.played && from === session.tip && from !== session.root;
  const known = from.children.length;
  const first = tree.branch(from, moves[0], endsGame || (aside && !tree.variationOf(from)));
  const node = moves.slice(1).reduce((above, move) => tree.branch(above, move), first);
  const grown = moves.length > 1 || from.children.length > known;
  return grown ? revised(session, { node }) : { ...session, node };
}

export function place(point) {
  const { session: shown, position: seen, pending } = state;
  const free = !isTaken(seen, point) && !seen.forbidden.includes(point);
  if (shown.mode !== "setup" && usersTurn(shown, seen) && free && !pending) {
    update({ pending: { point, side: seen.turn } });
  }
  return change(async (session, position) => {
    if (session.mode === "setup") return withStone(session, point);
    if (isLookingBack(session)) return { ...session, node: session.tip };
    if (!usersTurn(session, position) || isTaken(position, point)) {
      update({ pending: null });
      return null;
    }
    if (session.mode === "play") return played(session, point);
    const next = await tried(session, session.node, [point], Boolean(state.proof));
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

export const setMode = (mode) =>
  change((session) => {
    if (session.mode === "setup") return null;
    return { ...session, mode, node: mode === "play" ? session.tip : session.node };
  });

/** Make an edit of the tree that the user may regret, and offer to take it back. */
async function undoable(edit) {
  let made = null;
  await change(async (session) => {
    made = { before: session, ...(await edit(session)) };
    return made.after;
  });
  if (!made?.after) return;
  const run = () =>
    change((session) => {
      if (session.revision !== made.after.revision || session.root !== made.after.root) return null;
      made.revert();
      return revised(session, { node: made.before.node, tip: made.before.tip });
    });
  notify(made.text, { label: "Undo", run });
}

/** The variation on show takes the place of the line that it left. */
export const promote = () =>
  undoable((session) => {
    const start = tree.variationOf(session.node);
    if (!start) return {};
    const { parent } = start;
    const { children, note } = parent;
    tree.promote(start);
    const result = note.ending ? " The result that ended the line before it is gone." : "";
    const revert = () => Object.assign(parent, { children, note });
    return { after: revised(session), revert, text: `Promoted ${moveText(start)}.${result}` };
  });

export const deleteMove = () =>
  undoable(async (session) => {
    const { node } = session;
    if (!node.parent) return {};
    await judge(positionAt(session, node.parent));
    const tip = tree.isWithin(session.tip, node) ? node.parent : session.tip;
    const text = `Deleted ${moveText(node)}${node.children.length ? " and what followed" : ""}.`;
    return { revert: tree.remove(node), after: revised(session, { node: node.parent, tip }), text };
  });

export const setComment = (node, comment) =>
  change((session) => {
    tree.annotate(node, { comment });
    return revised(session);
  });
