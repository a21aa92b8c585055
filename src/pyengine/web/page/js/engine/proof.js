// Solves a position, and then follows the proof down whichever moves are played from it.

import * as api from "../base/api.js";
import { changes } from "../base/dom.js";
import { tried } from "../game/actions.js";
import { positionAt } from "../game/session.js";
import { change, state, update } from "../game/store.js";
import { isWithin } from "../game/tree.js";
import { stopReview } from "./review.js";

const SECONDS = 10;

const questionChanged = changes();
let requests = new AbortController();

export function solve(seconds = SECONDS) {
  const { session, info } = state;
  stopReview();
  const from = state.proof?.from ?? session.node;
  update({ proof: { from, seconds: Math.min(seconds, info.limits.time), asked: {} } });
}

export const closeProof = () => update({ proof: null });

async function ask({ session, position, proof }, signal) {
  const { node } = session;
  try {
    const request = { game: positionAt(session, node), time: proof.seconds };
    const onWaiting = (waiting) => update({ proof: { ...proof, waiting } });
    const answer = await api.solve(request, { signal, onWaiting });
    signal.throwIfAborted();
    update({ proof: { ...proof, answer } });
    // A defence that the user places gets the winner's reply.
    if (session.placed !== node || answer.winner !== position.turn) return;
    await change((now) => (now.node === node ? tried(now, node, [answer.move], true) : null));
  } catch (error) {
    if (!signal.aborted) update({ proof: { ...proof, error } });
  }
}

/** Ask again for each new position. Going back before the solved one closes the proof. */
export function followProof({ session: { mode, node }, position }) {
  if (state.proof && (mode !== "analyse" || !isWithin(node, state.proof.from))) state.proof = null;
  if (!questionChanged(state.proof?.asked, node)) return;
  requests.abort();
  requests = new AbortController();
  if (!state.proof) return;
  state.proof = { ...state.proof, answer: null, error: null, waiting: false };
  if (!position.outcome) ask(state, requests.signal);
}
