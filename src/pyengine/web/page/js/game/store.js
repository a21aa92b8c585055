// The page's state, and the one way to change the session: past the server.

import * as api from "../base/api.js";
import { changes } from "../base/dom.js";
import { dismiss, dismissUnlessOffering, report } from "../base/notice.js";
import { inBrowser, inTab } from "../base/storage.js";
import { synchronise } from "./backup.js";
import { keep } from "./kept.js";
import { positionAt } from "./session.js";

const POSITIONS_KEPT = 200;
const STALLED_MS = 400;

export const state = {
  /** The server's players, rules and limits. */
  info: null,
  session: null,
  /** What the server says of the position shown. */
  position: null,
  /** The user's choices. `tapTwice` is null until chosen, and then depends on the board. */
  view: { numbers: false, flip: false, region: false, tapTwice: null, lines: 3 },
  /** A stone that was clicked, and is drawn while the server judges it. */
  pending: null,
  /** Is an edit held up by a slow server? */
  stalled: false,
  /** The computer's turn: "thinking", "waiting" for a busy server, an Error, or null. */
  computer: null,
  /** Its newest answer, with the reply that it expects. */
  answer: null,
  pondering: false,
  hint: null,
  /** Does the user want the position on show analysed? */
  analysing: inTab.load("analysing") ?? true,
  /** The analysis: "running", "waiting", "finished", "stopped", an Error, or null. */
  search: null,
  /** The newest report on the position shown. */
  report: null,
  /** Which of its lines is drawn on the board. */
  preview: null,
  /** A review under way, `{progress, waiting}`; an Error if it failed; or null. */
  reviewing: null,
  /** The proof on show: `{from, seconds, answer, error, waiting}`, or null. */
  proof: null,
};
Object.assign(state.view, inBrowser.load("view"));

const listeners = [];
const positions = new Map();
const positionChanged = changes();
let queue = Promise.resolve();

export const subscribe = (...added) => listeners.push(...added);

export function update(fields = {}) {
  Object.assign(state, fields);
  if (state.session) for (const listener of listeners) listener(state);
}

export function setView(fields) {
  update({ view: { ...state.view, ...fields } });
  inBrowser.save("view", state.view);
}

async function askPosition(request) {
  const timer = setTimeout(() => update({ stalled: true }), STALLED_MS);
  try {
    return await api.position(request);
  } finally {
    clearTimeout(timer);
    if (state.stalled) update({ stalled: false });
  }
}

/** What the server says of a position. Rejects if the rules refuse it. */
export async function judge(request) {
  const key = JSON.stringify(request);
  const position = positions.get(key) ?? (await askPosition(request));
  positions.delete(key);
  positions.set(key, position);
  if (positions.size > POSITIONS_KEPT) positions.delete(positions.keys().next().value);
  return position;
}

/** In play, a resignation ends the game. Analysis goes on from the stones alone. */
function inMode(judged, { mode, node }) {
  const ending = mode === "play" ? node.note.ending : null;
  if (!positionChanged(judged, ending)) return state.position;
  return ending ? { ...judged, forbidden: [], region: [], outcome: ending } : judged;
}

async function apply(edit, quietly) {
  const session = await edit(state.session, state.position);
  if (!session) return;
  const judged = await judge(positionAt(session, session.node));
  session.node.outcome = judged.outcome;
  const { root, revision } = state.session ?? {};
  const onlyLooks = session.root === root && session.revision === revision && !session.draft;
  if (!quietly) (onlyLooks ? dismissUnlessOffering : dismiss)();
  keep(session.puzzle?.before ?? session).then(
    (written) => written && synchronise(state.info),
    ({ message }) =>
      report(new Error(`The browser cannot keep this game: ${message}. Download it.`)),
  );
  update({ session, position: inMode(judged, session), pending: null });
}

/**
 * Replace the session with `await edit(session, position)`, unless that is null. Edits run in turn,
 * each on the result of the last. If the server refuses one, the promise rejects; so an edit has
 * its position judged before it changes the tree. Unless done `quietly`, it ends the notice.
 */
export function attempt(edit, { quietly = false } = {}) {
  const done = queue.then(() => apply(edit, quietly));
  queue = done.catch(() => update({ pending: null }));
  return done;
}

/** `attempt`, with a refusal shown to the user. */
export const change = (edit, options) => attempt(edit, options).catch(report);

/** The session, once the edits asked for so far are made. */
export const settled = () => queue.then(() => state.session);
