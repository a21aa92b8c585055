// Messages to the user: a notice on the screen, and announcements for a screen reader.

import { byId, html, onPress } from "./dom.js";

const SHOWN_MS = 4000;
const SHOWN_WITH_ACTION_MS = 12000;
const ANNOUNCEMENTS_KEPT = 4;

let timer = 0;
let offered = null;

export function announce(text) {
  const log = byId("spoken");
  log.append(html("p", {}, text));
  if (log.children.length > ANNOUNCEMENTS_KEPT) log.firstElementChild.remove();
}

function dismiss() {
  clearTimeout(timer);
  byId("notice").hidden = true;
}

function show(text, action, isError) {
  dismiss();
  offered = action;
  byId("notice-text").textContent = text;
  byId("notice-action").textContent = action?.label ?? "";
  byId("notice-action").hidden = !action;
  byId("notice").classList.toggle("error", isError);
  byId("notice").hidden = false;
  announce(text);
  // An error that the user can act on stays until they do.
  if (isError && action) return;
  timer = setTimeout(dismiss, action || isError ? SHOWN_WITH_ACTION_MS : SHOWN_MS);
}

/** Show a message, with a button if `action` is `{label, run}`. */
export const notify = (text, action = null) => show(text, action, false);

export const report = (error, action = null) => show(error.message, action, true);

onPress("notice-close", dismiss);
onPress("notice-action", () => {
  dismiss();
  offered.run();
});
