// What is around the board in every mode: the mode switch, the view's toggles and the theme.

import { set } from "./actions.js";
import { all, byId, onPress, setText } from "./dom.js";
import { load, save } from "./storage.js";
import { change } from "./store.js";
import { isTicTacToe, sideName, variantText } from "./words.js";

const root = document.documentElement;

export function renderFrame({ session: { mode, game, view } }) {
  byId("app").hidden = false;
  root.classList.toggle("tictactoe", isTicTacToe(game));
  byId("mode-play").ariaPressed = mode === "play";
  byId("mode-analyse").ariaPressed = mode !== "play";
  for (const part of all("[data-modes]")) part.hidden = !part.dataset.modes.includes(mode);
  for (const part of all("[data-variant]")) setText(part, variantText(game));
  for (const part of all("[data-side]")) setText(part, sideName(game, part.dataset.side));
  for (const box of all("[data-view]")) box.checked = view[box.dataset.view];
}

function switchTheme() {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || preferred) === "dark" ? "light" : "dark";
  // Back at the system's choice, follow the system again.
  save("theme", root.dataset.theme === preferred ? "" : root.dataset.theme);
}

export function listenToFrame() {
  for (const mode of ["play", "analyse"]) onPress(`mode-${mode}`, () => set({ mode, draft: null }));
  for (const box of all("[data-view]")) {
    box.addEventListener("change", () => {
      const toggled = { [box.dataset.view]: box.checked };
      change((session) => ({ ...session, view: { ...session.view, ...toggled } }));
    });
  }
  for (const button of all("[data-close]")) {
    button.addEventListener("click", () => button.closest("dialog").close());
  }
  onPress("theme", switchTheme);
}

root.dataset.theme = load("theme") ?? "";
