// The card of a proof: who wins, the next move, and the defences to try.

import { byId, changes, enable, html, onPress, setText } from "../base/dom.js";
import { closeProof, solve } from "../engine/proof.js";
import { forward, place } from "../game/actions.js";
import { state } from "../game/store.js";
import { counted, outcomeText, sideName } from "../game/words.js";

const DEFENCES_LISTED = 12;

const answerChanged = changes();

function texts({ session: { game }, position: { turn, outcome }, proof }) {
  const { answer, error, seconds, waiting } = proof;
  const mover = sideName(game, turn);
  if (outcome) return [outcomeText(game, outcome), "Step back to try another defence."];
  if (error) return ["No proof", error.message];
  if (waiting) return ["Waiting for the server…", "It is busy with other searches."];
  if (!answer) return ["Solving…", `${mover} to move. The search takes up to ${seconds} s.`];
  if (answer.verdict === "unknown") {
    const limit = answer.stopped_by === "memory" ? "the server's memory" : `${seconds} s`;
    return ["Nothing is proved", `${mover} to move. No forced result was found within ${limit}.`];
  }
  const plays = `Proved. ${mover} to move plays ${answer.move}.`;
  if (!answer.winner) return ["A draw with best play", plays];
  const defend = `Proved. ${mover} to move: try any defence on the board, and it is answered.`;
  return [answer.text, answer.winner === turn ? plays : defend];
}

function defenceButton({ move, moves }) {
  const length = html("small", {}, `up to ${counted(moves, "move")}`);
  const button = html("button", { type: "button", class: "small" }, html("b", {}, move), length);
  button.addEventListener("click", () => place(move));
  return button;
}

export function renderProof({ proof, info }) {
  byId("proof").hidden = !proof;
  if (!proof) return;
  const { answer, error, seconds } = proof;
  const [heading, detail] = texts(state);
  const longer = answer?.stopped_by === "time" && seconds < info.limits.time;
  setText(byId("proved"), heading);
  setText(byId("proof-detail"), detail);
  setText(byId("solve-again"), error ? "Try again" : `Try for ${info.limits.time} s`);
  byId("solve-again").hidden = !(longer || error);
  enable("proof-step", Boolean(answer?.move));
  if (!answerChanged(answer)) return;
  const defences = answer?.defences.slice(0, DEFENCES_LISTED) ?? [];
  byId("defences").replaceChildren(...defences.map(defenceButton));
}

onPress("proof-step", forward);
onPress("proof-close", closeProof);
onPress("solve-again", () => solve(state.proof.error ? state.proof.seconds : Infinity));
