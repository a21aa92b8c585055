// Runs the searches of analysis: a long one on the position shown, and quick ones for the graph.

import * as api from "../base/api.js";
import { changes } from "../base/dom.js";
import { announce } from "../base/notice.js";
import { inTab } from "../base/storage.js";
import { positionAt } from "../game/session.js";
import { judge, state, update } from "../game/store.js";
import { lineThrough } from "../game/tree.js";
import { finalOutlook } from "../game/words.js";

/** Until a review gives deeper ones, all the graph's scores have this depth. */
export const SKETCH_DEPTH = 8;
const SKETCH_SECONDS = 2;

/** Each node's outlook at that depth; null if the search did not get there. */
export const sketches = new WeakMap();

const subjectChanged = changes();
let searches = new AbortController();
/** The newest report and its node, which outlive a stop. */
let latest = null;

function announceBest() {
  const { report } = state;
  if (report) announce(`Best move ${report.move}: ${report.outlook.text}.`);
}

async function analyseShown({ session, view }, signal) {
  const request = { game: positionAt(session, session.node), lines: view.lines };
  const onWaiting = (waiting) => update({ search: waiting ? "waiting" : "running" });
  for await (const report of api.analyse(request, { signal, onWaiting })) {
    latest = { node: session.node, report };
    update({ search: "running", report });
  }
  update({ search: "finished" });
  announceBest();
}

async function sketchOf(session, node, signal) {
  const game = positionAt(session, node);
  const outcome = !node.children.length && (await judge(game)).outcome;
  if (outcome) return finalOutlook(session.game, outcome);
  const time = Math.min(SKETCH_SECONDS, state.info.limits.time);
  let final = null;
  for await (final of api.analyse({ game, time, depth: SKETCH_DEPTH }, { signal }));
  return final.stopped_by === "time" ? null : final.outlook;
}

async function sketchLine({ session }, signal) {
  const line = lineThrough(session.node);
  if (line[0].review) return;
  for (const node of line) {
    if (sketches.has(node)) continue;
    sketches.set(node, await sketchOf(session, node, signal));
    signal.throwIfAborted();
    update();
  }
}

function halt() {
  searches.abort();
  searches = new AbortController();
}

/** A review or a proof has the engine to itself. */
const isWanted = ({ analysing, reviewing, proof }) =>
  analysing && reviewing?.progress === undefined && !proof;

function begin() {
  halt();
  const { session, position } = state;
  Object.assign(state, { search: null, report: null, preview: null });
  if (session.mode !== "analyse") return;
  state.report = latest?.node === session.node && !state.proof ? latest.report : null;
  state.search = isWanted(state) ? "running" : "stopped";
  if (!isWanted(state)) return;
  const { signal } = searches;
  const shown = position.outcome ? null : analyseShown(state, signal);
  Promise.all([shown, sketchLine(state, signal)]).then(
    () => signal.aborted || update({ search: "finished" }),
    (error) => {
      if (signal.aborted) return;
      halt();
      update({ search: error });
      announce(error.message);
    },
  );
}

/** Start again whenever there is something else to analyse. */
export function followSubject({ session, view, proof }) {
  if (subjectChanged(session.node, session.mode, view.lines, isWanted(state), !proof)) begin();
}

export function start() {
  if (state.analysing) begin();
  inTab.save("analysing", true);
  update({ analysing: true });
}

/** Hangs up at once: stopping waits for nothing, not even for the server. */
export function stop() {
  inTab.save("analysing", false);
  update({ analysing: false });
  announceBest();
}
