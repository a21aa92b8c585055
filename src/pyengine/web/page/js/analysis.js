// Runs the searches of analysis: a long one on the position shown, and quick ones for the graph.

import { set } from "./actions.js";
import * as api from "./api.js";
import { changes } from "./dom.js";
import { announce, report as reportError } from "./notice.js";
import { chanceAt, keysOf, rememberOutcome, rememberReport } from "./scores.js";
import { lineOf, moverAt, positionAt } from "./session.js";
import { load, save } from "./storage.js";
import { state, update } from "./store.js";
import { longScore } from "./words.js";

const GRAPH_SECONDS = 0.06;

const subjectChanged = changes();
let searches = new AbortController();
/** The newest report and the key of its position, which outlive a stop and a reload. */
let latest = load("report");

function announceBest() {
  if (state.report) announce(`Best move ${state.report.move}: ${longScore(state.report)}.`);
}

async function analyseShown({ session, position }, key, signal) {
  const request = { game: positionAt(session), lines: session.lines };
  const onBusy = () => update({ search: "waiting" });
  for await (const report of api.analyse(request, { signal, onBusy })) {
    rememberReport(key, position.turn, report);
    latest = { key, report };
    update({ search: "running", report });
  }
  update({ search: "finished" });
  announceBest();
}

async function fillGraph({ session, info }, keys, signal) {
  const time = Math.min(GRAPH_SECONDS, info.limits.time);
  for (const [ply, key] of keys.entries()) {
    if (chanceAt(key) !== undefined || ply === lineOf(session).ply) continue;
    const game = positionAt(session, ply);
    const outcome = ply === keys.length - 1 && (await api.position(game, { signal })).outcome;
    if (outcome) rememberOutcome(key, outcome);
    else {
      for await (const report of api.analyse({ game, time }, { signal })) {
        rememberReport(key, moverAt(game, ply), report);
      }
    }
    update();
  }
}

function halt() {
  searches.abort();
  searches = new AbortController();
}

function begin() {
  halt();
  const { session, position } = state;
  Object.assign(state, { search: null, report: null, preview: null });
  if (session.mode !== "analyse") return;
  const keys = keysOf(session);
  const key = keys[lineOf(session).ply];
  if (position.outcome) rememberOutcome(key, position.outcome);
  state.report = latest?.key === key ? latest.report : null;
  state.search = session.analysing ? "running" : "stopped";
  if (!session.analysing) return;
  const { signal } = searches;
  const shown = position.outcome ? null : analyseShown(state, key, signal);
  Promise.all([shown, fillGraph(state, keys, signal)]).then(
    () => signal.aborted || update({ search: "finished" }),
    (error) => {
      if (signal.aborted) return;
      halt();
      update({ search: "stopped" });
      reportError(error);
    },
  );
}

/** Start again whenever there is something else to analyse. */
export function followSubject({ session, position }) {
  const { mode, analysing, lines } = session;
  if (subjectChanged(position, mode, analysing, lines, lineOf(session).moves)) begin();
}

export function start() {
  if (!state.session.analysing) return set({ analysing: true });
  begin();
  return update();
}

/** Hangs up at once: stopping waits for nothing, not even for the server. */
export function stop() {
  halt();
  update({ search: "stopped" });
  announceBest();
  set({ analysing: false });
}

addEventListener("pagehide", () => save("report", latest));
