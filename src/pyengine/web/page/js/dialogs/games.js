// The dialog that lists the games kept in this browser.

import { byId, html, onPress, setText, showText } from "../base/dom.js";
import { discard, keptGames, takeDown } from "../game/shelf.js";
import { attempt, state } from "../game/store.js";
import { counted, outcomeText, titleOf, variantText } from "../game/words.js";

const dialog = byId("games-dialog");
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const complain = ({ message }) => showText("games-error", `Cannot use this game: ${message}`);

async function open(id) {
  await attempt(async () => (await takeDown(id)) ?? Promise.reject(new Error("it was deleted")));
  dialog.close();
}

/** Deleting cannot be taken back, so the button asks once more. */
function deleteButton(id) {
  const button = html("button", { type: "button", class: "small quiet" }, "Delete");
  const ask = (asking) => {
    button.classList.toggle("asking", asking);
    setText(button, asking ? "Really?" : "Delete");
  };
  button.addEventListener("blur", () => ask(false));
  button.addEventListener("click", () =>
    button.matches(".asking") ? discard(id).then(render, complain) : ask(true),
  );
  return button;
}

function row({ id, game, length, result, saved }) {
  const facts = [variantText(game), counted(length, "move"), result && outcomeText(game, result)];
  const button = html(
    "button",
    { type: "button", class: "kept" },
    html("b", {}, titleOf(game)),
    html("span", {}, facts.filter(Boolean).join(" · ")),
    html("small", {}, when.format(saved)),
  );
  button.addEventListener("click", () => open(id).catch(complain));
  const onShow = id === state.session.shelved.id;
  return html("li", {}, button, onShow ? html("small", {}, "On the board") : deleteButton(id));
}

function render() {
  const games = keptGames().filter(({ game }) => game);
  byId("game-list").replaceChildren(...games.map(row));
  byId("no-games").hidden = games.length > 0;
  showText("games-error");
}

export function listenForGames() {
  onPress("games", () => {
    render();
    dialog.showModal();
  });
}
