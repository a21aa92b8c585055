import { Board, emptyPosition, GAME_OPTIONS, listed } from "./board.js";
import { Channel } from "./channel.js";
import {
  requireChoice,
  requireInteger,
  requireNumber,
  requireOptions,
  requireSignal,
  shortText,
} from "./checks.js";
import { compile, type FoundPuzzle, type Job } from "./core.js";
import { files } from "./files.js";
import { streamed } from "./stream.js";
import type {
  AnalyseOptions,
  Analysis,
  EngineOptions,
  Limit,
  Move,
  Moves,
  PlayOptions,
  Puzzle,
  PuzzleOptions,
  Result,
  Solution,
  SolveOptions,
} from "./types.js";

const FULL_STRENGTH = 10;
const LIMITS = ["time", "depth", "nodes", "clock", "increment", "signal"];

function randomSeed(): number {
  return Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
}

function requireSeed(seed: unknown): number {
  return requireInteger("seed", seed, Number.MIN_SAFE_INTEGER);
}

function checkedLimit({ time, depth, nodes, clock, increment, signal }: Limit): Job["limit"] {
  if (depth !== undefined) requireInteger("depth", depth, 1);
  if (nodes !== undefined) requireInteger("nodes", nodes, 1);
  if (time !== undefined && requireNumber("time", time) <= 0) {
    throw new RangeError(`time must be above zero, not ${time}`);
  }
  if (increment !== undefined && requireNumber("increment", increment) < 0) {
    throw new RangeError(`increment must not be negative, not ${increment}`);
  }
  if (increment && clock === undefined) throw new RangeError("an increment needs a clock");
  requireSignal(signal);
  const left = clock === undefined ? clock : Math.max(0, requireNumber("clock", clock));
  return { time, depth, nodes, clock: left, increment };
}

/** `own` names the options that the method has besides the limits. */
function jobFor(board: Board, options: Limit, own: string[]): Job {
  if (!(board instanceof Board)) {
    throw new TypeError(
      `board must be a Board, from \`await Board.create()\`: got ${shortText(board)}`,
    );
  }
  requireOptions(options, [...LIMITS, ...own]);
  if (board.isGameOver()) throw new RangeError("the game is over");
  return { position: board.position(), limit: checkedLimit(options) };
}

function requireEnd({ time, depth, nodes, clock, signal }: Limit): void {
  if ((time ?? depth ?? nodes ?? clock ?? signal) === undefined) {
    throw new RangeError("the limit is empty: give a time, depth, nodes, clock or signal");
  }
}

function rootIndices(board: Board, rootMoves: Moves | undefined): number[] {
  if (rootMoves === undefined) return [];
  const indices = new Set(listed(rootMoves).map((move) => board.legalIndex(move)));
  if (indices.size === 0) {
    throw new RangeError("rootMoves is empty: leave it out to search every move");
  }
  return [...indices].sort((a, b) => a - b);
}

/** Whether the book can have the position, and so is worth fetching. */
function mayBeProved({ rule, connect, turn, width, height, blocked }: Board): boolean {
  const game = rule === "freestyle" && connect === 5 && blocked.length === 0;
  return game && turn === "black" && Math.min(width, height) >= 15;
}

/** The engine. It searches in a worker, and takes its calls in the order in which they are made. */
export class Engine {
  readonly #channel: Channel;
  readonly #book: boolean;
  #level: number;

  private constructor(channel: Channel, level: number, book: boolean) {
    if (!(channel instanceof Channel)) {
      throw new TypeError("make an engine with `await Engine.create()`");
    }
    this.#channel = channel;
    this.#level = level;
    this.#book = book;
    Object.freeze(this); // as a Board is
  }

  static async create(options: EngineOptions = {}): Promise<Engine> {
    requireOptions(options, ["level", "seed", "hashMb", "book"]);
    const level = requireInteger("level", options.level ?? FULL_STRENGTH, 1, FULL_STRENGTH);
    const seed = requireSeed(options.seed ?? randomSeed());
    const hashMb = requireInteger("hashMb", options.hashMb ?? 64, 1, 512);
    const book = requireChoice("book", options.book ?? false, [true, false]);
    const channel = new Channel();
    try {
      await channel.call("open", { module: await compile(), files, hashMb, seed });
    } catch (error) {
      await channel.close(error as Error);
      throw error;
    }
    return new Engine(channel, level, book);
  }

  /** How well `play` plays, from 1 to 10. A change holds from the next call. */
  get level(): number {
    return this.#level;
  }

  set level(level: number) {
    this.#level = requireInteger("level", level, 1, FULL_STRENGTH);
  }

  /** Chooses a move, at the engine's level. The board may be changed without waiting for it. */
  async play(board: Board, options: PlayOptions = {}): Promise<Result> {
    const job = jobFor(board, options, ["rootMoves"]);
    requireEnd(options);
    const level = this.#level;
    const rootMoves = rootIndices(board, options.rootMoves);
    // A depth or a node count is a wish for other play than the best.
    const best = level === FULL_STRENGTH && !(options.depth ?? options.nodes ?? options.rootMoves);
    const book = this.#book && best && mayBeProved(board);
    const search = { ...job, level, multipv: 1, rootMoves, book };
    return this.#channel.call("search", search, options.signal);
  }

  /**
   * The best `multipv` moves: never random, and at full strength. With no limit it goes on until
   * it is stopped, as it is by leaving a `for await` loop over it.
   */
  analyse(board: Board, options: AnalyseOptions = {}): Analysis {
    return streamed(options?.signal, async (signal, report) => {
      const job = jobFor(board, options, ["rootMoves", "multipv"]);
      const multipv = Math.min(
        requireInteger("multipv", options.multipv ?? 1, 1),
        board.points.length,
      );
      const rootMoves = rootIndices(board, options.rootMoves);
      return this.#channel.call("search", { ...job, level: 0, multipv, rootMoves }, signal, report);
    });
  }

  /** Proves the position a win, a loss or a draw for the side to move, if the limit allows. */
  async solve(board: Board, options: SolveOptions = {}): Promise<Solution> {
    const job = jobFor(board, options, ["method", "shortest"]);
    requireEnd(options);
    const method = requireChoice("method", options.method ?? "any", ["any", "fours"]);
    const shortest = requireChoice("shortest", options.shortest ?? false, [true, false]);
    const aim = { foursOnly: method === "fours", shortest };
    return this.#channel.call("solve", { ...job, ...aim }, options.signal);
  }

  /** What a legal move does, for a beginner, such as "blocks an open three". */
  async explain(board: Board, move: Move): Promise<string> {
    const job = jobFor(board, {}, []);
    return this.#channel.call("explain", { ...job, rootMoves: [board.legalIndex(move)] });
  }

  /** Positions from the engine's games against itself, with one fastest way to win. */
  async puzzles(count: number, options: PuzzleOptions = {}): Promise<Puzzle[]> {
    requireOptions(options, [...GAME_OPTIONS, "moves", "seed", "signal"]);
    const { moves = 3, seed = randomSeed(), signal, ...game } = options;
    requireSignal(signal);
    const job = {
      position: emptyPosition(game),
      limit: {},
      count: requireInteger("count", count, 0, 100_000),
      moves: requireInteger("moves", moves, 1, 7),
      seed: requireSeed(seed),
    };
    const puzzles: Promise<Puzzle>[] = [];
    await this.#channel.call("puzzles", job, signal, ({ moves, solution }: FoundPuzzle) => {
      puzzles.push(Board.create(moves, game).then((board) => ({ board, solution })));
    });
    return Promise.all(puzzles);
  }

  /** Ends the searches that have been asked for. Each answers with the best that it has. */
  stop(): void {
    this.#channel.stop();
  }

  /** Forgets all earlier searches. With a seed, it plays on as a new engine with it would. */
  async newGame(seed?: number): Promise<void> {
    await this.#channel.call("newGame", seed === undefined ? seed : requireSeed(seed));
  }

  /** Ends the worker, and frees its memory. Searches that have not answered are rejected. */
  close(): Promise<void> {
    return this.#channel.close(new Error("the engine is closed"));
  }
}
