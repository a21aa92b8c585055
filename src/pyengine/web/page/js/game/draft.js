// A position being set up. The draft is only stones; the server judges it when it is done.
// It keeps stones that a smaller board has no room for, in case the board grows again.

import { isOn } from "./points.js";
import { blankGame, CONTENTS, newSession, variantOf } from "./session.js";

export const redrafted = (session, fields) =>
  session.draft && { ...session, draft: { ...session.draft, ...fields } };

export function begun(session, { black, white, blocked, turn }) {
  const draft = { black, white, blocked, turn, tool: "black", variant: variantOf(session.game) };
  return { ...session, mode: "setup", draft };
}

/** The session after a click on the draft. */
export function withStone(session, point) {
  const { draft } = session;
  if (!draft) return null;
  const stones = CONTENTS.map((kind) => {
    const rest = draft[kind].filter((other) => other !== point);
    return [kind, draft.tool === kind && !draft[kind].includes(point) ? [...rest, point] : rest];
  });
  return redrafted(session, Object.fromEntries(stones));
}

/** The stones that are on the draft's board, and whose turn it is. */
export function setupOf({ black, white, blocked, turn, variant }) {
  const fits = (point) => isOn(variant, point);
  return {
    black: black.filter(fits),
    white: white.filter(fits),
    blocked: blocked.filter(fits),
    turn,
  };
}

/** What the user sees as the game: during set-up, that is the draft. */
export function onShow(session) {
  const { draft } = session;
  if (!draft) return session;
  return newSession(blankGame({ ...variantOf(draft.variant), setup: setupOf(draft) }));
}
