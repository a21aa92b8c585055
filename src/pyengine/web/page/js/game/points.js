// The names of points: columns a to z and then aa onwards, rows from 1.

const A = "a".charCodeAt(0);

export const columnName = (x) =>
  (x >= 26 ? columnName(Math.floor(x / 26) - 1) : "") + String.fromCharCode(A + (x % 26));

export const pointName = ({ x, y }) => `${columnName(x)}${y + 1}`;

export function pointAt(name) {
  const [, letters, row] = name.match(/([a-z]+)(\d+)/);
  const x = [...letters].reduce((sum, letter) => 26 * (sum + 1) + letter.charCodeAt(0) - A, -1);
  return { x, y: Number(row) - 1 };
}

export function isOn({ width, height }, point) {
  const { x, y } = pointAt(point);
  return x < width && y < height;
}

/** The point of two SGF letters, which count from a to z and then from A. */
export function fromSgf(code) {
  const [x, y] = [...code].map((letter) => parseInt(letter, 36) - 10 + (letter < "a" ? 26 : 0));
  return pointName({ x, y });
}

/** The points of an SGF value: one, such as `hh`, or a rectangle, such as `hh:jk`. */
export function pointsFromSgf(value) {
  const [, first, last = first] = value.match(/^([a-zA-Z]{2})(?::([a-zA-Z]{2}))?$/) ?? [];
  if (!first) return [];
  const [from, to] = [first, last].map((code) => pointAt(fromSgf(code)));
  const points = [];
  for (let x = from.x; x <= to.x; x++) {
    for (let y = from.y; y <= to.y; y++) points.push(pointName({ x, y }));
  }
  return points;
}
