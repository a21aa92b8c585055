// The card of a game in play: whose turn it is, the players and the buttons.

import { redo, redone, resign, undo, undone, usersTurn } from "./actions.js";
import { hint } from "./computer.js";
import { byId, enable, onPress, setText } from "./dom.js";
import { other, SIDES } from "./session.js";
import { outcomeText, playerName, sideName } from "./words.js";

function status({ session, position, computer, hint: advice }) {
  const { game, players } = session;
  const mover = sideName(game, position.turn);
  if (position.outcome) return outcomeText(game, position.outcome);
  if (computer === "waiting") return "Waiting for the server…";
  if (computer) return computer === "failed" ? `${mover} could not move` : `${mover} is thinking…`;
  if (advice) return advice.point ? `Hint: ${advice.point}` : "Looking for a hint…";
  return players[other(position.turn)] ? "Your move" : `${mover} to move`;
}

function renderPlayer({ session, position, computer, info }, side) {
  const { game, players } = session;
  const card = byId(`player-${side}`);
  const person = players[other(side)] ? "You" : game[`${side}_name`] || "Player";
  const name = players[side] ? playerName(info, players[side]) : person;
  setText(card.querySelector("b"), sideName(game, side));
  setText(card.querySelector("small"), name);
  card.title = name;
  const active = side === (position.outcome ? position.outcome.winner : position.turn);
  card.classList.toggle("active", active);
  card.classList.toggle("thinking", active && computer === "thinking");
}

export function renderPlayPanel(state) {
  const { session, position } = state;
  if (session.mode !== "play") return;
  setText(byId("status"), status(state));
  for (const side of SIDES) renderPlayer(state, side);
  enable("undo", undone(session) !== null);
  enable("redo", redone(session) !== null);
  enable("hint", usersTurn(session, position));
  enable("resign", !position.outcome);
}

onPress("undo", undo);
onPress("redo", redo);
onPress("hint", hint);
onPress("resign", resign);
