import { requireChoice, requireInteger, requireOptions, shortText } from "./checks.js";
import { compile, instantiate, once, type Position, type Referee } from "./core.js";
import { nextTask } from "./host.js";
import type { Color, GameOptions, Move, Moves, Outcome, Rule, Setup, Threat } from "./types.js";

export const GAME_OPTIONS = ["size", "connect", "rule"];
const COLORS: readonly Color[] = ["black", "white"];
const MOVE = /^([a-z]{1,2})([1-9][0-9]{0,2})$/;

const sharedReferee = once(async () => {
  const referee = new (await instantiate(await compile())).Referee();
  referee.load(emptyPosition({})); // the first load is slow, so it is not left to the caller's task
  await nextTask();
  return referee;
});
/** The position that the referee holds. */
let loaded: Position | undefined;
/** The names of the points, for each size of board so far. */
const pointsBySize = new Map<string, readonly Move[]>();

/** Text may have spaces, commas, `-`, `_` or nothing between its moves. */
export function listed(moves: Moves): readonly Move[] {
  if (Array.isArray(moves)) return moves;
  if (typeof moves !== "string") {
    throw new TypeError(`expected move text or an array of moves, not ${shortText(moves)}`);
  }
  return moves.split(/[\s,_-]+|(?<=\d)(?=[a-z])/i).filter(Boolean);
}

function sides(size: Setup["size"]): [number, number] {
  const [width, height] = Array.isArray(size) && size.length === 2 ? size : [size, size];
  return [requireInteger("size", width, 3, 32), requireInteger("size", height, 3, 32)];
}

export function emptyPosition(game: GameOptions): Position {
  const name = game.rule ?? "freestyle";
  if (typeof name !== "string") throw new TypeError(`rule must be text, not ${shortText(name)}`);
  const rule = name.trim().toLowerCase() as Rule;
  const [width, height] = sides(game.size ?? (rule === "renju" ? 15 : 18));
  const connect = requireInteger("connect", game.connect ?? 5, 3, 6);
  const stones = { black: [], white: [], blocked: [] };
  return { width, height, connect, rule, ...stones, first: "black", moves: [] };
}

function turnFromCounts(black: number, white: number): Color {
  const turn = COLORS[black - white];
  if (turn) return turn;
  throw new RangeError(
    `${black} black and ${white} white stones do not say whose move it is: pass turn`,
  );
}

/** A position and the moves that led to it. Black moves first. It needs no freeing. */
export class Board {
  readonly #shared: Referee;
  readonly #position: Position;
  /** Every point, in reading order: that of column `x` and row `y` is `points[y * width + x]`. */
  readonly points: readonly Move[];

  private constructor(referee: Referee, position: Position) {
    if (!position?.moves) throw new TypeError("make a board with `await Board.create()`");
    this.#shared = referee;
    this.#position = position;
    const size = `${position.width}x${position.height}`;
    const checked = this.#referee;
    this.points = pointsBySize.get(size) ?? Object.freeze(checked.points());
    pointsBySize.set(size, this.points);
    Object.freeze(this); // or Vue would wrap it in a Proxy, through which no #field can be read
  }

  /** The board after these moves. */
  static async create(moves: Moves = "", options: GameOptions = {}): Promise<Board> {
    requireOptions(options, GAME_OPTIONS);
    return Board.setup({ ...options, moves });
  }

  /** A position from its stones, and any moves after it. `pop` stops at those stones. */
  static async setup(setup: Setup): Promise<Board> {
    requireOptions(setup, [...GAME_OPTIONS, "black", "white", "blocked", "turn", "moves"]);
    const { black = "", white = "", blocked = "", moves = "" } = setup;
    const game = emptyPosition(setup);
    const empty = new Board(await sharedReferee(), game);
    const taken = new Set<number>();
    const place = (points: Moves) =>
      listed(points).map((point) => {
        const index = empty.index(point);
        if (taken.has(index)) throw new RangeError(`${point} is set up twice`);
        taken.add(index);
        return index;
      });
    const placed = { black: place(black), white: place(white), blocked: place(blocked) };
    const turn = setup.turn ?? turnFromCounts(placed.black.length, placed.white.length);
    const first = requireChoice("turn", turn, COLORS);

    const board = new Board(empty.#shared, { ...game, ...placed, first, moves: [] });
    for (const [before, move] of listed(moves).entries()) {
      try {
        board.push(move);
      } catch (error) {
        (error as Error).message = `move ${before + 1}: ${(error as Error).message}`;
        throw error;
      }
    }
    return board;
  }

  get width(): number {
    return this.#position.width;
  }

  get height(): number {
    return this.#position.height;
  }

  get connect(): number {
    return this.#position.connect;
  }

  get rule(): Rule {
    return this.#position.rule;
  }

  /** The side to move. */
  get turn(): Color {
    const { first, moves } = this.#position;
    return (first === "black") === (moves.length % 2 === 0) ? "black" : "white";
  }

  /** The moves played, as a new array. Set-up stones are not moves. */
  get moves(): Move[] {
    return this.#named(this.#position.moves);
  }

  get blocked(): Move[] {
    return this.#named(this.#position.blocked);
  }

  /** Where the side to move may play; nowhere once the game is over. */
  get legalMoves(): Move[] {
    return this.#referee.legalMoves();
  }

  /** The empty points that renju forbids to the side to move. Only Black has any. */
  get forbiddenMoves(): Move[] {
    return this.#referee.forbiddenMoves();
  }

  /** The point's place in `points`. Throws if it is off the board. */
  index(move: Move): number {
    const index = this.#find(move);
    if (index >= 0) return index;
    const size = `${this.width}x${this.height}`;
    throw new RangeError(`${move.trim()} is off the ${size} board (a1 to ${this.points.at(-1)})`);
  }

  /** The stone on a point, or null. */
  at(move: Move): Color | null {
    return this.#referee.stone(this.index(move));
  }

  /** One side's stones, in reading order. */
  stones(color: Color): Move[] {
    requireChoice("color", color, COLORS);
    return this.points.filter((_, index) => this.#referee.stone(index) === color);
  }

  /** Plays a move. A refused move throws, and changes nothing. */
  push(move: Move): void {
    const index = this.legalIndex(move);
    this.#referee.push(index);
    this.#position.moves.push(index);
  }

  /** Takes back the last move, and returns it. */
  pop(): Move {
    const last = this.moves.at(-1);
    if (!last) throw new RangeError("there is no move to take back");
    this.#referee.pop();
    this.#position.moves.pop();
    return last;
  }

  /** Would `push` accept this move? Unreadable text still throws. */
  isLegal(move: Move): boolean {
    return this.whyIllegal(move) === null;
  }

  /** A sentence for the player, or null if the move is legal. */
  whyIllegal(move: Move): string | null {
    return this.#referee.whyIllegal(this.#find(move));
  }

  /** One side's fours and open threes, the gravest first. A finished game has none. */
  threats(color: Color): Threat[] {
    return this.#referee.threats(requireChoice("color", color, COLORS) === "white");
  }

  /**
   * A number for the position, the same in every release and in Python. With `symmetric`, the
   * board's turns and reflections share it.
   */
  key(options: { symmetric?: boolean } = {}): bigint {
    requireOptions(options, ["symmetric"]);
    return this.#referee.key(requireChoice("symmetric", options.symmetric ?? false, [true, false]));
  }

  /** How the game ended, or null while it goes on. */
  outcome(): Outcome | null {
    return this.#referee.outcome();
  }

  isGameOver(): boolean {
    return this.outcome() !== null;
  }

  /** An independent board with the same moves. */
  copy(): Board {
    return new Board(this.#shared, this.position());
  }

  /** What `Board.setup` makes this board from, and what `JSON.stringify` writes. */
  toJSON(): Required<Setup> {
    const { width, height, connect, rule, black, white, first } = this.#position;
    const stones = { black: this.#named(black), white: this.#named(white), blocked: this.blocked };
    return { size: [width, height], connect, rule, ...stones, turn: first, moves: this.moves };
  }

  /** @internal A copy that later moves do not change. */
  position(): Position {
    return { ...this.#position, moves: [...this.#position.moves] };
  }

  /** @internal `index`, but it throws if the move is illegal. */
  legalIndex(move: Move): number {
    const index = this.index(move);
    const refusal = this.#referee.whyIllegal(index);
    if (refusal) throw new RangeError(refusal);
    return index;
  }

  get #referee(): Referee {
    if (loaded !== this.#position) {
      this.#shared.load(this.#position);
      loaded = this.#position;
    }
    return this.#shared;
  }

  /** The point's index, or -1 if it is off the board. */
  #find(move: Move): number {
    const [, letters, row] =
      (typeof move === "string" && MOVE.exec(move.trim().toLowerCase())) || [];
    if (!letters) {
      throw new (typeof move === "string" ? RangeError : TypeError)(
        `cannot read ${shortText(move)} as a move: write the column's letter and the row's number,` +
          ' as in "h8"',
      );
    }
    const x = [...letters].reduce((sum, letter) => 26 * sum + parseInt(letter, 36) - 9, 0) - 1;
    const y = Number(row) - 1;
    return x < this.width && y < this.height ? y * this.width + x : -1;
  }

  #named(indices: number[]): Move[] {
    return indices.map((index) => this.points[index] as Move);
  }
}
