// The Swap2 opening. The opener sets three stones. The chooser takes a colour, or sets two more
// stones and leaves the choice to the opener. White moves next.
//
// `session.opening` is `{opener, chooser, added}`: two players, null for a person.

import { other, revised } from "./session.js";
import { annotate } from "./tree.js";
import { capital, playerName } from "./words.js";

const FIRST_STONES = 3;
const ALL_STONES = 5;

/** Who acts now, and how: `stones` are still to be set, or with none, a colour is to be chosen. */
export function stageOf({ opening, tip: { ply } }) {
  if (!opening) return null;
  const stage = (role, stones, from) => ({ role, player: opening[role], stones, from });
  if (ply < FIRST_STONES) return stage("opener", FIRST_STONES - ply, 0);
  if (!opening.added) return { ...stage("chooser", 0, ply), mayAdd: true };
  if (ply < ALL_STONES) return stage("chooser", ALL_STONES - ply, FIRST_STONES);
  return stage("opener", 0, ply);
}

export const addingStones = (session) => ({
  ...session,
  opening: { ...session.opening, added: true },
});

export const roleName = (role) => (role === "opener" ? "First player" : "Second player");

/** The session once the one whose choice it is has taken a side. */
export function takingSide(session, side, info) {
  const { opening, tip } = session;
  const { role } = stageOf(session);
  const roles = { [side]: role, [other(side)]: role === "opener" ? "chooser" : "opener" };
  const twoPeople = !opening.opener && !opening.chooser;
  const name = (each) => {
    const player = opening[roles[each]];
    return player ? playerName(info, player) : twoPeople ? roleName(roles[each]) : "";
  };
  // By this comment, a review knows which moves not to judge.
  annotate(tip, { comment: `Swap2. The ${roleName(role).toLowerCase()} takes ${capital(side)}.` });
  return revised(session, {
    game: { ...session.game, black_name: name("black"), white_name: name("white") },
    players: { black: opening[roles.black], white: opening[roles.white] },
    opening: null,
    fixed: tip.ply,
  });
}
