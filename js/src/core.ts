// Loads the WebAssembly, and declares what binding/ puts in it.
import createCore from "./emscripten.js";
import { download, nextTask } from "./host.js";
import type { Color, Limit, Move, Outcome, Result, Rule, Solution, Threat } from "./types.js";

/** A board as plain data. Points are indices: `y * width + x`. */
export interface Position {
  width: number;
  height: number;
  connect: number;
  rule: Rule;
  black: number[];
  white: number[];
  blocked: number[];
  first: Color;
  moves: number[];
}

/** What is asked of a search. */
export interface Job {
  position: Position;
  limit: Omit<Limit, "signal">;
  /** 0 to analyse. */
  level?: number;
  multipv?: number;
  rootMoves?: number[];
  foursOnly?: boolean;
  shortest?: boolean;
  /** These three are for puzzles. */
  count?: number;
  moves?: number;
  seed?: number;
  /** Added by the worker. */
  report?(report: unknown): void;
}

/** Each is reported as it is found: to take in hundreds at once would hold the page's thread. */
export interface FoundPuzzle {
  moves: Move[];
  solution: Solution;
}

export interface Referee {
  load(position: Position): void;
  push(index: number): void;
  pop(): void;
  points(): Move[];
  legalMoves(): Move[];
  forbiddenMoves(): Move[];
  stone(index: number): Color | null;
  whyIllegal(index: number): string | null;
  threats(white: boolean): Threat[];
  key(symmetric: boolean): bigint;
  outcome(): Outcome | null;
}

export interface Player {
  open(hashMb: number): void;
  newGame(seed: number | undefined): void;
  missingWeights(position: Position): string | null;
  loadWeights(name: string, bytes: ArrayBuffer): void;
  planSearch(job: Job): void;
  planSolve(job: Job): void;
  planExplain(job: Job): void;
  planPuzzles(job: Job): void;
  takeAnswer(): unknown;
  loadBook(bytes: ArrayBuffer): void;
  lookUp(job: Job): Result | null;
}

export interface Core {
  Referee: new () => Referee;
  Player: new () => Player;
  _run_planned(): void;
}

/** A module whose one function is `i16x8.relaxed_dot_i8x16_i7x16_s` of its two arguments. */
const RELAXED_PROBE = Uint8Array.from(
  atob("AGFzbQEAAAABBwFgAnt7AXsDAgEACgsBCQAgACAB/ZICCw=="),
  (byte) => byte.charCodeAt(0),
);

/** Shares one call of `load` among all callers, but tries again after a failure. */
export function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}

/** The fastest build that this browser runs. */
export const compile = once(async () => {
  const url = WebAssembly.validate(RELAXED_PROBE)
    ? new URL("./core-relaxed.wasm", import.meta.url)
    : new URL("./core.wasm", import.meta.url);
  const bytes = await (await download(url.href)).arrayBuffer();
  return WebAssembly.compile(bytes).catch((cause) => {
    throw new Error(`${url} is damaged, or cannot run here: ${cause.message}`, { cause });
  });
});

/**
 * An instance with memory of its own. Only one that searches needs `mustStop`. Code that runs for
 * the first time is slow, so each step is a task of its own.
 */
export async function instantiate(
  module: WebAssembly.Module,
  mustStop: object = () => false,
): Promise<Core> {
  const core = await new Promise<Core>((resolve, reject) => {
    createCore({
      instantiateWasm: (imports, done) =>
        WebAssembly.instantiate(module, imports).finally(nextTask).then(done, reject),
      mustStop,
    }).then(resolve, reject);
  });
  await nextTask();
  // The binding returns its errors, to be thrown here.
  for (const { prototype } of [core.Referee, core.Player]) {
    for (const [name, method] of Object.entries<() => unknown>(prototype)) {
      prototype[name] = function (...values: []) {
        const answer = method.apply(this, values);
        if (answer instanceof Error) throw answer;
        return answer;
      };
    }
  }
  return core;
}
