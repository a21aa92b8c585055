// The engine's thread. It is sent one call at a time.
import { type Core, instantiate, type Job, type Player } from "./core.js";
import { download, parentPort } from "./host.js";
import { isRevoked, StopListener } from "./stopping.js";
import type { Result, Solution } from "./types.js";

export interface Opening {
  module: WebAssembly.Module;
  files: Readonly<Record<string, string>>;
  hashMb: number;
  seed: number;
}

export type Methods = typeof methods;
export interface Call {
  method: keyof Methods;
  argument: unknown;
  stopUrl: string | undefined;
}
export type Reply = { report: unknown } | { answer: unknown } | { error: Error };

const port = parentPort();
const listener = new StopListener();
let core: Core;
let player: Player;
let files: Opening["files"];
let hasBook = false;

async function load(name: string, take: (bytes: ArrayBuffer) => void): Promise<void> {
  const url = files[name] as string;
  const { body } = await download(url);
  try {
    take(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  } catch (cause) {
    throw new Error(`${url} is damaged or incomplete: ${(cause as Error).message}`);
  }
}

async function loadWeights({ position }: Job): Promise<void> {
  const name = player.missingWeights(position);
  if (name) await load(name, (bytes) => player.loadWeights(name, bytes));
}

async function run<Answer>(plan: keyof Player & `plan${string}`, job: Job): Promise<Answer> {
  await loadWeights(job);
  player[plan]({ ...job, report: (report) => port.postMessage({ report }) });
  await listener.run(core._run_planned);
  return player.takeAnswer() as Answer;
}

async function lookUp(job: Job): Promise<Result | null> {
  if (!hasBook) await load("freestyle.proof", (bytes) => player.loadBook(bytes));
  hasBook = true;
  const start = performance.now();
  const proved = player.lookUp(job);
  const { limit } = job; // a search that follows gets the time that is left
  if (limit.time) limit.time = Math.max(1e-9, limit.time - (performance.now() - start) / 1000);
  return proved;
}

const methods = {
  async open(opening: Opening, stopUrl?: string): Promise<void> {
    if (stopUrl && isRevoked(stopUrl)) {
      throw new Error(
        "the Content-Security-Policy must allow `connect-src blob:`, to stop searches",
      );
    }
    files = opening.files;
    core = await instantiate(opening.module, listener.asImport());
    player = new core.Player();
    player.open(opening.hashMb);
    player.newGame(opening.seed);
  },

  async newGame(seed: number | undefined): Promise<void> {
    player.newGame(seed);
  },

  async search(job: Job & { book?: boolean }): Promise<Result> {
    return (job.book && (await lookUp(job))) || run("planSearch", job);
  },

  solve: (job: Job) => run<Solution>("planSolve", job),
  explain: (job: Job) => run<string>("planExplain", job),
  puzzles: (job: Job) => run<void>("planPuzzles", job),
};

port.onmessage = async ({ data }: MessageEvent<Call | "stop">) => {
  if (data === "stop") {
    listener.stopped = true;
    return;
  }
  listener.reset(data.stopUrl);
  try {
    port.postMessage({ answer: await methods[data.method](data.argument as never, data.stopUrl) });
  } catch (error) {
    port.postMessage({ error });
  }
};
