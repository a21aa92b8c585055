// Links to a game. All of it is in the fragment, so a link opens on any server.
//
// Version 1 spells out one line of moves, and is still used when that is all there is.
// Version 2 is the game's SGF, deflated, in base64url; `at` is the child taken at each move.

import * as api from "../base/api.js";
import { blankGame, newSession, SIDES, sessionOf, wholeGame } from "./session.js";
import { withSource } from "./shelf.js";
import { judge, state } from "./store.js";
import * as tree from "./tree.js";

const MAX_CHARACTERS = 8000;
/** No tree with more nodes fits, so it is not worth sending to the server. */
const MAX_NODES = 20000;
const DETAILS = ["black_name", "white_name", "event", "date", "prelude"];

function plainLink({ game, node }) {
  const { width, height, connect, rule, setup } = game;
  const moves = tree.movesTo(tree.endOf(node));
  const query = new URLSearchParams({ v: 1, size: `${width}x${height}`, connect, rule });
  for (const side of SIDES) if (setup[side].length) query.set(side, setup[side].join(""));
  if (setup.turn !== "black") query.set("turn", setup.turn);
  query.set("moves", moves.join(""));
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
  const link = `v=2&sgf=${safe}&at=${place.join(".")}`;
  return link.length <= MAX_CHARACTERS ? link : null;
}

function withoutRemarks(game) {
  const notes = Object.entries(game.tree.notes).map(([index, { closed, ending, forbidden }]) => [
    index,
    { closed, ending, forbidden },
  ]);
  return { ...game, tree: { ...game.tree, notes: Object.fromEntries(notes) } };
}

/** `{fragment, omitted}`: as much of the game as fits in a link, and words for what does not. */
export async function linkTo(session) {
  const { game, root, node } = session;
  const whole = wholeGame(session);
  const { moves, parents, notes } = whole.tree;
  const oneLine = parents.every((parent, index) => parent === index);
  const bare = oneLine && !Object.keys(notes).length && !DETAILS.some((name) => game[name]);
  const fragment = bare ? plainLink(session) : await packedLink(whole, tree.placeOf(node));
  if (fragment) return { fragment, omitted: "" };

  const lines = [root, node].flatMap(tree.lineThrough);
  const kept = new Set([...lines, ...lines.map(tree.foulAfter)]);
  const wanted = (each) => kept.has(each);
  const pruned = wholeGame(session, wanted);
  const variations = pruned.tree.moves.length < moves.length ? ["the variations"] : [];
  for (const [smaller, lost] of [
    [pruned, variations],
    [withoutRemarks(pruned), [...variations, "the comments, marks and times"]],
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
  const [width, height = width] = (query.get("size") ?? "18").split("x");
  const board = {
    width: number("size", width),
    height: number("size", height),
    connect: number("connect", query.get("connect") ?? "5"),
    rule: query.get("rule") ?? "freestyle",
    setup: { black: points("black"), white: points("white"), turn: query.get("turn") ?? "black" },
  };
  const moves = points("moves");
  await judge({ ...board, moves });
  const root = tree.makeNode();
  const line = tree.pathTo(moves.reduce((node, move) => tree.makeNode(move, node), root));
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

async function fromPackedLink(query) {
  const text = query.get("sgf") ?? "";
  // Deflate expands a thousandfold at most, so this bounds the memory that a link can take.
  if (1000 * text.length > state.info.limits.file_bytes) throw new Error("it is too long");
  const [{ game }] = (await api.importGames(await inflated(text), { name: "its game" })).games;
  const session = withSource(sessionOf(game), game);
  if (!query.has("at")) return session;
  return { ...session, node: tree.nodeAt(session.root, query.get("at").split(".")) };
}

export const isLink = (query) => query.has("v") || query.has("moves");

/** The session that a link's fields describe. */
export async function fromLink(query) {
  const version = query.get("v") ?? "1";
  if (version === "1") return fromPlainLink(query);
  if (version === "2") return fromPackedLink(query);
  throw new Error("it needs a newer pyengine");
}
