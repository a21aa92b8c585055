// The graph of Black's chances along the line on show. It is also a slider through the moves.
// Its scores are a review's if there is one, and otherwise a quick search's.

import { byId, changes, html, setText, showText, svg } from "../base/dom.js";
import { SKETCH_DEPTH, sketches } from "../engine/analysis.js";
import { goTo } from "../game/actions.js";
import { state } from "../game/store.js";
import { lineThrough } from "../game/tree.js";
import { judgementOf, moveText, sideName } from "../game/words.js";

const TICK_STEPS = [1, 2, 5, 10, 20, 50, 100, 200];
const MOST_TICKS = 8;

const graph = byId("graph");
const graphChanged = changes();
let line = [];
let outlooks = [];

/** A move's place across the graph, and a chance's place down it, from 0 to 100. */
const across = (ply) => (100 * (ply + 0.5)) / line.length;
const down = ({ chance }) => 100 * (1 - chance);

function placed(element, left, top = null) {
  element.style.left = `${left}%`;
  if (top !== null) element.style.top = `${top}%`;
  return element;
}

/** The stretches of moves that have scores, as `[first, last]`. The rest is left as a gap. */
function stretches() {
  const found = [];
  for (const [ply, outlook] of outlooks.entries()) {
    if (!outlook) continue;
    if (found.at(-1)?.[1] === ply - 1) found.at(-1)[1] = ply;
    else found.push([ply, ply]);
  }
  return found;
}

function stretch([from, to]) {
  const [left, right] = [across(from - 0.5), across(to + 0.5)];
  const corners = outlooks.slice(from, to + 1).map((each, at) => [across(from + at), down(each)]);
  const edge = [[left, corners[0][1]], ...corners, [right, corners.at(-1)[1]]];
  return svg(
    "g",
    { "data-moves": `${from}-${to}` },
    svg("rect", { x: left, width: right - left, height: 100 }),
    svg("path", { d: `M${left} 100L${edge.join(" ")}V100z` }),
  );
}

function draw() {
  const step = TICK_STEPS.find((each) => each * MOST_TICKS >= line.length);
  const tick = ({ ply }) => placed(html("span", {}, String(ply)), across(ply));
  const dot = (node) =>
    placed(
      html("i", { class: judgementOf(node).kind }),
      across(node.ply),
      down(outlooks[node.ply]),
    );
  const flagged = line.filter((node) => outlooks[node.ply] && judgementOf(node)?.flagged);
  byId("graph-known").replaceChildren(...stretches().map(stretch));
  byId("graph-dots").replaceChildren(...flagged.map(dot));
  byId("graph-ticks").replaceChildren(...line.filter(({ ply }) => ply % step === 0).map(tick));
}

function describe(ply) {
  const node = line[ply];
  const outlook = outlooks[ply]?.text ?? "not analysed";
  const judged = judgementOf(node)?.flagged ? `, ${node.review.judgement}` : "";
  return `${ply ? moveText(node) : "Start"}${judged}: ${outlook}`;
}

export function renderGraph({ session: { mode, game, node } }) {
  if (mode !== "analyse") return;
  line = lineThrough(node);
  const depths = line.flatMap(({ review }) => (review ? (review.depth ?? 1) : []));
  outlooks = line.map((each) => (depths.length ? each.review?.outlook : sketches.get(each)));
  if (graphChanged(...outlooks)) draw();
  const range = depths.length ? [Math.min(...depths), Math.max(...depths)] : [SKETCH_DEPTH];
  const depth = [...new Set(range)].join(" to ");
  setText(byId("graph-title"), `${sideName(game, "black")}'s chances by move, depth ${depth}`);
  placed(byId("graph-now"), across(node.ply));
  graph.setAttribute("aria-valuemax", line.length - 1);
  graph.setAttribute("aria-valuenow", node.ply);
  graph.setAttribute("aria-valuetext", describe(node.ply));
}

function plyAt({ clientX }) {
  const { left, width } = graph.getBoundingClientRect();
  const ply = Math.floor((line.length * (clientX - left)) / width);
  return Math.max(0, Math.min(line.length - 1, ply));
}

function point(event) {
  const ply = plyAt(event);
  const node = line[ply];
  showText("graph-tip", describe(ply));
  placed(byId("graph-tip"), across(ply)).style.translate = `${-across(ply)}%`;
  if ((event.type === "click" || event.buttons === 1) && node !== state.session.node) {
    goTo(() => node);
  }
}

for (const type of ["click", "pointermove"]) graph.addEventListener(type, point);
for (const type of ["pointerleave", "blur"])
  graph.addEventListener(type, () => showText("graph-tip"));
