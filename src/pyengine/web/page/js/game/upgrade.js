// Reads the games that earlier releases kept. Release 1.1 wrote version 2.
//
// In version 2, a game that went on after a pass started there, from set-up stones, and the moves
// before were its `prelude`. Two players had other names, and a review's scores had no words.
// No point could be blocked.

import { annotate, PASS, unpack } from "./tree.js";
import { counted, percent, sideName } from "./words.js";

export const VERSION = 3;
const RENAMED = { minimax: "connect5", rules: "rule" };

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

const renamed = (player) =>
  player?.name in RENAMED ? { ...player, name: RENAMED[player.name] } : player;

const withBlocked = (setup) => setup && { blocked: [], ...setup };

export function upgradedHead(stored) {
  const head = stored.version === VERSION ? stored : fromVersion2(stored);
  const game = { ...head.game, setup: withBlocked(head.game.setup) };
  return { ...head, game, draft: withBlocked(head.draft) };
}

function fromVersion2(head) {
  if (head.version !== 2) throw new Error("another release of pyengine stored it");
  const { prelude, ...game } = head.game;
  const before = prelude?.tree.moves.map(() => 0) ?? [];
  return {
    ...head,
    game: { ...game, setup: prelude?.setup ?? game.setup },
    players: mapValues(head.players, renamed),
    opening: head.opening && mapValues(head.opening, renamed),
    node: [...before, ...head.node],
    tip: [...before, ...head.tip],
    length: before.length + head.length,
  };
}

function worded(game, outlook) {
  if (!outlook) return undefined;
  const { winner, moves } = outlook;
  const wins = moves ? `wins ${moves > 3 ? "within" : "in"} ${counted(moves, "move")}` : "has won";
  const text = `${sideName(game, winner ?? "black")} ${winner ? wins : `${percent(outlook)}%`}`;
  return { ...outlook, text };
}

/** The prelude's line, and under its last pass all that was under the root. */
function afterPrelude(prelude, tree) {
  const shift = prelude.moves.length;
  const shifted = (byNode) =>
    Object.fromEntries(Object.entries(byNode).map(([node, value]) => [+node + shift, value]));
  const { closed, ending, reason, ...aboutGame } = tree.notes[0] ?? {};
  return {
    moves: [...prelude.moves, ...tree.moves],
    parents: [...prelude.parents, ...tree.parents.map((parent) => parent + shift)],
    notes: {
      ...shifted(tree.notes),
      ...prelude.notes,
      0: aboutGame,
      [shift]: { ...prelude.notes[shift], closed, ending, reason },
    },
    reviews: shifted(tree.reviews),
  };
}

/** A pass came last among its siblings. If it stood on the line, the others were `closed` off. */
function returnPassesToTheirLines(root) {
  const pending = [root];
  for (const node of pending) {
    pending.push(...node.children);
    if (!node.note.closed || node.children.at(-1)?.move !== PASS) continue;
    node.children.unshift(node.children.pop());
    annotate(node, { closed: false });
  }
}

/** The root of a game as it is stored. */
export function rootOf({ head: { version, game }, tree }) {
  if (version !== 2) return unpack(tree);
  const reviews = mapValues(tree.reviews, (review) => ({
    ...review,
    outlook: worded(game, review.outlook),
    better_outlook: worded(game, review.better_outlook),
  }));
  const upgraded = { ...tree, reviews };
  const root = unpack(game.prelude ? afterPrelude(game.prelude.tree, upgraded) : upgraded);
  returnPassesToTheirLines(root);
  return root;
}
