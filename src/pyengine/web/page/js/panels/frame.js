// What is around the board in every mode: the mode switch, the view's toggles and the theme.

import { all, byId, changes, enable, onPress, setText } from "../base/dom.js";
import { inBrowser } from "../base/storage.js";
import { tapsTwice } from "../board/input.js";
import { setMode } from "../game/actions.js";
import { boardOf } from "../game/session.js";
import { setView, state } from "../game/store.js";
import { givenTitleOf, isTicTacToe, sideName, variantText } from "../game/words.js";

const MODES = ["play", "analyse"];

const root = document.documentElement;
const frameChanged = changes();
const taskChanged = changes();

function renderToggles() {
  const shown = { ...state.view, tapTwice: tapsTwice() };
  for (const box of all("[data-view]")) box.checked = shown[box.dataset.view];
}

export function renderFrame({ session, view, proof }) {
  const { mode, game } = session;
  // What a new task has to say is at the top, and on a phone its button may be far below.
  if (taskChanged(mode, session.root, proof?.from)) {
    for (const part of all("html, .side, .side > :first-child")) part.scrollTop = 0;
  }
  const board = boardOf(session);
  if (!frameChanged(mode, game, board, view)) return;
  byId("app").hidden = false;
  root.classList.toggle("tictactoe", isTicTacToe(board));
  byId("mode-play").ariaPressed = mode === "play";
  byId("mode-analyse").ariaPressed = mode === "analyse" || mode === "setup";
  for (const each of MODES) enable(`mode-${each}`, mode !== "setup");
  for (const part of all("[data-modes]")) part.hidden = !part.dataset.modes.includes(mode);
  for (const part of all("[data-side]")) setText(part, sideName(board, part.dataset.side));
  const title = mode === "analyse" && givenTitleOf(session);
  setText(byId("headline"), [title, variantText(board)].filter(Boolean).join(" · "));
  renderToggles();
}

function switchTheme() {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || preferred) === "dark" ? "light" : "dark";
  // Back at the system's choice, follow the system again.
  inBrowser.save("theme", root.dataset.theme === preferred ? "" : root.dataset.theme);
}

export function listenToFrame() {
  for (const mode of MODES) onPress(`mode-${mode}`, () => setMode(mode));
  for (const box of all("[data-view]")) {
    box.addEventListener("change", () => setView({ [box.dataset.view]: box.checked }));
  }
  for (const button of all("[data-close]")) {
    button.addEventListener("click", () => button.closest("dialog").close());
  }
  onPress("theme", switchTheme);
  addEventListener("resize", renderToggles);
}

root.dataset.theme = inBrowser.load("theme") ?? "";
