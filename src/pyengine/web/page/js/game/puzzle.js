// A puzzle. It has a session of its own, which is never kept. The game that was open waits in
// `puzzle.before`, and is still the one that the tab keeps, so a reload leads back to it too.
//
// `session.puzzle` also has the winner's `moves` in all and those `left`; a `solution` from the
// position on show, and whether its first move `isShown`; the last `wrong` point; and the `remark`
// on the last move. While a puzzle is being looked for, it has no solution.

import * as api from "../base/api.js";
import { changes } from "../base/dom.js";
import { announce, report } from "../base/notice.js";
import { blankGame, newSession, positionAt } from "./session.js";
import { change, state, update } from "./store.js";
import { makeNode, rootWith } from "./tree.js";

/** Small enough for a phone. */
const SIDE = 15;
const FIRST_LENGTH = 3;

const puzzleChanged = changes();
let requests = new AbortController();

const withPuzzle = (session, fields) => ({ ...session, puzzle: { ...session.puzzle, ...fields } });

/** Show an empty board under the open game's rule, for `followPuzzle` to fill. */
export const newPuzzle = (length) =>
  change((shown) => {
    const before = shown.puzzle?.before ?? shown;
    const moves = length ?? shown.puzzle?.moves ?? FIRST_LENGTH;
    const game = blankGame({ width: SIDE, height: SIDE, rule: before.game.rule });
    const puzzle = { before, moves, left: moves, solution: [], isWanted: true };
    return newSession(game, makeNode(), { mode: "puzzle", puzzle });
  });

export const leavePuzzle = () => change(({ puzzle }) => puzzle?.before);

export const showMove = () =>
  change((session) => session.puzzle && withPuzzle(session, { isShown: true }));

async function find(session, signal) {
  const request = { game: positionAt(session, session.root), moves: session.puzzle.moves };
  const found = await api.puzzle(request, { signal }).catch((error) => ({ error }));
  const { moves = [], solution = [], error } = found;
  const puzzle = { ...session.puzzle, solution, error, isWanted: false };
  const posed = newSession(session.game, rootWith(moves), { mode: "puzzle", puzzle });
  await change((now) => (now.root === session.root ? posed : null));
}

/** Whatever was asked is dropped when the user goes on to something else. */
export function followPuzzle({ session }) {
  if (!puzzleChanged(session.root)) return;
  requests.abort();
  requests = new AbortController();
  if (session.puzzle?.isWanted) find(session, requests.signal);
}

/** The session after a move and, if it is right, the defence. A wrong move is not played. */
function answered(session, point, { is_right, reason, solution: [defence, ...solution] }) {
  if (!is_right) {
    return withPuzzle(session, { wrong: point, remark: `${point} does not win in time.` });
  }
  const played = makeNode(point, session.node);
  const node = defence ? makeNode(defence, played) : played;
  const remark = `Right: ${point} ${reason}.${defence ? ` The defence is ${defence}.` : ""}`;
  const fields = { left: session.puzzle.left - 1, solution, remark, wrong: null, isShown: false };
  return withPuzzle({ ...session, node, tip: node }, fields);
}

export async function tryInPuzzle(point) {
  const { session, position, pending } = state;
  if (pending) return;
  const { signal } = requests;
  const request = { game: positionAt(session, session.node), move: point };
  update({ pending: { point, side: position.turn } });
  try {
    const verdict = await api.attempt({ ...request, moves: session.puzzle.left }, { signal });
    await change((now) => (now.node === session.node ? answered(now, point, verdict) : null));
    announce(state.session.puzzle?.remark ?? "");
  } catch (error) {
    if (signal.aborted) return;
    update({ pending: null });
    report(error);
  }
}
