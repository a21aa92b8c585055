// The dialog that opens a file or pasted text. It asks about whatever had to be assumed: a size, a
// rule or an encoding. The board that happens to be on show says nothing about any of them.

import * as api from "../base/api.js";
import { byId, html, offer, onPress, setText, showText } from "../base/dom.js";
import { VariantFields } from "../base/variant-fields.js";
import { withSource } from "../game/kept.js";
import { fromLink } from "../game/link.js";
import { blankGame, sessionOf } from "../game/session.js";
import { attempt, state } from "../game/store.js";
import { capital, counted, lengthText, pairingOf, stemOf, variantText } from "../game/words.js";

const REFUSED = 422;
const FACTS = ["size", "rule"];
const ENCODINGS = Object.entries({
  "": "As guessed",
  "utf-8": "Unicode (UTF-8)",
  gb18030: "Chinese, simplified (GB18030)",
  big5: "Chinese, traditional (Big5)",
  cp932: "Japanese (Shift JIS)",
  euc_jp: "Japanese (EUC-JP)",
  cp949: "Korean (EUC-KR)",
  cp1251: "Cyrillic (Windows-1251)",
  koi8_r: "Cyrillic (KOI8-R)",
  cp1250: "Central European (Windows-1250)",
  cp1257: "Baltic (Windows-1257)",
  cp1252: "Western European (Windows-1252)",
});

const dialog = byId("open-dialog");
const variant = new VariantFields(byId("open-variant"), { followsRule: true });
/**
 * The file in hand, or null. `asked` has the facts whose fields are on show; `overrule` says that
 * the chosen rule beats the file's own; `reading` is the newest promise of its games.
 */
let file = null;

function complain({ message }) {
  showText("open-error", message);
  byId("open-error").scrollIntoView({ block: "nearest" });
}

function reset() {
  file = null;
  offer(byId("encoding"), ENCODINGS, "");
  for (const id of ["choice-field", "question", "encoding-field", "skipped", "open-error"]) {
    byId(id).hidden = true;
  }
}

function show() {
  reset();
  if (!dialog.open) dialog.showModal();
}

function close() {
  dialog.close();
  byId("pasted").value = "";
}

function ask(facts, text) {
  file.asked = facts;
  variant.ask(facts);
  setText(byId("question-text"), text);
  byId("question").hidden = false;
}

const isAboutEncoding = (message) => /\bencoding\b/.test(message);

/** Offer the encodings if the reader had to guess one, with some text to judge the choice by. */
function askEncoding(games) {
  if (games.some(({ warnings }) => warnings.some(isAboutEncoding))) {
    byId("encoding-field").hidden = false;
  }
  if (byId("encoding-field").hidden) return;
  const sample = JSON.stringify(games.map(({ game }) => game)).match(/[^\p{ASCII}][^"\\]{0,40}/u);
  setText(byId("encoding-sample"), sample ? `It reads: ${sample[0]}` : "");
}

function present({ games, more, skipped }) {
  askEncoding(games);
  const unstated = FACTS.filter((fact) => games.some((each) => each.unstated.includes(fact)));
  const guessed = games.find((each) => each.unstated.length)?.game;
  if (guessed && !file.asked.length) {
    variant.show(guessed, state.info);
    ask(unstated, `There is no ${unstated.join(" or ")} in ${file.name}. Is this right?`);
  } else if (skipped.length && !file.asked.length) offerToMend();
  const describe = ({ game, length }, index) => {
    const name = game.tree.notes[0]?.properties?.GN?.[0] || pairingOf(game);
    const facts = `${variantText(game)}, ${lengthText(length, game.tree.moves.length)}`;
    return [index, `${index + 1}. ${name ? `${name} (${facts})` : facts}`];
  };
  offer(byId("choice"), games.map(describe), byId("choice").value);
  setText(byId("choice-label"), `Choose from ${more ? "the first " : ""}${games.length} games`);
  byId("choice-field").hidden = games.length < 2;
  setText(byId("skipped-count"), `${counted(skipped.length, "game")} could not be read`);
  byId("skipped-list").replaceChildren(...skipped.map((cause) => html("li", {}, cause)));
  byId("skipped").hidden = !skipped.length;
}

/** A game is often refused only because it was read with the wrong size or rule. */
function offerToMend() {
  file.overrule = true;
  variant.show(blankGame({ rule: "" }), state.info, "As the file says");
  ask(FACTS, "Another rule may help, or a size if the file has none.");
}

/** Would a refused file open on the largest board, under some rule? */
async function isMendable({ blob }) {
  const { limits } = state.info;
  const [width, height] = [limits.side[1], limits.side[1]];
  const boards = [{ rule: "freestyle" }, { rule: "standard" }, { connect: limits.connect[1] }];
  const trials = boards.map((board) => ({ ...board, width, height, overrule: true }));
  return Promise.any(trials.map((query) => api.importGames(blob, query))).catch(() => false);
}

async function fetchGames({ blob, name, asked, overrule }) {
  const { file_bytes } = state.info.limits;
  if (blob.size > file_bytes) {
    throw new Error(`${name} is too large: the limit is ${file_bytes / 2 ** 20} MB`);
  }
  const { rule, ...size } = asked.length ? variant.read() : {};
  const query = { name, ...(asked.includes("size") && size) };
  if (rule && asked.includes("rule")) Object.assign(query, { rule, overrule });
  if (byId("encoding").value) query.encoding = byId("encoding").value;
  return api.importGames(blob, query);
}

/** Read the file under the answers so far. Null if that fails, or a newer reading has begun. */
function read() {
  const own = file;
  showText("open-error");
  dialog.ariaBusy = true;
  const isNewest = () => file === own && own.reading === reading;
  const reading = fetchGames(own)
    .then((found) => {
      if (!isNewest()) return null;
      present(found);
      return found;
    })
    .catch(async (error) => {
      const mendable = error.status === REFUSED && !own.asked.length && (await isMendable(own));
      if (!isNewest()) return null;
      if (mendable) offerToMend();
      if (isAboutEncoding(error.message)) byId("encoding-field").hidden = false;
      complain(error);
      return null;
    })
    .finally(() => {
      dialog.ariaBusy = false;
    });
  own.reading = reading;
  return reading;
}

async function open(found) {
  const index = byId("choice").selectedIndex;
  const { game, assumed, warnings } = found.games[index];
  const name = file.blob.name ?? "";
  const fields = {
    file: name && found.games.length > 1 ? `${stemOf(name)}, game ${index + 1}` : name,
    warnings: [assumed && `${capital(assumed)}.`, ...warnings]
      .filter(Boolean)
      .map((text) => text.replace("name the encoding", "open it again and choose the encoding")),
  };
  await attempt(() => withSource(sessionOf(game, fields), game));
  close();
}

async function take(blob) {
  show();
  file = { blob, name: blob.name ?? "the pasted text", asked: [], overrule: false };
  byId("choice").replaceChildren();
  const found = await read();
  // On a phone, what there is to answer lies below the screen.
  dialog.querySelector("#open-error:not([hidden]), .row").scrollIntoView({ block: "end" });
  if (found?.games.length !== 1 || file.asked.length) return;
  if (byId("encoding-field").hidden) await open(found);
}

async function submit() {
  const text = byId("pasted").value;
  const [, fragment] = text.trim().match(/^https?:\S*#(v=\d\S*)$/) ?? [];
  if (!file && fragment) {
    await attempt(() => fromLink(new URLSearchParams(fragment)));
    close();
  } else if (file) {
    const found = (await file.reading) ?? (file && (await read()));
    if (found) await open(found);
  } else if (text.trim()) await take(new Blob([text]));
  else throw new Error("Choose a file, or paste some moves.");
}

export function listenForFiles() {
  onPress("open", show);
  dialog.addEventListener("close", () => dialog.open || reset());
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    submit().catch(complain);
  });
  for (const id of ["open-variant", "encoding"]) byId(id).addEventListener("input", read);
  byId("choice").addEventListener("dblclick", () => submit().catch(complain));
  byId("pasted").addEventListener("input", reset);
  byId("file").addEventListener("change", ({ target }) => {
    if (target.files.length) take(target.files[0]).catch(complain);
    target.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const [dropped] = event.dataTransfer.files;
    if (!dropped) return;
    event.preventDefault();
    take(dropped).catch(complain);
  });
  addEventListener("paste", ({ target, clipboardData }) => {
    if (target.closest?.("dialog, textarea, input")) return;
    byId("pasted").value = clipboardData.getData("text");
    show();
  });
}
