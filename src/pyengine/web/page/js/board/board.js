// Draws the state on the board, one layer at a time, and only the layers that changed.

import { byId, changes } from "../base/dom.js";
import { setupOf } from "../game/draft.js";
import { fromSgf, isOn, pointsFromSgf } from "../game/points.js";
import { boardOf, CONTENTS, moverAt, other, SIDES } from "../game/session.js";
import { foulAfter, hasStone, legalChildren, pathTo } from "../game/tree.js";
import { judgementOf, percent } from "../game/words.js";
import { renderGrid } from "./input.js";
import { Layout } from "./layout.js";
import * as shapes from "./shapes.js";

const SGF_MARKS = { TR: "△", SQ: "□", CR: "○", MA: "×", SL: "■" };

const draftChanged = changes();
let drafted = null;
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

const drawWin = layer("win", (points, threats) => [
  ...(points?.length ? [shapes.band(layout, points, "winning-line")] : []),
  ...(threats ?? []).map(({ stones }) => shapes.band(layout, stones, "threat")),
]);

const drawStones = layer("stones", (stones, pending) => [
  ...CONTENTS.flatMap((kind) => stones[kind].map((point) => shapes.stone(layout, point, kind))),
  ...(pending ? [shapes.stone(layout, pending.point, pending.side)] : []),
]);

function numbers({ game, node }, shown) {
  if (!shown) return hasStone(node) ? [shapes.lastMove(layout, node.move)] : [];
  const number = (each) =>
    shapes.numbered(layout, each.move, moverAt(game, each.ply - 1), each.ply, each === node);
  return pathTo(node).filter(hasStone).map(number);
}

/** Every flagged move on the board has its mark, and the last move whatever it was. */
const judgements = ({ node }) =>
  pathTo(node)
    .filter((each) => hasStone(each) && judgementOf(each)?.mark)
    .filter((each) => each === node || judgementOf(each).flagged)
    .map((each) => shapes.judgement(layout, each.move, judgementOf(each)));

function options({ game, node }) {
  const children = legalChildren(node);
  if (children.length < 2 && !node.note.closed) return [];
  const side = moverAt(game, node.ply);
  return children.filter(hasStone).map(({ move }) => shapes.option(layout, move, side));
}

/** SGF's marks and labels, such as `TR[hh]` and `LB[hh:A]`. They lie on top of the engine's. */
const drawCaptions = layer("captions", (stones, properties = {}) => {
  const marks = Object.entries(SGF_MARKS).flatMap(([name, sign]) =>
    (properties[name] ?? []).flatMap(pointsFromSgf).map((point) => [point, sign]),
  );
  const labels = (properties.LB ?? []).flatMap((value) => {
    const [, code, text] = value.match(/^([a-zA-Z]{2}):(.+)/) ?? [];
    return code ? [[fromSgf(code), text]] : [];
  });
  const sideAt = (point) => SIDES.find((side) => stones[side].includes(point));
  return [...new Map([...marks, ...labels])]
    .filter(([point]) => isOn(layout, point))
    .map(([point, text]) => shapes.caption(layout, point, text, sideAt(point)));
});

const drawMarks = layer("marks", (session, position, numbered) => {
  if (session.mode === "setup") return [];
  const crossed = [...position.forbidden, foulAfter(session.node)?.move, session.puzzle?.wrong];
  const fouls = new Set(crossed.filter(Boolean));
  const studied = session.mode === "analyse" ? [options, judgements] : [];
  return [
    ...[...fouls].map((point) => shapes.forbidden(layout, point)),
    ...numbers(session, numbered),
    ...studied.flatMap((draw) => draw(session)),
  ];
});

function foreseen(moves, turn) {
  return moves.flatMap((point, index) => {
    const side = index % 2 ? other(turn) : turn;
    const stone = shapes.stone(layout, point, side, "foreseen");
    return [stone, shapes.numbered(layout, point, side, index + 1)];
  });
}

const drawAdvice = layer("advice", (report, preview, hints, better, turn) => {
  const lines = report?.lines ?? [];
  if (lines[preview]) return foreseen(lines[preview].pv, turn);
  const candidate = ({ move, outlook, score }) =>
    shapes.candidate(layout, move, percent(outlook, turn), score === report.score);
  return [
    ...lines.filter(({ move }) => move !== better).map(candidate),
    ...(hints ? hints.split(" ") : []).map((point) => shapes.hint(layout, point)),
    ...(better ? [shapes.better(layout, better)] : []),
  ];
});

/** The points to ring, as one text: a hint, a proof's move, or the defences against it. */
function hintsOf({ hint, proof, session: { puzzle } }) {
  if (puzzle?.isShown) return puzzle.solution[0];
  const { move, defences = [] } = proof?.answer ?? {};
  return hint?.point ?? (defences.length ? defences.map((each) => each.move).join(" ") : move);
}

export function renderBoard(state) {
  const { session, position, pending, view } = state;
  const board = boardOf(session);
  if (shapeChanged(board.width, board.height, board.connect, view.flip)) lay(board, view.flip);
  if (draftChanged(session.draft)) drafted = session.draft && setupOf(session.draft);
  const stones = drafted ?? position;
  const better = session.mode === "analyse" ? session.node.review?.better?.[0] : null;
  drawRegion(view.region ? stones.region : null);
  drawWin(stones.outcome?.winning_line, state.hint?.threats);
  drawStones(stones, pending);
  drawMarks(session, position, view.numbers);
  drawCaptions(stones, session.mode === "analyse" ? session.node.note.properties : undefined);
  if (pending) drawAdvice();
  else drawAdvice(state.report, state.preview, hintsOf(state), better, position.turn);
  renderGrid(layout, stones);
}
