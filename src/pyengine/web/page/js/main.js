// Starts the page: restores the tab's session, and connects the parts to the state.

import { followSubject } from "./analysis.js";
import { renderAnalysisPanel } from "./analysis-panel.js";
import * as api from "./api.js";
import { renderBoard } from "./board.js";
import { followTurn } from "./computer.js";
import { changes, onPress } from "./dom.js";
import { listenForFiles } from "./files.js";
import { listenToFrame, renderFrame } from "./frame.js";
import { onKey } from "./keyboard.js";
import { copyLink, followLink } from "./link.js";
import { renderNewGame } from "./new-game.js";
import { announce, report } from "./notice.js";
import { renderPlayPanel } from "./play-panel.js";
import { renderRecord } from "./record.js";
import { freshSession, lineOf, other, VERSION } from "./session.js";
import { renderSetup } from "./setup.js";
import { load } from "./storage.js";
import { attempt, state, subscribe } from "./store.js";
import { outcomeText, sideName } from "./words.js";

const positionChanged = changes();

function announcePosition({ session, position }) {
  if (!positionChanged(position)) return;
  const { game } = session;
  const { moves, ply } = lineOf(session);
  const { turn, outcome } = position;
  const last = ply ? `${sideName(game, other(turn))} ${moves[ply - 1]}. ` : "";
  announce(`${last}${outcome ? outcomeText(game, outcome) : `${sideName(game, turn)} to move`}.`);
}

async function restore() {
  const stored = load("session");
  try {
    if (stored && stored.version !== VERSION) throw new Error("it needs a newer pyengine");
    await attempt(() => ({ ...freshSession(), ...stored }));
  } catch (error) {
    // Only a session that cannot be used is given up, not one that met a server in trouble.
    if (error.status === 0 || error.status >= 500) throw error;
    await attempt(freshSession);
    report(new Error(`Cannot restore this tab's game: ${error.message}`));
  }
}

async function main() {
  state.info = await api.info();
  // The first two set the state that the others draw.
  subscribe(followTurn, followSubject, renderFrame, renderBoard, renderPlayPanel);
  subscribe(renderAnalysisPanel, renderSetup, renderRecord, renderNewGame, announcePosition);
  await restore();
  listenToFrame();
  listenForFiles();
  onPress("copy-link", copyLink);
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followLink);
  await followLink();
}

main().catch((error) => report(error, { label: "Reload", run: () => location.reload() }));
