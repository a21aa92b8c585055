// The session: a game, and how this tab is looking at it. It is replaced and never changed, except
// for the tree under `root`, whose changes `revision` counts.

import { endOf, makeNode, movesTo, pack, unpack } from "./tree.js";

export const SIDES = ["black", "white"];
/** What a point can hold before the first move. */
export const CONTENTS = [...SIDES, "blocked"];
export const HUMANS = { black: null, white: null };

export const other = (side) => (side === "black" ? "white" : "black");

/** What a game has besides its moves. */
export const blankGame = (fields = {}) => ({
  width: 18,
  height: 18,
  connect: 5,
  rule: "freestyle",
  setup: { black: [], white: [], blocked: [], turn: "black" },
  black_name: "",
  white_name: "",
  event: "",
  date: "",
  ...fields,
});

/** A session with a game, shown at the end of its main line. */
export const newSession = (game, root = makeNode(), fields = {}) => ({
  game,
  root,
  revision: 0,
  /** Where the game is kept. All sessions of one game share this object. */
  kept: {},
  /** The name of the file that it came from. */
  file: "",
  /** "play", "analyse", "setup" or "puzzle". */
  mode: "analyse",
  /** The move on show. */
  node: endOf(root),
  /** Where the game in play stands. Trying moves in analysis leaves it alone. */
  tip: endOf(root),
  /** For each side, the computer's `{name, level, time, ponder}`, or null for a person. */
  players: HUMANS,
  /** Was the game played here, rather than opened? */
  played: false,
  /** Was the main line begun in analysis? Only then do moves tried at its end lengthen it. */
  entered: false,
  /** A Swap2 opening that is not yet settled; or one that is, and the number of its stones. */
  opening: null,
  settled: null,
  fixed: 0,
  /** Did a resignation cut off moves that Redo would have played? */
  reopens: false,
  /** Deletions and promotions that can be taken back, the newest last. */
  edits: [],
  /** What the reader of the game's file had to say. */
  warnings: [],
  /** The position being set up. */
  draft: null,
  /** The puzzle being solved: see puzzle.js. */
  puzzle: null,
  ...fields,
});

/** A session with a game as the server sends it. */
export function sessionOf({ tree, moves, comments, ending, ...game }, fields) {
  return newSession(blankGame(game), unpack(tree), fields);
}

/** The session after a change to its tree. */
export const revised = (session, fields) => ({
  ...session,
  ...fields,
  revision: session.revision + 1,
});

export const variantOf = ({ width, height, connect, rule }) => ({ width, height, connect, rule });

/** The size and rule of the board on show. */
export const boardOf = ({ draft, game }) => draft?.variant ?? game;

/** The position after a node's move, and any moves more, as the server takes it. */
export function positionAt({ game }, node, ...more) {
  return { ...variantOf(game), setup: game.setup, moves: [...movesTo(node), ...more] };
}

/** The game with its tree, as the server takes it. */
export function wholeGame({ game, root }, wanted) {
  const { moves, parents, notes, reviews } = pack(root, wanted);
  return { ...game, tree: { moves, parents, notes, reviews } };
}

/** The game's last move. In a game played here, those that were taken back do not count. */
export const lastOf = ({ played, entered, tip, root }) => (played && !entered ? tip : endOf(root));

/** Who moves after that many moves. */
export const moverAt = ({ setup }, ply) => (ply % 2 ? other(setup.turn) : setup.turn);

export const isLookingBack = ({ mode, node, tip }) => mode === "play" && node !== tip;
