// What the user can do to the game, and to the line under analysis.

import { continued, lineOf, moverAt, other, SIDES, sharedLength } from "./session.js";
import { withStone } from "./setup.js";
import { change, state, update } from "./store.js";

/** May the user place a stone now? */
export const usersTurn = (session, position) =>
  !position.outcome && (session.mode !== "play" || !session.players[position.turn]);

export const isTaken = (position, point) => SIDES.some((side) => position[side].includes(point));

/** The session after a move in play. The same move as was undone keeps the rest for Redo. */
export function played(session, move) {
  const { game, ply } = session;
  const moves = [...game.moves.slice(0, ply), move];
  const next = game.moves[ply] === move ? game : continued(game, ply, moves);
  return { ...session, game: next, ply: ply + 1, study: null };
}

/** The session after a move in analysis. The game's own move leads back onto the game. */
function tried(session, move) {
  const { moves, ply } = lineOf(session);
  const known = sharedLength(session) >= ply ? [moves, session.game.moves] : [moves];
  const line = known.find((each) => each[ply] === move) ?? [...moves.slice(0, ply), move];
  return { ...session, study: { moves: line, ply: ply + 1 } };
}

export function place(point) {
  const { session: shown, position: seen, pending } = state;
  const free = !isTaken(seen, point) && !seen.forbidden.includes(point);
  if (shown.mode !== "setup" && usersTurn(shown, seen) && free && !pending) {
    update({ pending: { point, side: seen.turn } });
  }
  return change((session, position) => {
    if (session.mode === "setup") return withStone(session, point);
    if (!usersTurn(session, position) || isTaken(position, point)) {
      update({ pending: null });
      return null;
    }
    return session.mode === "play" ? played(session, point) : tried(session, point);
  });
}

/** The nearest ply before or after this one at which a person is to move, or else null. */
function usersPly({ game, ply, players }, direction) {
  for (let at = ply + direction; at >= 0 && at <= game.moves.length; at += direction) {
    if (!players[moverAt(game, at)]) return at;
  }
  return null;
}

/** The session after Undo, or null. A resignation is taken back as a step of its own. */
export function undone(session) {
  const { game } = session;
  if (game.ending && session.ply === game.moves.length) {
    return { ...session, game: { ...game, ending: null } };
  }
  const ply = usersPly(session, -1);
  return ply === null ? null : { ...session, ply, study: null };
}

export function redone(session) {
  const last = session.game.moves.length;
  return session.ply < last ? { ...session, ply: usersPly(session, 1) ?? last, study: null } : null;
}

export const undo = () => change(undone);
export const redo = () => change(redone);

export const resign = () =>
  change((session, { turn, outcome }) => {
    if (outcome) return null;
    const { game, ply, players } = session;
    const ending = { winner: players[turn] ? turn : other(turn), termination: "resignation" };
    const record = continued(game, ply, game.moves.slice(0, ply));
    return { ...session, game: { ...record, ending }, study: null };
  });

/** Analyse the position after `choose(ply)` moves of the line. */
export const goTo = (choose) =>
  change((session) => {
    const { moves, ply } = lineOf(session);
    const study = { moves, ply: Math.max(0, Math.min(moves.length, choose(ply))) };
    return { ...session, mode: "analyse", study };
  });

export const leaveVariation = () =>
  change((session) => {
    const ply = Math.min(sharedLength(session), lineOf(session).ply);
    return { ...session, study: { moves: session.game.moves, ply } };
  });

/** Change fields that need no thought, such as the mode. */
export const set = (fields) => change((session) => ({ ...session, ...fields }));
