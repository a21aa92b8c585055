// A Swap2 opening on the page. Who does what, by the number of stones, is the server's table.
//
// `session.opening` is `{opener, chooser, added}`: two players, null for a person, and whether the
// chooser has asked to set more stones. Once the colours are taken, it moves to `session.settled`.

import { HUMANS, other, revised } from "./session.js";
import { state } from "./store.js";
import { annotate } from "./tree.js";
import { capital, playerName } from "./words.js";

const ROLES = ["opener", "chooser"];
/** By this comment, a review knows which moves not to judge. */
const CHOICE = /^Swap2\..*\n?/;

const turnAt = (stones) => state.info.swap2[stones];
const isOffer = ({ can_push, can_take }) => can_push && can_take;

/** Who acts now, and how: `stones` are still to be set, or with none, a colour is to be chosen. */
export function stageOf({ opening, tip: { ply } }) {
  if (!opening) return null;
  const turn = turnAt(ply);
  const role = ROLES[turn.seat];
  const stones = isOffer(turn) && opening.added ? 1 + turnAt(ply + 1).to_set : turn.to_set;
  return { role, player: opening[role], stones, mayAdd: isOffer(turn) && !opening.added };
}

export const addingStones = (session, added = true) => ({
  ...session,
  opening: { ...session.opening, added },
});

export const roleName = (role) => (role === "opener" ? "First player" : "Second player");

/** The session once the one whose choice it is has taken a side. */
export function takingSide(session, side) {
  const { opening, tip } = session;
  const { role } = stageOf(session);
  const roles = { [side]: role, [other(side)]: ROLES.find((each) => each !== role) };
  const twoPeople = !opening.opener && !opening.chooser;
  const name = (each) => {
    const player = opening[roles[each]];
    return player ? playerName(state.info, player) : twoPeople ? roleName(roles[each]) : "";
  };
  const choice = `Swap2. The ${roleName(role).toLowerCase()} takes ${capital(side)}.`;
  annotate(tip, { comment: [choice, tip.note.comment].filter(Boolean).join("\n") });
  return revised(session, {
    game: { ...session.game, black_name: name("black"), white_name: name("white") },
    players: { black: opening[roles.black], white: opening[roles.white] },
    opening: null,
    settled: opening,
    fixed: tip.ply,
  });
}

/** The session before the opening's last stone or choice, or null. The tree is left alone. */
export function stepBackInOpening(session) {
  const { opening, settled, tip } = session;
  if (settled) {
    const game = { ...session.game, black_name: "", white_name: "" };
    return { ...session, game, players: HUMANS, opening: settled, settled: null, fixed: 0 };
  }
  if (opening?.added && isOffer(turnAt(tip.ply))) return addingStones(session, false);
  return opening && tip.parent ? { ...session, tip: tip.parent } : null;
}

export const forgetChoice = (node) =>
  annotate(node, { comment: node.note.comment?.replace(CHOICE, "") });
