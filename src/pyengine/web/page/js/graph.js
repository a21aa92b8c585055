// The graph of Black's chance over the game. It is also a slider through the moves.

import { goTo } from "./actions.js";
import { byId } from "./dom.js";

const graph = byId("graph");
let last = 0;
let shown = 0;

/** `chances` has one for each position, or undefined where none is known yet. */
export function renderGraph(chances, ply) {
  [last, shown] = [chances.length - 1, ply];
  const x = (index) => (100 * index) / Math.max(1, last);
  const corners = chances.map((chance, index) => [x(index), 100 * (1 - (chance ?? 0.5))]);
  byId("graph-area").setAttribute("d", `M0 100L${corners.join(" ")}H100V100z`);
  byId("graph-now").setAttribute("d", `M${Math.max(0.4, Math.min(99.6, x(ply)))} 0V100`);
  graph.setAttribute("aria-valuemax", last);
  graph.setAttribute("aria-valuenow", ply);
  graph.setAttribute("aria-valuetext", `Move ${ply} of ${last}`);
}

function seek({ clientX }) {
  const { left, width } = graph.getBoundingClientRect();
  const ply = Math.round((last * (clientX - left)) / width);
  if (ply !== shown) goTo(() => ply);
}

graph.addEventListener("click", seek);
graph.addEventListener("pointermove", (event) => event.buttons === 1 && seek(event));
