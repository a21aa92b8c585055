// Messages to the user: a notice in a strip of its own, and announcements for a screen reader.

import { byId, html, onPress, showText } from "./dom.js";

const BRIEF_MS = 4000;
const ANNOUNCEMENTS_KEPT = 4;

let timer = 0;
let offered = null;

export function announce(text) {
  const log = byId("spoken");
  log.append(html("p", {}, text));
  if (log.children.length > ANNOUNCEMENTS_KEPT) log.firstElementChild.remove();
}

export function dismiss() {
  clearTimeout(timer);
  byId("notice").hidden = true;
}

/** Looking around ends a notice, unless it offers something to do. */
export function dismissUnlessOffering() {
  if (!offered) dismiss();
}

/** Show a message until the next thing happens, with a button if `action` is `{label, run}`. */
export function notify(text, action = null, isError = false) {
  dismiss();
  offered = action;
  showText("notice-text", text);
  showText("notice-action", action?.label);
  byId("notice").classList.toggle("error", isError);
  byId("notice").hidden = false;
  announce(text);
}

/** Say that something went well. */
export function mention(text) {
  notify(text);
  timer = setTimeout(dismiss, BRIEF_MS);
}

export const report = (error, action = null) => notify(error.message, action, true);

onPress("notice-close", dismiss);
onPress("notice-action", () => {
  dismiss();
  offered.run();
});
