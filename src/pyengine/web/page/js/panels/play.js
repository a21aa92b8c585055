// The card of a game in play: whose turn it is, the players and the buttons.

import { byId, enable, onPress, setText, showText } from "../base/dom.js";
import { act, hint, isFullStrength } from "../engine/computer.js";
import { startReview } from "../engine/review.js";
import { leaveVariation } from "../game/actions.js";
import * as play from "../game/play.js";
import { isLookingBack, other, SIDES } from "../game/session.js";
import { change, state } from "../game/store.js";
import { addingStones, roleName, stageOf, takingSide } from "../game/swap2.js";
import { foulAfter } from "../game/tree.js";
import * as words from "../game/words.js";

/** What is asked of a person in a Swap2 opening: a heading, and a line under it. */
function openingTexts({ session, position }) {
  const { role, stones, mayAdd } = stageOf(session);
  const twoPeople = !session.opening.opener && !session.opening.chooser;
  const who = twoPeople ? `Swap2, ${roleName(role).toLowerCase()}` : "Swap2";
  if (!stones) {
    const leave = mayAdd ? " Or set two more stones, and let your opponent choose." : "";
    return ["Choose your colour", `${who}: White moves next.${leave}`];
  }
  const task = `${words.counted(stones, "stone")} to set`;
  return [`Set a ${position.turn} stone`, `${who}: ${task}. Your opponent then picks a colour.`];
}

/** A forced win that the computer's last move has left it. */
function forcedText({ session: { game, tip, players }, position }) {
  const winner = other(position.turn);
  if (!tip.forced || !players[winner]) return "";
  const moves = words.counted(tip.forced, "move");
  const claim = `${words.sideName(game, winner)} can force a win within ${moves}`;
  return isFullStrength(players[winner])
    ? `The game is proved: ${claim}, whatever you play.`
    : `${claim}, but at this level it may miss it.`;
}

function statusTexts() {
  const { session, position, computer, stalled, hint: advice } = state;
  const { game, players, node, opening } = session;
  const mover = opening ? "The computer" : words.sideName(game, position.turn);
  if (isLookingBack(session)) return [`Looking back at move ${node.ply}`, "The game goes on."];
  if (position.outcome) return [words.outcomeText(game, position.outcome, foulAfter(node))];
  if (computer instanceof Error) return [`${mover} could not move`, computer.message];
  if (stalled || computer === "waiting" || advice?.waiting) return ["Waiting for the server…"];
  if (computer) return [`${mover} is thinking…`];
  if (opening) return openingTexts(state);
  if (advice?.point) return [`Hint: ${advice.point}`, `It ${advice.reason}.`];
  if (advice) return ["Looking for a hint…"];
  return [players[other(position.turn)] ? "Your move" : `${mover} to move`, forcedText(state)];
}

function renderPlayer({ session, position, computer, info, pondering }, side) {
  const { game, players } = session;
  const card = byId(`player-${side}`);
  const person = players[other(side)] ? "You" : game[`${side}_name`] || "Player";
  const name = players[side] ? words.playerName(info, players[side]) : person;
  setText(card.querySelector("b"), words.sideName(game, side));
  setText(card.querySelector("small"), players[side] && pondering ? "Pondering…" : name);
  card.title = name;
  const active = side === (position.outcome ? position.outcome.winner : position.turn);
  card.classList.toggle("active", active);
  card.classList.toggle("thinking", active && computer === "thinking");
}

export function renderPlay({ session, position, computer }) {
  if (session.mode !== "play") return;
  const [status, detail] = statusTexts();
  const stage = stageOf(session);
  const live = !isLookingBack(session);
  setText(byId("status"), status);
  showText("status-detail", detail);
  for (const side of SIDES) renderPlayer(state, side);
  byId("players").hidden = Boolean(stage);
  byId("choices").hidden = !(live && stage?.stones === 0 && !stage.player);
  byId("add-stones").hidden = !stage?.mayAdd;
  byId("try-again").hidden = !(live && computer instanceof Error);
  byId("resume").hidden = live;
  byId("review-played").hidden = !(live && position.outcome && session.tip.ply);
  enable("undo", play.hasResigned(session) || Boolean(play.beforeLastTurn(session)));
  enable("redo", Boolean(play.redoTarget(session)));
  enable("hint", !stage && play.usersTurn(session, position));
  enable("resign", live && !stage && !position.outcome);
}

const choose = (edit) => () =>
  change((session) => (stageOf(session)?.stones === 0 ? edit(session) : null));

onPress("undo", play.undo);
onPress("redo", play.redo);
onPress("hint", hint);
onPress("resign", play.resign);
onPress("try-again", act);
onPress("resume", leaveVariation);
onPress("review-played", startReview);
onPress("add-stones", choose(addingStones));
for (const side of SIDES) {
  onPress(
    `take-${side}`,
    choose((session) => takingSide(session, side)),
  );
}
