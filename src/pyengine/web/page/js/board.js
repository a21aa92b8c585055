// Draws the state on the board, one layer at a time, and only the layers that changed.

import { renderGrid } from "./board-input.js";
import { Layout } from "./board-layout.js";
import * as shapes from "./board-shapes.js";
import { byId, changes } from "./dom.js";
import { lineOf, moverAt, other, SIDES } from "./session.js";
import { shortScore } from "./words.js";

const shapeChanged = changes();
let layout = null;

/** A function that redraws a layer with `draw(...inputs)` when the inputs are new. */
function layer(name, draw) {
  const changed = changes();
  return (...inputs) => {
    if (changed(layout, ...inputs)) byId(`layer-${name}`).replaceChildren(...draw(...inputs));
  };
}

function lay(game, flip) {
  layout = new Layout(game, flip);
  const { margin, fullWidth, fullHeight } = layout;
  const corner = -0.5 - margin;
  byId("picture").setAttribute("viewBox", `${corner} ${corner} ${fullWidth} ${fullHeight}`);
  byId("board").style.setProperty("--shape", fullWidth / fullHeight);
  byId("board").style.setProperty("--label-size", `${layout.labelSize}px`);
  byId("grid").style.inset = `${(100 * margin) / fullHeight}% ${(100 * margin) / fullWidth}%`;
  byId("layer-lines").replaceChildren(...shapes.emptyBoard(layout));
}

const drawRegion = layer("region", (points) => (points ? [shapes.region(layout, points)] : []));

const drawWin = layer("win", (points) =>
  points?.length ? [shapes.winningLine(layout, points)] : [],
);

const drawStones = layer("stones", (stones, pending) => [
  ...SIDES.flatMap((side) => stones[side].map((point) => shapes.stone(layout, point, side))),
  ...(pending ? [shapes.stone(layout, pending.point, pending.side)] : []),
]);

const drawMarks = layer("marks", (session, position) => {
  if (session.mode === "setup") return [];
  const { moves, ply } = lineOf(session);
  const fouls = position.forbidden.map((point) => shapes.forbidden(layout, point));
  if (!session.view.numbers) {
    return ply ? [...fouls, shapes.lastMove(layout, moves[ply - 1])] : fouls;
  }
  const number = (point, index) =>
    shapes.numbered(layout, point, moverAt(session.game, index), index + 1, index === ply - 1);
  return [...fouls, ...moves.slice(0, ply).map(number)];
});

const drawAdvice = layer("advice", (report, preview, hint, turn) => {
  if (hint?.point) return [shapes.hint(layout, hint.point)];
  const lines = report?.lines ?? [];
  if (!lines[preview]) {
    const isBest = (line) => line.score === lines[0].score;
    return lines.map((line) => shapes.candidate(layout, line.move, shortScore(line), isBest(line)));
  }
  return lines[preview].pv.flatMap((point, index) => {
    const side = index % 2 ? other(turn) : turn;
    const stone = shapes.stone(layout, point, side, "foreseen");
    return [stone, shapes.numbered(layout, point, side, index + 1)];
  });
});

export function renderBoard({ session, position, pending, report, preview, hint }) {
  const { game, view } = session;
  if (shapeChanged(game.width, game.height, game.connect, view.flip)) lay(game, view.flip);
  const stones = session.mode === "setup" ? session.draft : position;
  drawRegion(view.region ? stones.region : null);
  drawWin(stones.outcome?.winning_line);
  drawStones(stones, pending);
  drawMarks(session, position);
  drawAdvice(pending ? null : report, preview, pending ? null : hint, position.turn);
  renderGrid(layout, stones);
}
