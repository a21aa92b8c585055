// Opening files and pasted text, and downloading SGF.

import * as api from "./api.js";
import { byId, onPress } from "./dom.js";
import { report } from "./notice.js";
import { lineOf, recordOf, variantOf, withGame } from "./session.js";
import { replace, state } from "./store.js";
import { titleOf, variantText } from "./words.js";

const DOWNLOAD_MS = 60000;

const dialog = byId("open-dialog");
/** The games to choose from, once a file turned out to hold several. */
let choices = [];

function reset() {
  choices = [];
  byId("choice-field").hidden = true;
  byId("open-error").hidden = true;
}

function show() {
  reset();
  if (!dialog.open) dialog.showModal();
}

function complain(error) {
  Object.assign(byId("open-error"), { hidden: false, textContent: error.message });
}

async function open({ game, has_variations }) {
  const message = has_variations ? "Opened the main line, without its variations." : "Opened.";
  await replace((session) => withGame(session, game, "analyse"), message);
  dialog.close();
  byId("pasted").value = "";
}

function offer({ games, more }) {
  choices = games;
  const describe = ({ game }, index) =>
    new Option(`${index + 1}. ${titleOf(game)} (${variantText(game)}, ${game.moves.length} moves)`);
  byId("choice").replaceChildren(...games.map(describe));
  byId("choice").selectedIndex = 0;
  byId("choice-label").textContent = `Choose from ${more ? "the first " : ""}${games.length} games`;
  byId("choice-field").hidden = false;
  byId("choice").focus();
}

async function read(blob) {
  show();
  const name = blob.name ?? "the pasted text";
  const { request_bytes } = state.info.limits;
  if (blob.size > request_bytes) {
    throw new Error(`${name} is too large: the limit is ${request_bytes / 2 ** 20} MB`);
  }
  const found = await api.importGames(blob, { name, ...variantOf(state.session.game) });
  if (found.games.length > 1) offer(found);
  else await open(found.games[0]);
}

async function submit() {
  const text = byId("pasted").value;
  if (choices.length) await open(choices[byId("choice").selectedIndex]);
  else if (text.trim()) await read(new Blob([text]));
  else throw new Error("Choose a file, or paste some moves.");
}

/** In play, the moves on the board; in analysis, the whole line. */
async function download() {
  const { session } = state;
  const { moves, ply } = lineOf(session);
  const blob = await api.exportGame(
    recordOf(session, session.mode === "play" ? ply : moves.length),
  );
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(blob), download: "game.sgf" }).click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
}

export function listenForFiles() {
  onPress("open", show);
  onPress("download", () => download().catch(report));
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    submit().catch(complain);
  });
  byId("choice").addEventListener("dblclick", () => submit().catch(complain));
  byId("pasted").addEventListener("input", reset);
  byId("file").addEventListener("change", async ({ target }) => {
    if (target.files.length) await read(target.files[0]).catch(complain);
    target.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    read(file).catch(complain);
  });
  addEventListener("paste", ({ target, clipboardData }) => {
    if (target.closest?.("dialog")) return;
    byId("pasted").value = clipboardData.getData("text");
    show();
  });
}
