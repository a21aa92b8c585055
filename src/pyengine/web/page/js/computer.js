// Asks the server for the computer's moves, and for hints.

import { played, usersTurn } from "./actions.js";
import * as api from "./api.js";
import { changes } from "./dom.js";
import { announce, report } from "./notice.js";
import { positionAt } from "./session.js";
import { attempt, state, update } from "./store.js";

const HINT_SECONDS = 0.5;

const turnChanged = changes();
let requests = new AbortController();

function ask({ name, level, time }, options) {
  const seconds = Math.min(time, state.info.limits.time);
  const request = { game: positionAt(state.session), player: name, level, time: seconds };
  return api.play(request, options);
}

async function move(player, signal) {
  if (signal.aborted) return;
  update({ computer: "thinking" });
  try {
    const answer = await ask(player, { signal, onBusy: () => update({ computer: "waiting" }) });
    await attempt((session) => (signal.aborted ? null : played(session, answer.move)));
  } catch (error) {
    if (signal.aborted) return;
    update({ computer: "failed" });
    report(error, { label: "Try again", run: () => move(player, signal) });
  }
}

export async function hint() {
  const { session, position } = state;
  if (session.mode !== "play" || !usersTurn(session, position) || state.hint) return;
  const { signal } = requests;
  update({ hint: { point: null } });
  try {
    const { move: point } = await ask({ name: "engine", time: HINT_SECONDS }, { signal });
    signal.throwIfAborted();
    update({ hint: { point } });
    announce(`Hint: ${point}.`);
  } catch (error) {
    if (signal.aborted) return;
    update({ hint: null });
    report(error);
  }
}

/** On a new turn, drop what was asked for the old one, and ask for the computer's move if due. */
export function followTurn({ session, position }) {
  if (!turnChanged(position, session.mode, session.players)) return;
  requests.abort();
  requests = new AbortController();
  const player = session.mode === "play" && !position.outcome && session.players[position.turn];
  Object.assign(state, { computer: player ? "thinking" : null, hint: null });
  if (player) move(player, requests.signal);
}
