// The dialog that starts a game: on an empty board, or from the position under analysis.

import { byId, enable, onPress } from "./dom.js";
import { blankGame, HUMANS, lineOf, other, recordOf, SIDES, withGame } from "./session.js";
import { replace, state } from "./store.js";
import { capital, isTicTacToe, playerName, sideName } from "./words.js";

const TICTACTOE = { width: 3, height: 3, connect: 3, rule: "freestyle" };
const SECONDS = [0.1, 0.5, 1, 3, 10, 30];
const PERSON = "person";

const dialog = byId("new-dialog");
const fields = byId("new-form").elements;
let fromHere = false;

function chosenVariant() {
  if (fromHere) return state.session.game;
  if (fields.kind.value === "tictactoe") return TICTACTOE;
  const [width, height, connect] = ["width", "height", "connect"].map((name) =>
    Number(fields[name].value),
  );
  return { width, height, connect, rule: fields.rule.value };
}

const chosenOpponent = () => state.info.players.find(({ name }) => name === fields.opponent.value);

/** Fill a list with `[value, text]` pairs, and select `wanted` if it is among them. */
function offer(select, choices, wanted) {
  select.replaceChildren(...choices.map(([value, text]) => new Option(text, value)));
  select.value = wanted;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

function offerOpponents(wanted) {
  const small = isTicTacToe(chosenVariant());
  const players = state.info.players.filter(({ tictactoe_only }) => small || !tictactoe_only);
  const choices = players.map(({ name, title, description }) => [name, `${title}: ${description}`]);
  offer(fields.opponent, [...choices, [PERSON, "Another person at this screen"]], wanted);
}

function refresh() {
  const opponent = chosenOpponent();
  const variantFields = byId("variant-fields");
  variantFields.hidden = variantFields.disabled = fields.kind.value === "tictactoe";
  byId("computer-fields").hidden = !opponent;
  byId("level-field").hidden = !opponent?.levels;
  byId("time-field").hidden = opponent?.name !== "engine";
  if (opponent?.levels) fields.level.max = opponent.levels;
  byId("level-text").textContent = `${fields.level.value} of ${fields.level.max}`;
  for (const side of SIDES) byId(`side-${side}`).textContent = sideName(chosenVariant(), side);
  byId("new-error").hidden = true;
}

function open(here) {
  const { info, session, position } = state;
  const { game, players } = session;
  const computer = players.black ?? players.white;
  fromHere = here;
  byId("new-title").textContent = here ? "Play from here" : "New game";
  byId("board-fields").hidden = byId("board-fields").disabled = here;
  fields.kind.value = isTicTacToe(game) ? "tictactoe" : "stones";
  const variant = isTicTacToe(game) ? blankGame() : game;
  for (const name of ["width", "height", "connect"]) {
    const [min, max] = info.limits[name === "connect" ? name : "side"];
    Object.assign(fields[name], { min, max, value: variant[name] });
  }
  const rules = info.rules.map((rule) => [rule, capital(rule)]);
  offer(fields.rule, rules, variant.rule);
  const times = [...new Set(SECONDS.map((seconds) => Math.min(seconds, info.limits.time)))];
  const timeChoices = times.map((seconds) => [seconds, `${seconds} s`]);
  offer(fields.time, timeChoices, computer?.time ?? 1);
  offerOpponents(computer?.name ?? (here ? "engine" : PERSON));
  refresh();
  if (computer?.level) fields.level.value = computer.level;
  fields.side.value = here ? position.turn : players.black ? "white" : "black";
  refresh();
  dialog.showModal();
}

function started(session) {
  const record = fromHere ? recordOf(session, lineOf(session).ply) : blankGame(chosenVariant());
  const game = { ...record, ending: null, black_name: "", white_name: "" };
  const opponent = chosenOpponent();
  if (!opponent) return withGame(session, game, "play");
  const level = opponent.levels ? Number(fields.level.value) : null;
  const player = { name: opponent.name, level, time: Number(fields.time.value) };
  const drawn = SIDES[Math.floor(2 * Math.random())];
  const side = fields.side.value === "random" ? drawn : other(fields.side.value);
  game[`${side}_name`] = playerName(state.info, player);
  return withGame(session, game, "play", { ...HUMANS, [side]: player });
}

async function submit(event) {
  event.preventDefault();
  try {
    await replace(started, "A new game has begun.");
    dialog.close();
    byId("grid").focus();
  } catch (error) {
    Object.assign(byId("new-error"), { hidden: false, textContent: error.message });
  }
}

export const renderNewGame = ({ position }) => enable("play-on", !position.outcome);

onPress("new-game", () => open(false));
onPress("play-on", () => open(true));
dialog.addEventListener("submit", submit);
dialog.addEventListener("input", ({ target }) => {
  if (target.name === "kind" && fields.opponent.value !== PERSON) {
    offerOpponents(target.value === "tictactoe" ? "perfect" : "engine");
  } else if (byId("board-fields").contains(target)) offerOpponents(fields.opponent.value);
  refresh();
});
