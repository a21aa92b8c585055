// What happens to a game in play. Nothing leaves the tree: a move taken back becomes a variation.

import { isLookingBack, moverAt, other, positionAt, revised } from "./session.js";
import { change, judge } from "./store.js";
import { stageOf } from "./swap2.js";
import { annotate, branch, firstOf, lineThrough, pathTo, promote } from "./tree.js";

/** The computer's player whose turn it is in the game, or null for a person. */
export const playerToAct = (session) =>
  session.opening
    ? stageOf(session).player
    : session.players[moverAt(session.game, session.tip.ply)];

/** May the user place a stone now? */
export function usersTurn(session, position) {
  if (position.outcome || isLookingBack(session)) return false;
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
  return revised(session, { tip, node: isLookingBack(session) ? session.node : tip, played: true });
}

const standingAt = (session, tip) => (tip ? { ...session, tip, node: tip } : null);

const isUsers = ({ players, game }, node) => !players[moverAt(game, node.ply)];

/** Where Undo leads: the last position at which a person was to move. */
export function undoTarget(session) {
  const stage = stageOf(session);
  if (stage) return stage.player || session.tip.ply === stage.from ? null : session.tip.parent;
  return pathTo(session.tip)
    .slice(session.fixed, -1)
    .findLast((node) => isUsers(session, node));
}

export function redoTarget(session) {
  if (session.opening) return null;
  const ahead = lineThrough(session.tip).slice(session.tip.ply + 1);
  return ahead.find((node) => isUsers(session, node)) ?? ahead.at(-1);
}

/** A resignation made here is taken back as a step of its own. A file's result stays. */
export const hasResigned = ({ played, tip }) =>
  played && tip.note.ending?.termination === "resignation";

export const undo = () =>
  change((session) => {
    if (!hasResigned(session)) return standingAt(session, undoTarget(session));
    annotate(session.tip, { ending: null });
    return revised(session, { node: session.tip });
  });

export const redo = () => change((session) => standingAt(session, redoTarget(session)));

export const resign = () =>
  change((session, { turn, outcome }) => {
    const { tip, players, opening } = session;
    if (outcome || opening || isLookingBack(session)) return null;
    const ending = { winner: players[turn] ? turn : other(turn), termination: "resignation" };
    makeMain(tip);
    annotate(tip, { ending, closed: tip.children.length > 0 });
    return revised(session, { played: true });
  });
