// The card of the review: its progress, the verdict on the move shown, and the summary.

import { byId, changes, enable, html, onPress, setText, showOneOf, showText } from "../base/dom.js";
import { showable, startReview, stopReview, summarised } from "../engine/review.js";
import { goTo, tried } from "../game/actions.js";
import { moverAt, SIDES } from "../game/session.js";
import { change } from "../game/store.js";
import { endOf, foulAfter, lineThrough, pathTo, variationOf } from "../game/tree.js";
import * as words from "../game/words.js";

const COUNTED = {
  inaccuracy: "Inaccuracies",
  mistake: "Mistakes",
  blunder: "Blunders",
  "missed win": "Missed wins",
};
const VERDICTS = {
  best: "was the best move",
  good: "was a good move",
  "too late": "came too late",
  inaccuracy: "was an inaccuracy",
  mistake: "was a mistake",
  blunder: "was a blunder",
  "missed win": "missed a forced win",
};
const VERDICTS_WHEN_LOST = {
  best: "was the longest defence",
  good: "could not save the game",
  "missed win": "turned a win into a loss",
};

const sessionChanged = changes();

/** The move that the remark is about: the one on show, or the foul that followed it. */
const subjectOf = (node) => (foulAfter(node)?.review ? foulAfter(node) : node);

function verdictOn(game, { note, ply, review: { judgement, outlook } }) {
  const lost = outlook.winner === moverAt(game, ply);
  if (note.forbidden) return "was a foul";
  return (lost && VERDICTS_WHEN_LOST[judgement]) || VERDICTS[judgement];
}

function renderRemark({ game, node: shown }) {
  const node = subjectOf(shown);
  const judged = words.judgementOf(node);
  byId("remark").hidden = !judged;
  if (!judged) return;
  const { outlook, advice, better, better_outlook } = node.review;
  byId("remark").className = `remark ${judged.kind}`;
  setText(byId("remark-title"), `${words.moveText(node)} ${verdictOn(game, node)}`);
  setText(byId("remark-outlook"), advice || outlook.text);
  byId("better").hidden = !better.length;
  if (!better.length) return;
  const instead = `Better: ${better[0]}. ${better_outlook.text}`;
  setText(byId("better-move"), instead);
  setText(byId("better-line"), better.join(" "));
}

function row(title, cells, attributes = {}) {
  const heading = html("th", { scope: "row" }, title);
  return html("tr", attributes, heading, ...cells.map((cell) => html("td", {}, String(cell))));
}

function renderSummary(session) {
  const end = summarised(session);
  byId("summary").hidden = !end;
  if (!end) return;
  const { accuracy, turning_point, summary } = end.review.summary;
  const moves = pathTo(end).slice(1);
  const count = (judgement, side) =>
    moves.filter(
      ({ review, ply }) =>
        review?.judgement === judgement && moverAt(session.game, ply - 1) === side,
    ).length;
  const share = (side) => (accuracy[side] === null ? "–" : `${Math.round(accuracy[side])}%`);
  const counts = Object.entries(COUNTED).map(([judgement, title]) => {
    const { mark, kind } = words.JUDGEMENTS[judgement];
    const heading = html("span", {}, html("em", { class: kind }, mark), title);
    return row(
      heading,
      SIDES.map((side) => count(judgement, side)),
    );
  });
  byId("tally").replaceChildren(row("Accuracy", SIDES.map(share), { id: "accuracy" }), ...counts);
  const part = lineThrough(end).length > end.ply + 1 ? ` Reviewed up to move ${end.ply}.` : "";
  setText(byId("turning-point"), summary.join(" ") + part);
  enable("turning-point", turning_point !== null);
}

export function renderReview({ session, reviewing }) {
  if (session.mode !== "analyse") return;
  const running = reviewing?.progress !== undefined;
  showOneOf(["review", "review-stop"], running ? "review-stop" : "review");
  showText("review-error", reviewing?.message);
  byId("review-progress").hidden = !running;
  if (!running || reviewing.waiting) byId("review-progress").removeAttribute("value");
  else byId("review-progress").value = reviewing.progress;
  if (!sessionChanged(session)) return;
  setText(byId("review"), variationOf(session.node) ? "Review line" : "Review game");
  enable("review", endOf(session.node).ply > 0);
  renderRemark(session);
  renderSummary(session);
}

function turningPoint(_, session) {
  const end = summarised(session);
  return showable(pathTo(end)[end.review.summary.turning_point]);
}

/** Add the better line as a variation, and go to its first move. */
async function enterBetterLine(session) {
  const { parent, review } = subjectOf(session.node);
  if (!review?.better?.length) return null;
  const next = await tried(session, parent, review.better, true);
  return { ...next, node: pathTo(next.node)[parent.ply + 1] };
}

onPress("review", startReview);
onPress("review-stop", stopReview);
onPress("turning-point", () => goTo(turningPoint));
onPress("better", () => change(enterBetterLine));
