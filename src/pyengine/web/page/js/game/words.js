// How sides, games, results and scores are put into words.
//
// An outlook is a score as the page shows it: `{chance, winner, moves}`. The chance is always
// Black's. With a forced win, `winner` needs that many `moves` of its own.

import { other } from "./session.js";

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const isTicTacToe = ({ width, height, connect }) =>
  width === 3 && height === 3 && connect === 3;

export const sideName = (game, side) =>
  isTicTacToe(game) ? { black: "X", white: "O" }[side] : capital(side);

export const moveText = ({ ply, move }) => `${ply}. ${move}`;

export function variantText(game) {
  if (isTicTacToe(game)) return "Tic-tac-toe";
  const goal = game.connect === 5 ? game.rule : `${game.connect} in a row`;
  return `${game.width}×${game.height}, ${goal}`;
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

export const titleOf = (game) =>
  `${game.black_name || sideName(game, "black")} v ${game.white_name || sideName(game, "white")}`;

/** The outlook of one of a search's lines. */
export function outlookOf(turn, { win_probability, mate_plies }) {
  const chance = turn === "black" ? win_probability : 1 - win_probability;
  if (mate_plies === null) return { chance, winner: null, moves: null };
  const winner = mate_plies > 0 ? turn : other(turn);
  return { chance, winner, moves: Math.ceil(Math.abs(mate_plies) / 2) };
}

export const finalOutlook = ({ winner }) => ({
  chance: { black: 1, white: 0 }[winner] ?? 0.5,
  winner,
  moves: 0,
});

/** Only a forced result is 0 or 100. */
export function percent({ chance, winner }) {
  const rounded = Math.round(100 * chance);
  return winner ? rounded : Math.min(99, Math.max(1, rounded));
}

/** "Black wins in 3 moves", or "Black 63%". */
export function outlookText(game, outlook) {
  const { winner, moves } = outlook;
  if (!winner) return `${sideName(game, "black")} ${percent(outlook)}%`;
  return `${sideName(game, winner)} ${moves ? `wins in ${counted(moves, "move")}` : "has won"}`;
}

export function verdictText(game, turn, report) {
  const outlook = outlookOf(turn, report);
  if (outlook.winner) return outlookText(game, outlook);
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
  inaccuracy: { mark: "?!", kind: "inaccuracy", flagged: true },
  mistake: { mark: "?", kind: "mistake", flagged: true },
  blunder: { mark: "??", kind: "blunder", flagged: true },
  "missed win": { mark: "??", kind: "missed", flagged: true },
};

export const judgementOf = ({ review }) =>
  review?.in_opening ? null : JUDGEMENTS[review?.judgement];

export const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;
