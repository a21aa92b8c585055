// Black's chance in each position analysed so far, for the graph.

import { lineOf, variantOf } from "./session.js";
import { load, save } from "./storage.js";

const KEPT = 5000;

const scores = new Map(Object.entries(load("scores") ?? {}));

/** A running hash: it names every position of a line in one pass. */
function extended(hash, text) {
  let [high, low] = hash;
  for (const character of `${text} `) {
    high = Math.imul(high, 31) + character.charCodeAt(0) + (low >>> 15);
    low = Math.imul(low ^ character.charCodeAt(0), 16777619);
  }
  return [high | 0, low];
}

/** A key for each position of the session's line, from its start. */
export function keysOf(session) {
  const { game } = session;
  const hashes = [extended([0, 1], JSON.stringify([variantOf(game), game.setup]))];
  for (const move of lineOf(session).moves) hashes.push(extended(hashes.at(-1), move));
  return hashes.map((hash) => hash.join());
}

export const chanceAt = (key) => scores.get(key)?.chance;

/** Keep a chance, unless a deeper search has given one. */
function remember(key, chance, depth) {
  if (depth < scores.get(key)?.depth) return;
  scores.set(key, { chance, depth });
  if (scores.size > KEPT) scores.delete(scores.keys().next().value);
}

export const blacksChance = (turn, { win_probability }) =>
  turn === "black" ? win_probability : 1 - win_probability;

export const finalChance = ({ winner }) => ({ black: 1, white: 0 })[winner] ?? 0.5;

export function rememberReport(key, turn, report) {
  const depth = report.mate_plies === null ? report.depth : Number.MAX_SAFE_INTEGER;
  remember(key, blacksChance(turn, report), depth);
}

export const rememberOutcome = (key, outcome) => remember(key, finalChance(outcome), 0);

addEventListener("pagehide", () => save("scores", Object.fromEntries(scores)));
