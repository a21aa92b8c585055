// The shapes that the board is drawn with.

import { svg } from "../base/dom.js";
import { columnName } from "../game/points.js";

const range = (count) => [...Array(count).keys()];

export function label(text, attributes = {}) {
  return svg("text", { dy: "0.35em", ...attributes }, String(text));
}

/** A label that shrinks to fit on a stone, however many characters it has. */
function fitted(text, attributes = {}) {
  const scale = Math.min(1, 2.2 / String(text).length);
  return label(text, { ...attributes, transform: `scale(${scale})` });
}

/** The lines on which star points lie, as on a Go board. */
function starLines(side) {
  if (side < 9) return [];
  const edge = side < 13 ? 2 : 3;
  return [edge, side - 1 - edge];
}

function ruling({ width, height }) {
  const across = range(height).map((y) => `M0 ${y}H${width - 1}`);
  const down = range(width).map((x) => `M${x} 0V${height - 1}`);
  const stars = starLines(width).flatMap((x) => starLines(height).map((y) => [x, y]));
  if (stars.length && width % 2 && height % 2) stars.push([(width - 1) / 2, (height - 1) / 2]);
  return [
    svg("path", { class: "rule", d: [...across, ...down].join("") }),
    svg("rect", { class: "frame", width: width - 1, height: height - 1 }),
    ...stars.map(([cx, cy]) => svg("circle", { cx, cy, r: 0.095 })),
  ];
}

const bars = () => [
  svg("path", { class: "bars", d: "M.5-.42V2.42M1.5-.42V2.42M-.42.5H2.42M-.42 1.5H2.42" }),
];

export function emptyBoard(layout) {
  const out = 0.5 + 0.4 * layout.margin;
  return [
    ...(layout.marks ? bars() : ruling(layout)),
    ...range(layout.width).map((x) => label(columnName(x), { x, y: -out })),
    ...range(layout.height).map((y) => label(y + 1, { x: -out, y: layout.row(y) })),
  ];
}

function mark(side) {
  return side === "black"
    ? svg("path", { class: "mark", d: "M-.23-.23.23.23M.23-.23-.23.23" })
    : svg("circle", { class: "mark", r: 0.25 });
}

const block = () => [
  svg("rect", { x: -0.44, y: -0.44, width: 0.88, height: 0.88, rx: 0.1 }),
  svg("path", { d: "M-.3.3.3-.3M-.3 0 0-.3M0 .3.3 0" }),
];

/**
 * A side's stone, or a block if the side is "blocked". `kind` is a class that makes it less than a
 * real stone, which alone casts a shadow.
 */
export function stone(layout, point, side, kind = "stone") {
  const group = svg("g", { class: `${kind} ${side}`, "data-point": point, ...layout.at(point) });
  if (side === "blocked") group.append(...block());
  else if (layout.marks) group.append(mark(side));
  else {
    const shadow = svg("circle", { class: "shadow", cx: 0.04, cy: 0.07, r: 0.54 });
    group.append(...(kind === "stone" ? [shadow] : []), svg("circle", { class: "body", r: 0.47 }));
  }
  return group;
}

/** Where a dot or a number goes: on the stone, or in the corner of a mark's square. */
function badge(layout, point, ...shapes) {
  const place = layout.marks ? "translate(.38 .38) scale(.3)" : "";
  return svg("g", { transform: `${layout.at(point).transform} ${place}` }, ...shapes);
}

export function numbered(layout, point, side, number, isLast = false) {
  const ink = isLast || (side === "black" && !layout.marks) ? "on-black" : "on-white";
  const disc = isLast ? [svg("circle", { class: "last-move", r: 0.35 })] : [];
  return badge(layout, point, ...disc, fitted(number, { class: ink }));
}

export const lastMove = (layout, point) =>
  badge(layout, point, svg("circle", { class: "last-move", r: 0.17 }));

/** A band under the stones of a line: `kind` is "winning-line" or "threat". */
export function band(layout, points, kind) {
  const centres = points.map((point) => layout.centre(point));
  centres.sort((one, two) => one.x - two.x || one.y - two.y);
  const [from, to] = [centres[0], centres.at(-1)];
  return svg("line", { class: kind, x1: from.x, y1: from.y, x2: to.x, y2: to.y });
}

export function region(layout, points) {
  const squares = points.map((point) => {
    const { x, y } = layout.centre(point);
    return `M${x - 0.5} ${y - 0.5}h1v1h-1z`;
  });
  return svg("path", { class: "region", d: squares.join("") });
}

export const forbidden = (layout, point) =>
  svg("path", { class: "forbidden", d: "M-.2-.2.2.2M.2-.2-.2.2", ...layout.at(point) });

export const hint = (layout, point) =>
  svg("circle", { class: "hint", r: 0.38, ...layout.at(point) });

export function candidate(layout, point, text, isBest) {
  const kind = isBest ? "candidate best" : "candidate";
  const disc = svg("g", { class: kind }, svg("circle", { r: 0.44 }), fitted(text));
  return svg("g", layout.at(point), disc);
}

/** A review's mark, at the corner of a stone. */
export function judgement(layout, point, { mark: text, kind }) {
  const size = layout.marks ? 0.45 : 1;
  const transform = `${layout.at(point).transform} translate(.34 -.34) scale(${0.8 * size})`;
  const attributes = { class: `judged ${kind}`, transform, "data-point": point };
  return svg("g", attributes, svg("circle", { r: 0.34 }), label(text));
}

/** The move that a review would have played instead. */
export function better(layout, point) {
  const tick = svg("path", { d: "M-.2.02-.06.17.21-.15" });
  const disc = svg("g", { class: "better", "data-point": point }, svg("circle", { r: 0.42 }), tick);
  return svg("g", layout.at(point), disc);
}

/** One of several moves that the tree has from here. */
export const option = (layout, point, side) =>
  svg("circle", { class: `option ${side}`, r: layout.marks ? 0.08 : 0.19, ...layout.at(point) });

/** Text that a file puts on a point. `side` is that of the stone under it, if any. */
export function caption(layout, point, text, side = "") {
  const attributes = { class: `caption ${side}`, ...layout.at(point) };
  return svg("g", attributes, svg("circle", { r: 0.36 }), fitted(text.slice(0, 4)));
}

export function cursor(layout, point) {
  const half = layout.marks ? 0.44 : 0.5;
  const square = { x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 0.12 };
  return svg("rect", { class: "cursor", ...square, ...layout.at(point) });
}
