// The dialog that lists the games kept in this browser.

import { byId, html, onPress, showText } from "../base/dom.js";
import { isLockedOut, synchronise } from "../game/backup.js";
import { discard, keptGames, openKept, read, write } from "../game/kept.js";
import { attempt, state } from "../game/store.js";
import { lengthText, outcomeText, pairingOf, variantText } from "../game/words.js";

const dialog = byId("games-dialog");
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The games deleted since the page was loaded, by id, each as `{head, tree}`. */
const deleted = new Map();

const complain = ({ message }) => showText("games-error", `Cannot use this game: ${message}`);

async function open(id) {
  await attempt(() => openKept(id));
  dialog.close();
}

async function remove(id) {
  // A game that cannot be read can still be deleted.
  const game = await read(id).catch(() => null);
  await discard(id);
  if (game) deleted.set(id, game);
}

async function restore(id) {
  const { head, tree } = deleted.get(id);
  await write(head, tree);
  deleted.delete(id);
}

function actionButton(id) {
  const [text, action] = deleted.has(id) ? ["Undo", restore] : ["Delete", remove];
  const button = html("button", { type: "button", class: "small quiet" }, text);
  const done = () => {
    render();
    dialog.querySelector(`[data-id="${CSS.escape(id)}"] .small`)?.focus();
    synchronise(state.info);
  };
  button.addEventListener("click", () => action(id).then(done, complain));
  return button;
}

function row({ id, title, game, length, total, result, saved }) {
  const facts = [variantText(game), lengthText(length, total), result && outcomeText(game, result)];
  const button = html(
    "button",
    { type: "button", class: "kept" },
    html("b", {}, title ?? (pairingOf(game) || "Untitled")),
    html("span", {}, facts.filter(Boolean).join(" · ")),
    html("small", {}, deleted.has(id) ? "Deleted" : when.format(saved)),
  );
  button.disabled = deleted.has(id);
  button.addEventListener("click", () => open(id).catch(complain));
  const onShow = id === (state.session.puzzle?.before ?? state.session).kept.id && !deleted.has(id);
  const action = onShow ? html("small", {}, "On the board") : actionButton(id);
  return html("li", { "data-id": id }, button, action);
}

function render() {
  const kept = keptGames().filter(({ game }) => game);
  for (const { id } of kept) deleted.delete(id);
  const heads = [...kept, ...[...deleted.values()].map(({ head }) => head)];
  byId("game-list").replaceChildren(...heads.sort((one, two) => two.saved - one.saved).map(row));
  byId("no-games").hidden = heads.length > 0;
  showText("games-error");
}

async function show() {
  render();
  dialog.showModal();
  const stamps = () => String(keptGames().map(({ stamp }) => stamp));
  const listed = stamps();
  await synchronise(state.info);
  byId("locked-out").hidden = !isLockedOut;
  if (stamps() !== listed) render();
}

export function listenForGames() {
  onPress("games", show);
}
