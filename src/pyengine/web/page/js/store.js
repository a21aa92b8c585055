// The page's state, and the one way to change the session: past the server.

import * as api from "./api.js";
import { notify, report } from "./notice.js";
import { positionAt } from "./session.js";
import { save } from "./storage.js";

export const state = {
  /** The server's players, rules and limits. */
  info: null,
  session: null,
  /** What the server says of the position shown. A new object only for a new position. */
  position: null,
  /** A stone that was clicked, and is drawn while the server judges it. */
  pending: null,
  /** The computer's turn: "thinking", "waiting" for a busy server, "failed", or null. */
  computer: null,
  hint: null,
  /** The analysis: "running", "waiting", "finished", "stopped", or null. */
  search: null,
  /** The newest report on the position shown. */
  report: null,
  /** Which of its lines is drawn on the board. */
  preview: null,
};

const listeners = [];
let queue = Promise.resolve();
let judged = null;
let keeping = true;

export const subscribe = (...added) => listeners.push(...added);

export function update(fields = {}) {
  Object.assign(state, fields);
  if (state.session) for (const listener of listeners) listener(state);
}

async function apply(edit) {
  const session = edit(state.session, state.position);
  if (!session) return;
  const request = positionAt(session);
  const key = JSON.stringify(request);
  const position = key === judged ? state.position : await api.position(request);
  judged = key;
  const kept = save("session", session);
  if (keeping && !kept) notify("The browser cannot store this game, so a reload will lose it.");
  keeping = kept;
  update({ session, position, pending: null });
}

/**
 * Replace the session with `edit(session, position)`, unless that is null. Edits run in turn, each
 * on the result of the last. If the server refuses one, nothing changes and the promise rejects.
 */
export function attempt(edit) {
  const done = queue.then(() => apply(edit));
  queue = done.catch(() => update({ pending: null }));
  return done;
}

/** `attempt`, with a refusal shown to the user. */
export const change = (edit) => attempt(edit).catch(report);

/** `attempt` an edit that puts another game in the session, and offer the old game back. */
export async function replace(edit, message) {
  let old = null;
  await attempt((session) => {
    old = session;
    return edit(session);
  });
  const stones = old && [old.game.moves, old.game.setup.black, old.game.setup.white];
  const worthKeeping = stones?.flat().length || old?.study?.moves.length;
  const restore = { label: "Restore the previous game", run: () => change(() => old) };
  notify(message, worthKeeping ? restore : null);
}
