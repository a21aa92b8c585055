// The server's tree of moves, unpacked into linked nodes. The page only walks and rearranges it:
// the rules, the file formats and the review are all the library's.
//
// A node's `note` has the fields of the server's Note. Its first child continues the line, unless
// the note says `closed`; the others are variations. `review` is what a review said of its move.
// A line that starts with a pass cannot be shown, and waits in `passed` for the download.

const PASS = "pass";
const NO_NOTE = Object.freeze({});

export function makeNode(move = null, parent = null) {
  const ply = parent ? parent.ply + 1 : 0;
  const node = { move, parent, ply, children: [], note: NO_NOTE, review: null };
  if (move === PASS) parent.passed = node;
  else parent?.children.push(node);
  return node;
}

/** Change a node's note. An empty field leaves it. */
export function annotate(node, fields) {
  const entries = Object.entries({ ...node.note, ...fields });
  const kept = entries.filter(([, value]) => value || value === 0);
  node.note = kept.length ? Object.fromEntries(kept) : NO_NOTE;
}

/** The root of `{moves, parents, notes}`, where node 0 is the root and `moves[0]` is node 1's. */
export function unpack({ moves, parents, notes, reviews = {} }) {
  const nodes = [makeNode()];
  for (const [index, move] of moves.entries()) nodes.push(makeNode(move, nodes[parents[index]]));
  for (const [index, note] of Object.entries(notes)) nodes[index].note = note;
  for (const [index, review] of Object.entries(reviews)) nodes[index].review = review;
  return nodes[0];
}

/** The reverse of `unpack`, for the nodes that `wanted` accepts. */
export function pack(root, wanted = () => true) {
  const packed = { moves: [], parents: [], notes: {}, reviews: {} };
  const nodes = [root];
  for (let index = 0; index < nodes.length; index++) {
    const { children, passed, note, review } = nodes[index];
    if (note !== NO_NOTE) packed.notes[index] = note;
    if (review) packed.reviews[index] = review;
    for (const child of passed ? [...children, passed] : children) {
      if (!wanted(child)) continue;
      nodes.push(child);
      packed.moves.push(child.move);
      packed.parents.push(index);
    }
  }
  return packed;
}

/** The child that stands on the node's own line. It may be a renju foul, which ends the line. */
export const firstOf = (node) => (node.note.closed ? null : (node.children[0] ?? null));

export const foulAfter = (node) => (firstOf(node)?.note.forbidden ? firstOf(node) : null);

export const nextOf = (node) => (foulAfter(node) ? null : firstOf(node));

export const legalChildren = (node) => node.children.filter(({ note }) => !note.forbidden);

/** The nodes from the root to this one, both included. */
export function pathTo(node) {
  const path = [];
  for (let at = node; at; at = at.parent) path.push(at);
  return path.reverse();
}

export const movesTo = (node) => pathTo(node).flatMap(({ move }) => move ?? []);

export function endOf(node) {
  let end = node;
  while (nextOf(end)) end = nextOf(end);
  return end;
}

/** The whole line that a node is on, from the root. */
export const lineThrough = (node) => pathTo(endOf(node));

export const isWithin = (node, top) => pathTo(node)[top.ply] === top;

/** The first move of the variation that a node is in, or undefined on the main line. */
export const variationOf = (node) =>
  pathTo(node).findLast((each) => each.parent && firstOf(each.parent) !== each);

/** Where a node is, as plain data: which child leads to it, at each move. */
export const placeOf = (node, wanted = () => true) =>
  pathTo(node).flatMap((each) => each.parent?.children.filter(wanted).indexOf(each) ?? []);

/** The node at a place, or the last one on the way there. */
export function nodeAt(root, place) {
  let node = root;
  for (const index of place) {
    const child = node.children[index];
    if (!child || child.note.forbidden) break;
    node = child;
  }
  return node;
}

/** The child with a move, added last if it is new. `aside` keeps it from continuing the line. */
export function branch(node, move, aside = false) {
  const known = legalChildren(node).find((child) => child.move === move);
  if (known) return known;
  if (!node.children.length && (aside || node.note.ending)) annotate(node, { closed: true });
  return makeNode(move, node);
}

/** Make a node continue its parent's line. A result that ended the line there no longer holds. */
export function promote(node) {
  const { parent } = node;
  parent.children = [node, ...parent.children.filter((child) => child !== node)];
  annotate(parent, { closed: false, ending: null, reason: "" });
}

/** Take a node out, with all that follows it. Returns a function that puts it back. */
export function remove(node) {
  const { parent } = node;
  const { children, note } = parent;
  parent.children = children.filter((child) => child !== node);
  if (!parent.children.length && !parent.passed) annotate(parent, { closed: false });
  return () => Object.assign(parent, { children, note });
}
