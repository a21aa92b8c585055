// Pondering: while the user thinks, the engine searches its answer to the reply that it expects.
// If that reply comes, the time already spent counts, so the answer is quicker or deeper.

import * as api from "../base/api.js";
import { positionAt, SIDES } from "../game/session.js";
import { state } from "../game/store.js";

/** `{after, reply, began, report, ended, search}`, while there is a search. */
let guess = null;

const isHit = ({ tip }) => guess && tip.parent === guess.after && tip.move === guess.reply;

function drop() {
  guess?.search.abort();
  guess = null;
  state.pondering = false;
}

async function think(own, game) {
  try {
    for await (own.report of api.analyse({ game }, { signal: own.search.signal }));
  } catch {
    // Whatever went wrong, the move is then asked for in the usual way.
  }
}

/** Called at each new turn, with null if no game is going on. */
export function ponder(session) {
  if (session && isHit(session)) return;
  drop();
  const { answer } = state;
  if (!session || answer?.node !== session.tip || answer.mate_plies !== null) return;
  const reply = answer.pv[1];
  if (!reply || !SIDES.some((side) => session.players[side]?.ponder)) return;
  guess = { after: session.tip, reply, began: performance.now(), search: new AbortController() };
  guess.ended = think(guess, positionAt(session, session.tip, reply));
  state.pondering = true;
}

/** The pondered answer, once it has had the seconds of a move; or null if there is none. */
export async function ponderedAnswer(session, seconds) {
  if (!isHit(session)) return null;
  const own = guess;
  const left = own.began + 1000 * seconds - performance.now();
  await Promise.race([own.ended, new Promise((resolve) => setTimeout(resolve, left))]);
  if (guess === own) drop();
  return own.report ?? null;
}
