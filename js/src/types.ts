import type { Board } from "./board.js";

/** A column's letters and a row's number, such as `"j10"`. `"a1"` is at the top left. */
export type Move = string;
/** A list of moves, or text such as `"j10 k11"`. */
export type Moves = string | readonly Move[];
export type Color = "black" | "white";
export type Rule = "freestyle" | "standard" | "renju" | "caro" | "caro6";

export interface GameOptions {
  /** One side, or `[width, height]`, from 3 to 32. By default 18, or 15 in renju. */
  size?: number | readonly [width: number, height: number];
  /** How many in a row win, from 3 to 6. Rules other than freestyle need 5, the default. */
  connect?: number;
  rule?: Rule;
}

export interface Setup extends GameOptions {
  black?: Moves;
  white?: Moves;
  /** Points that count as the edge. */
  blocked?: Moves;
  /** Who moves first. By default Black if the counts of stones are equal, or White if one fewer. */
  turn?: Color;
  /** Played after the stones are set up. */
  moves?: Moves;
}

export interface Outcome {
  /** Null for a draw. */
  winner: Color | null;
  termination: "line" | "full board" | "no legal move";
  winningLine: Move[];
}

export interface Threat {
  kind: "open four" | "four" | "open three";
  stones: Move[];
  /** Where the opponent may put an end to it. An open four has none. */
  defences: Move[];
}

export interface EngineOptions {
  /** How well `play` plays, from 1 to 10, which is full strength and the default. */
  level?: number;
  /** With a seed, and no limit of time, the same calls give the same moves. */
  seed?: number;
  /** The most that the hash table grows to, from 1 to 512 MB. By default 64. */
  hashMb?: number;
  /** Whether `play` follows the proofs that Black wins freestyle, which are a large download. */
  book?: boolean;
}

/** When a search must end. The first that is reached ends it. */
export interface Limit {
  /** The most seconds to spend on this move. */
  time?: number;
  /** The last depth to search, in plies. */
  depth?: number;
  /** The most positions to visit. Unlike a time, it gives the same search on every machine. */
  nodes?: number;
  /** The seconds that the side to move has left for the game. */
  clock?: number;
  /** The seconds added to `clock` after each move. */
  increment?: number;
  /** Aborting it ends the search, and rejects the promise with the signal's reason. */
  signal?: AbortSignal;
}

export interface PlayOptions extends Limit {
  /** The moves to choose among. */
  rootMoves?: Moves;
}

export interface AnalyseOptions extends PlayOptions {
  /** How many of the best moves to give a line for. */
  multipv?: number;
}

export interface SolveOptions extends Limit {
  /** `"fours"` looks only for a win in which every move makes a four. */
  method?: "any" | "fours";
  /** Goes on to rule out every faster win of that kind, if the limit allows. */
  shortest?: boolean;
}

/** How good a position is for the side to move. */
export interface Score {
  /** In points: 0 is even, and +200 is about a 73% chance to win. */
  value: number;
  /** Both sides' moves to the end of a forced win, negative for a loss, or else null. */
  matePlies: number | null;
  /** From 0 to 1, with a draw counted as half a win. */
  winProbability: number;
  /** Null if the evaluation knows nothing of draws. */
  drawProbability: number | null;
}

export interface Line {
  move: Move;
  score: Score;
  /** `move`, and then the play that the search expects. */
  pv: Move[];
}

export type StoppedBy =
  "depth" | "time" | "nodes" | "stop" | "mate" | "forced" | "exhausted" | "memory" | "proof";

export interface Result extends Line {
  /** The `multipv` best moves, best first. */
  lines: Line[];
  depth: number;
  nodes: number;
  /** The seconds taken. */
  time: number;
  /** Null while the search goes on. */
  stoppedBy: StoppedBy | null;
}

/** Await it for the final result, or loop over it with `for await` for one at each depth. */
export interface Analysis extends Promise<Result>, AsyncIterable<Result> {}

export interface Solution {
  /** For the side to move. */
  verdict: "win" | "loss" | "draw" | "unknown";
  /** The first move of `pv`, or null if the verdict is unknown. */
  move: Move | null;
  /** A win or a loss played out to the winning stone; for a draw, one move that keeps it. */
  pv: Move[];
  /** No defence makes a won or lost game last longer than this. */
  plies: number | null;
  /** Whether every faster win was ruled out. */
  isShortest: boolean;
  nodes: number;
  time: number;
  stoppedBy: StoppedBy;
}

export interface PuzzleOptions extends GameOptions {
  /** The winner's moves, the last one included, from 1 to 7. By default 3. */
  moves?: number;
  /** Within a release, a seed gives the same puzzles in every browser. */
  seed?: number;
  signal?: AbortSignal;
}

/** The side to move wins. No first move but `solution.move` does it as fast. */
export interface Puzzle {
  board: Board;
  solution: Solution;
}
