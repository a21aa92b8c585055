// Links to a game. All of it is in the fragment, so a link opens on any server.
//
// Version 1 spells out one line of moves, and is still used when that is all there is.
// Version 2 is the game's SGF, deflated, in base64url; `place` is the child taken at each move.
// Release 1.1 wrote that as `at`, and left out the moves up to a game's last pass.
// Version 3 is either form with blocked points, which that release would open without them.

import * as api from "../base/api.js";
import { withSource } from "./kept.js";
import { blankGame, CONTENTS, newSession, sessionOf, wholeGame } from "./session.js";
import { judge, state } from "./store.js";
import * as tree from "./tree.js";

const MAX_CHARACTERS = 8000;
/** No tree with more nodes fits, so it is not worth sending to the server. */
const MAX_NODES = 20000;
const DETAILS = ["black_name", "white_name", "event", "date"];

const versionFor = ({ setup }, least) => (setup.blocked.length ? 3 : least);

function plainLink({ game, node }) {
  const { width, height, connect, rule, setup } = game;
  const moves = tree.movesTo(tree.endOf(node));
  const v = versionFor(game, 1);
  const query = new URLSearchParams({ v, size: `${width}x${height}`, connect, rule });
  for (const kind of CONTENTS) if (setup[kind].length) query.set(kind, setup[kind].join(""));
  if (setup.turn !== "black") query.set("turn", setup.turn);
  query.set("moves", moves.join(moves.includes(tree.PASS) ? " " : ""));
  if (node.ply < moves.length) query.set("at", node.ply);
  return String(query);
}

async function packedLink(game, place) {
  if (game.tree.moves.length > MAX_NODES) return null;
  const sgf = (await api.exportGame(game)).stream();
  const deflated = new Response(sgf.pipeThrough(new CompressionStream("deflate")));
  const bytes = Array.from(new Uint8Array(await deflated.arrayBuffer()));
  const text = btoa(bytes.map((byte) => String.fromCharCode(byte)).join(""));
  const safe = text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const link = `v=${versionFor(game, 2)}&sgf=${safe}&place=${place.join(".")}`;
  return link.length <= MAX_CHARACTERS ? link : null;
}

const withoutReview = (game) => ({ ...game, tree: { ...game.tree, reviews: {} } });

function withoutRemarks(game) {
  const notes = Object.entries(game.tree.notes).map(([index, { closed, ending, forbidden }]) => [
    index,
    { closed, ending, forbidden },
  ]);
  return { ...game, tree: { ...game.tree, notes: Object.fromEntries(notes), reviews: {} } };
}

/** `{fragment, omitted}`: as much of the game as fits in a link, and words for what does not. */
export async function linkTo(session) {
  const { game, root, node } = session;
  const whole = wholeGame(session);
  const { moves, parents, notes, reviews } = whole.tree;
  const oneLine = parents.every((parent, index) => parent === index);
  const review = Object.keys(reviews).length ? ["the review"] : [];
  const details = Object.keys(notes).length || DETAILS.some((name) => game[name]);
  const bare = oneLine && !details && !review.length;
  const fragment = bare ? plainLink(session) : await packedLink(whole, tree.placeOf(node));
  if (fragment) return { fragment, omitted: "" };

  const lines = [root, node].flatMap(tree.lineThrough);
  const kept = new Set([...lines, ...lines.map(tree.foulAfter)]);
  const wanted = (each) => kept.has(each);
  const pruned = wholeGame(session, wanted);
  const variations = pruned.tree.moves.length < moves.length ? ["the variations"] : [];
  for (const [smaller, lost] of [
    [pruned, variations],
    [withoutReview(pruned), [...variations, ...review]],
    [withoutRemarks(pruned), [...variations, ...review, "the comments, marks and times"]],
  ]) {
    const shorter = await packedLink(smaller, tree.placeOf(node, wanted));
    if (shorter) return { fragment: shorter, omitted: lost.join(" and ") };
  }
  return { fragment: plainLink(session), omitted: "all but the moves of this line" };
}

async function fromPlainLink(query) {
  // Whatever is not a move stays in the list, for the server to refuse by name.
  const points = (name) => (query.get(name) ?? "").toLowerCase().match(/[^\d\s,]+\d*|\d+/g) ?? [];
  const number = (name, text) => {
    if (!/^\d+$/.test(text)) throw new Error(`its ${name} is not a number`);
    return Number(text);
  };
  const rule = query.get("rule") ?? "freestyle";
  const [width, height = width] = `${query.get("size") ?? state.info.sizes[rule] ?? 18}`.split("x");
  const board = {
    width: number("size", width),
    height: number("size", height),
    connect: number("connect", query.get("connect") ?? "5"),
    rule,
    setup: {
      ...Object.fromEntries(CONTENTS.map((kind) => [kind, points(kind)])),
      turn: query.get("turn") ?? "black",
    },
  };
  const moves = points("moves");
  await judge({ ...board, moves });
  const root = tree.rootWith(moves);
  const line = tree.lineThrough(root);
  const node = line[Math.min(moves.length, number("at", query.get("at") ?? moves.length))];
  return withSource(newSession(blankGame(board), root, { node }), [board, moves]);
}

async function inflated(text) {
  try {
    const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
    return await new Response(
      bytes.stream().pipeThrough(new DecompressionStream("deflate")),
    ).blob();
  } catch {
    throw new Error("it is cut short or damaged");
  }
}

function lastPassBeforeAnyFork(root) {
  const line = tree.lineThrough(root);
  const fork = line.findIndex(({ children }) => children.length !== 1);
  const trunk = fork < 0 ? line : line.slice(0, fork + 1);
  return trunk.findLast(({ move }) => move === tree.PASS) ?? root;
}

async function fromPackedLink(query) {
  const text = query.get("sgf") ?? "";
  // Deflate expands a thousandfold at most, so this bounds the memory that a link can take.
  if (1000 * text.length > state.info.limits.file_bytes) throw new Error("it is too long");
  const [{ game }] = (await api.importGames(await inflated(text), { name: "its game" })).games;
  const session = withSource(sessionOf(game), game);
  const place = query.get("place") ?? query.get("at");
  if (place === null) return session;
  const from = query.has("place") ? session.root : lastPassBeforeAnyFork(session.root);
  return { ...session, node: tree.nodeAt(from, place.split(".")) };
}

export const isLink = (query) => query.has("v") || query.has("moves");

/** The session that a link's fields describe. */
export async function fromLink(query) {
  const version = query.get("v") ?? "1";
  if (!["1", "2", "3"].includes(version)) throw new Error("it needs a newer pyengine");
  return version === "2" || query.has("sgf") ? fromPackedLink(query) : fromPlainLink(query);
}
