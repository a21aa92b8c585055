// The card for setting up a position.

import { all, byId, changes, onPress, showText } from "../base/dom.js";
import { VariantFields } from "../base/variant-fields.js";
import { begun, onShow, redrafted } from "../game/draft.js";
import { attempt, change } from "../game/store.js";

const radios = all("#setup [type=radio]");
const variant = new VariantFields(byId("setup-variant"));
const modeChanged = changes();
const draftChanged = changes();

export function renderSetup({ session: { mode, draft }, info }) {
  if (modeChanged(mode) && draft) variant.show(draft.variant, info);
  if (!draftChanged(draft) || !draft) return;
  for (const radio of radios) radio.checked = draft[radio.name] === radio.value;
  showText("setup-error");
}

/** Make an edit, with a refusal shown on the card. */
const edit = (make) =>
  attempt(make).catch(({ message }) => {
    showText("setup-error", message);
    byId("setup-error").scrollIntoView({ block: "nearest" });
  });
const redraft = (fields) => edit((session) => redrafted(session, fields()));

for (const radio of radios) {
  radio.addEventListener("change", () => redraft(() => ({ [radio.name]: radio.value })));
}
byId("setup-variant").addEventListener("input", () => redraft(() => ({ variant: variant.read() })));
onPress("set-up", () => change(begun).then(() => byId("grid").focus({ preventScroll: true })));
onPress("setup-clear", () => redraft(() => ({ black: [], white: [], blocked: [] })));
onPress("setup-cancel", () => change((session) => ({ ...session, mode: "analyse", draft: null })));
onPress("setup-done", () =>
  edit((session) => session.draft && onShow(redrafted(session, { variant: variant.read() }))),
);
