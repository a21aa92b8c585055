// The dialog that starts a game: on an empty board, or from the position under analysis.

import { all, byId, offer, onPress, setText, showText } from "../base/dom.js";
import { VariantFields } from "../base/variant-fields.js";
import { pointName } from "../game/points.js";
import { blankGame, HUMANS, newSession, other, SIDES, variantOf } from "../game/session.js";
import { attempt, state } from "../game/store.js";
import { makeNode, movesTo, rootWith } from "../game/tree.js";
import { isTicTacToe, playerName, sideName } from "../game/words.js";

const TICTACTOE = { width: 3, height: 3, connect: 3, rule: "freestyle" };
const SECONDS = [0.1, 0.5, 1, 3, 10, 30];
/** As a share of the board. */
const MOST_BLOCKED = 0.25;
const PERSON = "person";
const FIRST_OPPONENT = { name: "engine", level: 4, time: 1 };

const dialog = byId("new-dialog");
const fields = byId("new-form").elements;
const variant = new VariantFields(byId("new-variant"), { followsRule: true });
/** Each opponent keeps the level that was chosen for it. */
const levels = { [FIRST_OPPONENT.name]: FIRST_OPPONENT.level };
let fromHere = false;

const today = () => new Date().toLocaleDateString("sv"); // as in 2026-12-31

function playing(game, root, fields = {}) {
  return newSession({ ...game, date: today() }, root, { mode: "play", played: true, ...fields });
}

function against(game, root, side, player) {
  const named = { ...game, [`${side}_name`]: playerName(state.info, player) };
  return playing(named, root, { players: { ...HUMANS, [side]: player } });
}

/** What a new tab starts with. */
export const firstSession = () => against(blankGame(), makeNode(), "white", FIRST_OPPONENT);

const isSmall = () => (fromHere ? isTicTacToe(state.session.game) : fields.kind.value !== "stones");
const chosenOpponent = () => state.info.players.find(({ name }) => name === fields.opponent.value);
const isSwap2 = () => !byId("swap2-field").hidden && fields.swap2.checked;

function offerOpponents(wanted) {
  const players = state.info.players.filter(({ tictactoe_only }) => isSmall() || !tictactoe_only);
  const choices = players.map(({ name, title, description }) => [name, `${title}: ${description}`]);
  offer(fields.opponent, [...choices, [PERSON, "Another person at this screen"]], wanted);
}

function refresh() {
  const opponent = chosenOpponent();
  const isEngine = opponent?.name === "engine";
  byId("new-variant").hidden = isSmall();
  byId("blocked-field").hidden = isSmall();
  byId("swap2-field").hidden = fromHere || isSmall() || Number(fields.connect.value) < 5;
  byId("computer-fields").hidden = !opponent;
  byId("level-field").hidden = !opponent?.levels;
  byId("time-field").hidden = !isEngine;
  if (opponent?.levels) {
    Object.assign(fields.level, { max: opponent.levels, value: levels[opponent.name] ?? 1 });
  }
  byId("ponder-field").hidden = !isEngine || fields.level.value !== fields.level.max;
  setText(byId("level-text"), `${fields.level.value} of ${fields.level.max}`);
  setText(byId("side-title"), isSwap2() ? "The first three stones are set by" : "You play");
  for (const side of SIDES) {
    const role = side === "black" ? "You" : "Opponent";
    setText(byId(`side-${side}`), isSwap2() ? role : sideName(isSmall() ? TICTACTOE : {}, side));
  }
  showText("new-error");
}

function open(here) {
  const { info, session, position } = state;
  const { game, players, opening } = session;
  const computer = players.black ?? players.white ?? opening?.opener ?? opening?.chooser;
  fromHere = here;
  setText(byId("new-title"), here ? "Play from here" : "New game");
  byId("board-fields").hidden = here;
  fields.kind.value = isTicTacToe(game) ? "tictactoe" : "stones";
  variant.show(isTicTacToe(game) ? blankGame() : game, info);
  fields.blocked.value = game.setup.blocked.length;
  const times = [...new Set(SECONDS.map((seconds) => Math.min(seconds, info.limits.time)))];
  const timeChoices = times.map((seconds) => [seconds, `${seconds} s`]);
  offer(fields.time, timeChoices, computer?.time ?? 1);
  offerOpponents(computer?.name ?? (session.played && !here ? PERSON : "engine"));
  if (computer?.level) levels[computer.name] = computer.level;
  fields.ponder.checked = Boolean(computer?.ponder);
  fields.side.value = here ? position.turn : players.black ? "white" : "black";
  refresh();
  dialog.showModal();
}

function chosenPlayer() {
  const opponent = chosenOpponent();
  if (!opponent) return null;
  return {
    name: opponent.name,
    level: opponent.levels ? Number(fields.level.value) : null,
    time: Number(fields.time.value),
    ponder: !byId("ponder-field").hidden && fields.ponder.checked,
  };
}

/** The board that the fields describe, with its blocked points drawn by lot. */
function chosenBoard() {
  const board = variant.read();
  const { width, height } = board;
  fields.blocked.max = Math.floor(MOST_BLOCKED * width * height);
  if (!fields.blocked.validity.valid) {
    throw new Error(`This board can have from 0 to ${fields.blocked.max} blocked points.`);
  }
  const below = (count) => Math.floor(count * Math.random());
  const blocked = new Set();
  while (blocked.size < fields.blocked.valueAsNumber) {
    blocked.add(pointName({ x: below(width), y: below(height) }));
  }
  return { ...board, setup: { ...blankGame().setup, blocked: [...blocked] } };
}

/** The new game is a game of its own, so the one before it stays in the list as it was. */
function started({ game: old, node }) {
  const board = fromHere ? { ...variantOf(old), setup: old.setup } : null;
  const game = blankGame(board ?? (isSmall() ? TICTACTOE : chosenBoard()));
  const root = rootWith(fromHere ? movesTo(node) : []);
  const player = chosenPlayer();
  const drawn = SIDES[Math.floor(2 * Math.random())];
  const side = fields.side.value === "random" ? drawn : other(fields.side.value);
  if (isSwap2()) {
    const [opener, chooser] = side === "black" ? [player, null] : [null, player];
    return playing(game, root, { opening: { opener, chooser, added: false } });
  }
  return player ? against(game, root, side, player) : playing(game, root);
}

async function submit(event) {
  event.preventDefault();
  try {
    await attempt(started);
    dialog.close();
    // Closing a dialog brings its button back into view.
    for (const part of all("html, .side")) part.scrollTop = 0;
    byId("grid").focus({ preventScroll: true });
  } catch (error) {
    showText("new-error", error.message);
    byId("new-error").scrollIntoView({ block: "nearest" });
  }
}

function follow({ target }) {
  if (target === fields.level) levels[fields.opponent.value] = Number(target.value);
  if (target.name === "kind") {
    const computer = isSmall() ? "perfect" : "engine";
    offerOpponents(fields.opponent.value === PERSON ? PERSON : computer);
  }
  refresh();
}

export function listenForNewGames() {
  onPress("new-game", () => open(false));
  onPress("play-on", () => open(true));
  dialog.addEventListener("submit", submit);
  dialog.addEventListener("input", follow);
}
