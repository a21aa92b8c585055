// Setting up a position. The draft is only stones; the server judges it when it is done.

import { all, byId, onPress } from "./dom.js";
import { report } from "./notice.js";
import { blankGame, SIDES, variantOf, withGame } from "./session.js";
import { change, replace } from "./store.js";

const redraft = (session, fields) => ({ ...session, draft: { ...session.draft, ...fields } });

/** The session after a click on the draft. */
export function withStone(session, point) {
  const { draft } = session;
  const stones = SIDES.map((side) => {
    const rest = draft[side].filter((stone) => stone !== point);
    return [side, draft.tool === side && !draft[side].includes(point) ? [...rest, point] : rest];
  });
  return redraft(session, Object.fromEntries(stones));
}

function begun(session, { black, white, turn }) {
  return { ...session, mode: "setup", draft: { black, white, turn, tool: "black" } };
}

function finished(session) {
  if (!session.draft) return null;
  const { black, white, turn } = session.draft;
  const game = blankGame({ ...variantOf(session.game), setup: { black, white, turn } });
  return withGame(session, game, "analyse");
}

const radios = all("[data-modes=setup] input");

export function renderSetup({ session }) {
  if (session.mode !== "setup") return;
  for (const radio of radios) radio.checked = session.draft[radio.name] === radio.value;
}

for (const radio of radios) {
  radio.addEventListener("change", () => change((s) => redraft(s, { [radio.name]: radio.value })));
}
onPress("set-up", () => change(begun).then(() => byId("grid").focus({ preventScroll: true })));
onPress("setup-clear", () => change((session) => redraft(session, { black: [], white: [] })));
onPress("setup-cancel", () => change((session) => ({ ...session, mode: "analyse", draft: null })));
onPress("setup-done", () => replace(finished, "The position is set up.").catch(report));
