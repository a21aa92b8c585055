// How sides, games and results are put into words.
//
// A score comes from the server as an outlook: `{chance, winner, moves, text}`. The chance is always
// Black's. With a forced win, `winner` needs at most that many `moves` of its own.

import { lineThrough } from "./tree.js";

const TITLE_MOVES = 4;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const isTicTacToe = ({ width, height, connect }) =>
  width === 3 && height === 3 && connect === 3;

export const sideName = (game, side) =>
  isTicTacToe(game) ? { black: "X", white: "O" }[side] : capital(side);

export const moveText = ({ ply, move }) => `${ply}. ${move}`;

export function variantText(game) {
  if (isTicTacToe(game)) return "Tic-tac-toe";
  const goal = game.connect === 5 ? game.rule : `${game.connect} in a row`;
  const blocked = game.setup?.blocked?.length;
  return `${game.width}×${game.height}, ${goal}${blocked ? `, ${blocked} blocked` : ""}`;
}

/** `foul` is the node of a forbidden move that ended the game, if one did. */
export function outcomeText(game, { winner, termination, winning_line }, foul = null) {
  if (!winner) return termination === "recorded" ? "Draw" : `Draw: ${termination}`;
  const wins = `${sideName(game, winner)} wins`;
  if (foul) return `${wins} by Black's foul at ${foul.move}`;
  if (termination === "line") return `${wins} with ${winning_line.length} in a row`;
  if (termination === "recorded") return wins;
  return termination === "time" ? `${wins} on time` : `${wins} by ${termination}`;
}

export function playerName(info, player) {
  const { title, levels } = info.players.find(({ name }) => name === player.name);
  return levels ? `${title}, level ${player.level}` : title;
}

/** "Ann v Bo", or nothing if neither side has a name. */
export function pairingOf(game) {
  const name = (side) => game[`${side}_name`] || sideName(game, side);
  return game.black_name || game.white_name ? `${name("black")} v ${name("white")}` : "";
}

/** An SGF property that is text, such as the game's name. */
export const propertyOf = ({ note }, name) => note.properties?.[name]?.join("\n").trim() ?? "";

export const stemOf = (file) => file.replace(/\.\w{1,5}$/, "");

/** The name that a game was given, if any. */
export const givenTitleOf = ({ game, root, file }) =>
  [propertyOf(root, "GN"), pairingOf(game)].filter(Boolean).join(": ") || file || game.event;

/** What tells a game from others: its name, or else how it begins. */
export function titleOf(session) {
  const given = givenTitleOf(session);
  if (given) return given;
  const { black, white } = session.game.setup;
  const stones = black.length + white.length;
  if (stones) return `Position with ${counted(stones, "stone")}`;
  const [, ...line] = lineThrough(session.root);
  const moves = line.slice(0, TITLE_MOVES).map(({ move }) => move);
  return moves.join(" ") + (line.length > TITLE_MOVES ? "…" : "") || "Empty board";
}

export const lengthText = (length, total) =>
  counted(length, "move") + (total > length ? `, ${total.toLocaleString("en")} in all` : "");

export const finalOutlook = (game, outcome) => ({
  chance: { black: 1, white: 0 }[outcome.winner] ?? 0.5,
  winner: outcome.winner,
  text: outcomeText(game, outcome),
});

/** A side's chance. Only a forced result is 0 or 100. */
export function percent({ chance, winner }, side = "black") {
  const rounded = Math.round(100 * (side === "black" ? chance : 1 - chance));
  return winner ? rounded : Math.min(99, Math.max(1, rounded));
}

export function verdictText(game, report) {
  const { outlook } = report;
  if (outlook.winner) return outlook.text;
  if (report.stopped_by === "exhausted" && report.score === 0) return "A draw with best play";
  const lead = Math.abs(outlook.chance - 0.5);
  if (lead < 0.07) return "An even game";
  const leader = sideName(game, outlook.chance > 0.5 ? "black" : "white");
  return `${leader} is ${lead < 0.3 ? "better" : "far ahead"}`;
}

/** For each judgement of a review: its mark, and its class in the style sheets. */
export const JUDGEMENTS = {
  best: { mark: "★", kind: "best" },
  good: { mark: "✓", kind: "good" },
  "too late": { mark: "", kind: "late" },
  inaccuracy: { mark: "?!", kind: "inaccuracy", flagged: true },
  mistake: { mark: "?", kind: "mistake", flagged: true },
  blunder: { mark: "??", kind: "blunder", flagged: true },
  "missed win": { mark: "??", kind: "missed", flagged: true },
};

export const judgementOf = ({ review }) =>
  review?.in_opening ? null : JUDGEMENTS[review?.judgement];

export const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;
