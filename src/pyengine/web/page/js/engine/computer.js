// Asks the server for the computer's moves, and for hints.

import * as api from "../base/api.js";
import { changes } from "../base/dom.js";
import { announce, mention, report } from "../base/notice.js";
import { played, playerToAct, usersTurn } from "../game/play.js";
import { positionAt, revised, SIDES } from "../game/session.js";
import { attempt, change, state, update } from "../game/store.js";
import { addingStones, stageOf, takingSide } from "../game/swap2.js";
import { playerName, sideName } from "../game/words.js";

const HINT_SECONDS = 0.5;
const CHECK_SECONDS = 0.3;

const turnChanged = changes();
let requests = new AbortController();

function requestFor(seconds) {
  const { session, info } = state;
  return { game: positionAt(session, session.tip), time: Math.min(seconds, info.limits.time) };
}

/** Does the player keep to a forced win once it has seen one? */
export const isFullStrength = ({ name, level }) =>
  name === "perfect" ||
  (name === "engine" && level === state.info.players.find((each) => each.name === name).levels);

/** A weak player may see a win and yet play another move, so the engine looks at what it left. */
async function checkWin(node) {
  const request = requestFor(CHECK_SECONDS);
  for await (const { mate_plies, outlook } of api.analyse(request, { signal: requests.signal })) {
    if (mate_plies === null || mate_plies > 0) continue;
    const noted = (session) => {
      node.forced = outlook.moves;
      return session.tip === node ? revised(session) : null;
    };
    return change(noted, { quietly: true });
  }
}

async function move(player, options) {
  const { name, level, time, ponder: pondered } = player;
  const answer = await api.play({ ...requestFor(time), player: name, level, pondered }, options);
  const seesWin = answer.mate_plies > 1;
  await attempt(
    async (session) => {
      if (options.signal.aborted) return null;
      const next = await played(session, answer.move);
      state.answer = { ...answer, node: next.tip };
      if (seesWin && isFullStrength(player)) next.tip.forced = (answer.mate_plies - 1) / 2;
      return next;
    },
    { quietly: true },
  );
  const { tip } = state.session;
  // If the check fails, nothing is claimed.
  if (seesWin && tip === state.answer?.node && !tip.forced) checkWin(tip).catch(() => {});
}

/** Its part in a Swap2 opening: stones to set, or a side to take. */
async function open(player, options) {
  const { moves, side } = await api.swap2(requestFor(player.time), options);
  await attempt((session) => {
    if (options.signal.aborted) return null;
    if (side) return takingSide(session, side);
    return played(stageOf(session).mayAdd ? addingStones(session) : session, ...moves);
  });
  const { info, session } = state;
  if (side && !session.opening)
    mention(`${playerName(info, player)} takes ${sideName(session.game, side)}.`);
}

/** Ask for what the computer owes. This is also the way on after a failure. */
export async function act() {
  const { signal } = requests;
  const { session } = state;
  const onWaiting = (waiting) => update({ computer: waiting ? "waiting" : "thinking" });
  const options = { signal, onWaiting };
  if (state.computer !== "thinking") update({ computer: "thinking" });
  try {
    await (session.opening ? open : move)(playerToAct(session), options);
  } catch (error) {
    if (signal.aborted) return;
    update({ computer: error });
    announce(error.message);
  }
}

export async function hint() {
  const { session, position } = state;
  if (session.mode !== "play" || session.opening || !usersTurn(session, position)) return;
  if (state.hint) return;
  const { signal } = requests;
  update({ hint: { point: null } });
  try {
    const onWaiting = (waiting) => update({ hint: { point: null, waiting } });
    const advice = await api.hint(requestFor(HINT_SECONDS), { signal, onWaiting });
    signal.throwIfAborted();
    update({ hint: { ...advice, point: advice.move } });
    announce(`Hint: ${advice.move}. It ${advice.reason}.`);
  } catch (error) {
    if (signal.aborted) return;
    update({ hint: null });
    report(error);
  }
}

/** The engine thinks on about the reply that it expects, until the turn ends. */
async function ponder({ tip }) {
  const { answer } = state;
  if (answer?.node !== tip || answer.mate_plies !== null) return;
  const { signal } = requests;
  state.pondering = true;
  // Whatever goes wrong, the next move is still asked for in the usual way.
  await api.ponder({ ...requestFor(Infinity), expected: answer.pv[1] }, { signal }).catch(() => {});
  if (!signal.aborted) update({ pondering: false });
}

/** On a new turn, drop what was asked for the old one, and ask for the computer's move if due. */
export function followTurn({ session }) {
  const { mode, tip, players, opening } = session;
  const over = Boolean(tip.outcome || tip.note.ending);
  if (!turnChanged(mode, tip, over, players, opening)) return;
  requests.abort();
  requests = new AbortController();
  const going = mode === "play" && !over;
  const due = going && playerToAct(session);
  Object.assign(state, { computer: due ? "thinking" : null, hint: null, pondering: false });
  if (due) act();
  else if (going && SIDES.some((side) => players[side]?.ponder)) ponder(session);
}
