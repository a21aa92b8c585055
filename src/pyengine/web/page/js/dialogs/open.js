// The dialog that opens a file or pasted text. It asks for a size or a rule that the file does not
// state, since the board that happens to be on show says nothing about either.

import * as api from "../base/api.js";
import { byId, html, offer, onPress, setText, showText } from "../base/dom.js";
import { VariantFields } from "../base/variant-fields.js";
import { blankGame, sessionOf } from "../game/session.js";
import { withSource } from "../game/shelf.js";
import { attempt, state } from "../game/store.js";
import { counted, titleOf, variantText } from "../game/words.js";

const REFUSED = 422;
const FACTS = ["size", "rule"];

const dialog = byId("open-dialog");
const variant = new VariantFields(byId("open-variant"));
/**
 * The file in hand, or null. `asked` has the facts whose fields are on show; `overrule` says that
 * the chosen rule beats the file's own; `reading` is the newest promise of its games.
 */
let file = null;

const complain = ({ message }) => showText("open-error", message);

function reset() {
  file = null;
  for (const id of ["choice-field", "question", "skipped", "open-error"]) byId(id).hidden = true;
}

function show() {
  reset();
  if (!dialog.open) dialog.showModal();
}

function ask(facts, text) {
  file.asked = facts;
  variant.ask(facts);
  setText(byId("question-text"), text);
  byId("question").hidden = false;
}

function present({ games, more, skipped }) {
  const unstated = FACTS.filter((fact) => games.some((each) => each.unstated.includes(fact)));
  const guessed = games.find((each) => each.unstated.length)?.game;
  if (guessed && !file.asked.length) {
    variant.show(guessed, state.info);
    ask(unstated, `There is no ${unstated.join(" or ")} in ${file.name}. Is this right?`);
  } else if (skipped.length && !file.asked.length) offerToMend();
  const describe = ({ game, length }, index) => [
    index,
    `${index + 1}. ${titleOf(game)} (${variantText(game)}, ${counted(length, "move")})`,
  ];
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

async function fetchGames({ blob, name, asked, overrule }) {
  const { file_bytes } = state.info.limits;
  if (blob.size > file_bytes) {
    throw new Error(`${name} is too large: the limit is ${file_bytes / 2 ** 20} MB`);
  }
  const { rule, ...size } = asked.length ? variant.read() : {};
  const query = { name, ...(asked.includes("size") && size) };
  if (rule && asked.includes("rule")) Object.assign(query, { rule, overrule });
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
    .catch((error) => {
      if (!isNewest()) return null;
      if (error.status === REFUSED && !own.asked.length) offerToMend();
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
  const { game, warnings } = found.games[byId("choice").selectedIndex];
  await attempt(() => withSource(sessionOf(game, { warnings }), game));
  dialog.close();
  byId("pasted").value = "";
}

async function take(blob) {
  show();
  file = { blob, name: blob.name ?? "the pasted text", asked: [], overrule: false };
  byId("choice").replaceChildren();
  const found = await read();
  if (found?.games.length === 1 && !file.asked.length) await open(found);
}

async function submit() {
  const text = byId("pasted").value;
  if (file) {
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
  byId("open-variant").addEventListener("input", read);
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
