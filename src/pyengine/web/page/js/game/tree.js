// The server's tree of moves, unpacked into linked nodes. The page only walks and rearranges it:
// the rules, the file formats and the review are all the library's.
//
// A node's `note` has the fields of the server's Note. Its first child continues the line, unless
// the note says `closed`; the others are variations. `review` is what a review said of its move.
// `forced` is how many moves the computer needs at most, once its move has left it a forced win.
// A pass is a move like any other.

export const PASS = "pass";
const NO_NOTE = Object.freeze({});

export function makeNode(move = null, parent = null) {
  const ply = parent ? parent.ply + 1 : 0;
  const node = { move, parent, ply, children: [], note: NO_NOTE, review: null, forced: 0 };
  parent?.children.push(node);
  return node;
}

/** Did the node's move place a stone? */
export const hasStone = ({ move }) => move !== null && move !== PASS;

/** Change a node's note. An empty field leaves it. */
export function annotate(node, fields) {
  const entries = Object.entries({ ...node.note, ...fields });
  const kept = entries.filter(([, value]) => value || value === 0);
  node.note = kept.length ? Object.fromEntries(kept) : NO_NOTE;
}

/** The root of `{moves, parents, notes}`, where node 0 is the root and `moves[0]` is node 1's. */
export function unpack({ moves, parents, notes, reviews = {}, forced = {} }) {
  const nodes = [makeNode()];
  for (const [index, move] of moves.entries()) nodes.push(makeNode(move, nodes[parents[index]]));
  for (const [index, note] of Object.entries(notes)) nodes[index].note = note;
  for (const [index, review] of Object.entries(reviews)) nodes[index].review = review;
  for (const [index, moves] of Object.entries(forced)) nodes[index].forced = moves;
  return nodes[0];
}

/** The reverse of `unpack`, for the nodes that `wanted` accepts. */
export function pack(root, wanted = () => true) {
  const packed = { moves: [], parents: [], notes: {}, reviews: {}, forced: {} };
  const nodes = [root];
  for (let index = 0; index < nodes.length; index++) {
    const { children, note, review, forced } = nodes[index];
    if (note !== NO_NOTE) packed.notes[index] = note;
    if (review) packed.reviews[index] = review;
    if (forced) packed.forced[index] = forced;
    for (const child of children) {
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

/** A root with one line of moves under it. */
export function rootWith(moves) {
  const root = makeNode();
  moves.reduce((node, move) => makeNode(move, node), root);
  return root;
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

/** Take a node out, with all that follows it. No variation takes its place on the line. */
export function remove(node) {
  const { parent } = node;
  const endsLine = firstOf(parent) === node || parent.note.closed;
  parent.children = parent.children.filter((child) => child !== node);
  annotate(parent, { closed: endsLine && parent.children.length > 0 });
}

/** Hang a node under `parent`. If that has the same move already, the two become one. */
function graft(parent, node) {
  const twin = legalChildren(parent).find(({ move }) => move === node.move);
  if (!twin) {
    if (!parent.children.length) annotate(parent, { closed: true });
    node.parent = parent;
    parent.children.push(node);
    return;
  }
  const comments = new Set([twin.note.comment, node.note.comment].filter(Boolean));
  annotate(twin, { comment: [...comments].join("\n") });
  for (const child of node.children) graft(twin, child);
}

/** A function that gives a node back the children that it has now. Those added meanwhile stay. */
export function restorer(node) {
  const children = [...node.children];
  const { closed, ending, reason } = node.note;
  return () => {
    const added = node.children.filter((child) => !children.includes(child));
    node.children = children;
    annotate(node, { closed, ending, reason });
    for (const child of added) graft(node, child);
  };
}
