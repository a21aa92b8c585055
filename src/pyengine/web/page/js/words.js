// How sides, games, results and scores are put into words.

import { other } from "./session.js";

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const isTicTacToe = ({ width, height, connect }) =>
  width === 3 && height === 3 && connect === 3;

export const sideName = (game, side) =>
  isTicTacToe(game) ? { black: "X", white: "O" }[side] : capital(side);

export function variantText(game) {
  if (isTicTacToe(game)) return "Tic-tac-toe";
  const goal = game.connect === 5 ? game.rule : `${game.connect} in a row`;
  return `${game.width}×${game.height}, ${goal}`;
}

export function outcomeText(game, { winner, termination, winning_line }) {
  if (!winner) return termination === "recorded" ? "Draw" : `Draw: ${termination}`;
  const wins = `${sideName(game, winner)} wins`;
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

/** Only a forced result is 0 or 100. */
export function percent(chance) {
  const rounded = Math.round(100 * chance);
  return chance === 0 || chance === 1 ? rounded : Math.min(99, Math.max(1, rounded));
}

/** A line's score in a few characters: "W3" wins in 3 moves, "L2" loses in 2. */
export function shortScore({ mate_plies, win_probability }, unit = "") {
  if (mate_plies === null) return `${percent(win_probability)}${unit}`;
  return `${mate_plies > 0 ? "W" : "L"}${Math.abs(mate_plies)}`;
}

export function longScore({ mate_plies, win_probability, score }) {
  if (mate_plies === null) return `${percent(win_probability)}%, score ${score}`;
  return `${mate_plies > 0 ? "wins" : "loses"} in ${Math.abs(mate_plies)}`;
}

export function verdictText(game, turn, { mate_plies, win_probability, stopped_by, score }) {
  const leader = sideName(game, win_probability > 0.5 ? turn : other(turn));
  if (mate_plies !== null) return `${leader} wins in ${Math.abs(mate_plies)}`;
  if (stopped_by === "exhausted" && score === 0) return "A draw with best play";
  const lead = Math.abs(win_probability - 0.5);
  if (lead < 0.07) return "An even game";
  return `${leader} is ${lead < 0.3 ? "better" : "far ahead"}`;
}

export const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;
