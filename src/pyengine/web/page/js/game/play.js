// What happens to a game in play. Nothing leaves the tree: a move taken back becomes a variation.

import { isLookingBack, moverAt, other, positionAt, revised } from "./session.js";
import { change, judge } from "./store.js";
import { forgetChoice, stageOf, stepBackInOpening } from "./swap2.js";
import { annotate, branch, firstOf, lineThrough, pathTo, promote } from "./tree.js";

/** The computer's player whose turn it is in the game, or null for a person. */
export const playerToAct = (session) =>
  session.opening
    ? stageOf(session).player
    : session.players[moverAt(session.game, session.tip.ply)];

/** May the user place a stone now? */
export function usersTurn(session, position) {
  if (position.outcome || isLookingBack(session)) return false;
  if (session.mode === "puzzle") return session.puzzle.solution.length > 0;
  return session.mode !== "play" || (!playerToAct(session) && stageOf(session)?.stones !== 0);
}

/** The game in play is the main line, even if another has been promoted meanwhile. */
function makeMain(node) {
  for (const each of pathTo(node).slice(1)) if (firstOf(each.parent) !== each) promote(each);
}

/** The session after more moves in the game. */
export async function played(session, ...moves) {
  await judge(positionAt(session, session.tip, ...moves));
  const tip = moves.reduce((node, move) => branch(node, move), session.tip);
  makeMain(tip);
  const node = isLookingBack(session) ? session.node : tip;
  return revised(session, { tip, node, played: true, entered: false });
}

const isUsers = ({ players, game }, node) => !players[moverAt(game, node.ply)];

function stepBack(session) {
  const { opening, tip, fixed } = session;
  return !opening && tip.ply > fixed ? { ...session, tip: tip.parent } : stepBackInOpening(session);
}

/** Where Undo leads: the session as it was when a person last had to act, or null. */
export function beforeLastTurn(session) {
  let before = stepBack(session);
  while (before && playerToAct(before)) before = stepBack(before);
  return before;
}

export function redoTarget(session) {
  if (session.opening) return null;
  const ahead = lineThrough(session.tip).slice(session.tip.ply + 1);
  return ahead.find((node) => isUsers(session, node)) ?? ahead.at(-1);
}

/** A resignation made here is taken back as a step of its own. A file's result stays. */
export const hasResigned = ({ played, tip }) =>
  played && tip.note.ending?.termination === "resignation";

function unresigned(session) {
  const { tip, reopens } = session;
  annotate(tip, { ending: null, closed: tip.note.closed && !reopens });
  return revised(session, { node: tip, reopens: false });
}

export const undo = () =>
  change((session) => {
    if (hasResigned(session)) return unresigned(session);
    const before = beforeLastTurn(session);
    if (!before) return null;
    if (before.settled === session.settled) return { ...before, node: before.tip };
    forgetChoice(pathTo(session.tip)[session.fixed]);
    return revised(before, { node: before.tip });
  });

export const redo = () =>
  change((session) => {
    const tip = redoTarget(session);
    return tip ? { ...session, tip, node: tip } : null;
  });

export const resign = () =>
  change((session, { turn, outcome }) => {
    const { tip, players, opening } = session;
    if (outcome || opening || isLookingBack(session)) return null;
    const ending = { winner: players[turn] ? turn : other(turn), termination: "resignation" };
    makeMain(tip);
    const reopens = firstOf(tip) !== null;
    annotate(tip, { ending, closed: tip.children.length > 0 });
    return revised(session, { played: true, entered: false, reopens });
  });
