// Starts the page: restores the tab's session, and connects the parts to the state.

import * as api from "./base/api.js";
import { changes } from "./base/dom.js";
import { guardDoubleClicks } from "./base/double-click.js";
import { announce, notify, report } from "./base/notice.js";
import { renderBoard } from "./board/board.js";
import { listenForGames } from "./dialogs/games.js";
import { firstSession, listenForNewGames } from "./dialogs/new-game.js";
import { listenForFiles } from "./dialogs/open.js";
import { followSubject } from "./engine/analysis.js";
import { followTurn } from "./engine/computer.js";
import { followProof } from "./engine/proof.js";
import { followGame } from "./engine/review.js";
import { synchronise, takeTicket } from "./game/backup.js";
import { openKept, tabsSession } from "./game/kept.js";
import { followPuzzle } from "./game/puzzle.js";
import { other } from "./game/session.js";
import { attempt, change, state, subscribe } from "./game/store.js";
import { outcomeText, sideName } from "./game/words.js";
import { onKey } from "./keyboard.js";
import { renderAnalysis } from "./panels/analysis.js";
import { listenToFrame, renderFrame } from "./panels/frame.js";
import { renderGraph } from "./panels/graph.js";
import { renderPlay } from "./panels/play.js";
import { renderProof } from "./panels/proof.js";
import { renderPuzzle } from "./panels/puzzle.js";
import { renderRecord } from "./panels/record.js";
import { renderReview } from "./panels/review.js";
import { renderSetup } from "./panels/setup.js";
import { followLink, listenForSharing } from "./share.js";

const positionChanged = changes();

function announcePosition({ session: { game, node }, position }) {
  if (!positionChanged(position)) return;
  const { turn, outcome } = position;
  const last = node.move ? `${sideName(game, other(turn))} ${node.move}. ` : "";
  announce(`${last}${outcome ? outcomeText(game, outcome) : `${sideName(game, turn)} to move`}.`);
}

function tellOfOtherTab({ session, isOwn }) {
  const { id } = session.kept;
  const offer = { label: "Show", run: () => change(() => openKept(id)) };
  if (isOwn) notify("Another tab has a newer version of this game.", offer);
  else notify("Another tab has changed this game. This is its version.");
}

async function restore() {
  try {
    const found = await tabsSession();
    await attempt(() => found?.session ?? firstSession());
    if (found?.isOvertaken) tellOfOtherTab(found);
  } catch (error) {
    // Only a session that cannot be used is given up, not one that met a server in trouble.
    if (error.status === 0 || error.status >= 500) throw error;
    await attempt(firstSession);
    report(new Error(`Cannot restore this tab's game: ${error.message}`));
  }
}

async function main() {
  takeTicket();
  state.info = await api.info();
  // The followers set the state that the others draw.
  subscribe(followTurn, followGame, followProof, followSubject, followPuzzle);
  subscribe(renderBoard, renderPlay, renderAnalysis, renderProof, renderReview, renderGraph);
  subscribe(renderSetup, renderPuzzle, renderFrame, renderRecord, announcePosition);
  await restore();
  guardDoubleClicks();
  listenToFrame();
  listenForNewGames();
  listenForGames();
  listenForFiles();
  listenForSharing();
  addEventListener("keydown", onKey);
  addEventListener("hashchange", () => takeTicket() && synchronise(state.info));
  await followLink();
  synchronise(state.info);
  document.documentElement.dataset.ready = true;
}

main().catch((error) => report(error, { label: "Reload", run: () => location.reload() }));
