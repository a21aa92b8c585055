// Measures the built package in Chromium:  node js/bench/measure.js [PART...]
// The parts are speed, size, stop, thread and memory. It needs Linux, and pyengine in `python`.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Board, Engine } from "pyengine-connect5";
import { bench, host, launch, middlegames, openPage, python } from "../test/support.js";

const DEPTH = 16;
const ROUNDS = 3;
const GAMES = [100, ...Array.from({ length: 10 }, (_, i) => 1000 * (i + 1))];
const REST_SECONDS = 60;
const NATIVE_BENCH = `import time
pe.bench(9); start = time.process_time(); nodes = pe.bench(given).nodes
print(json.dumps({"nodes": nodes, "cpu": time.process_time() - start}))`;

const browser = await launch();
const devtools = await browser.newBrowserCDPSession();
const { url, served } = await host();
const positions = middlegames();

const processes = async () => (await devtools.send("SystemInfo.getProcessInfo")).processInfo;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const browserCpu = async () => sum((await processes()).map((each) => each.cpuTime));

function spread(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.floor(share * (sorted.length - 1))].toFixed(1);
  return `median ${at(0.5)} ms, longest ${at(1)} ms, of ${sorted.length}`;
}

/** The CPU time is that of all the browser's processes. */
async function speed() {
  const page = await openPage(browser, url);
  await page.evaluate(bench, { positions, depth: 12 }); // for the optimising compiler
  for (let round = 0; round < ROUNDS; round++) {
    const native = python(NATIVE_BENCH, DEPTH, { PYENGINE_CPU: "avx2" });
    const before = await browserCpu();
    const { nodes } = await page.evaluate(bench, { positions, depth: DEPTH });
    const [ours, theirs] = [nodes / ((await browserCpu()) - before), native.nodes / native.cpu];
    console.log(
      `Signature ${nodes}, native ${native.nodes}. Nodes a CPU second: ${Math.round(ours)},`,
      `AVX2 ${Math.round(theirs)}: ${Math.round((100 * ours) / theirs)}%`,
    );
  }
}

async function size() {
  served.length = 0;
  const page = await openPage(browser, url);
  await page.evaluate(async () =>
    (await Engine.create()).play(await Board.create(), { time: 0.1 }),
  );
  const files = [...new Map(served.map(({ path, body }) => [path, gzipSync(body).length]))];
  const isData = ([path]) => path.includes("/data/");
  const code = sum(files.filter((file) => !isData(file)).map(([, bytes]) => bytes));
  console.log(`A first move, gzipped: ${code} bytes of code, and`, ...files.filter(isData).flat());
}

/** From `abort()` until the worker has answered the next call. */
async function stop() {
  const page = await openPage(browser, url);
  for (const method of ["play", "analyse", "solve"]) {
    const delays = await page.evaluate(
      async ({ method, positions }) => {
        const engine = await Engine.create();
        await engine.play(await Board.create(), { nodes: 1 }); // fetches the network
        const delays = [];
        for (const [number, moves] of positions.entries()) {
          const control = new AbortController();
          const board = await Board.create(moves.match(/[a-z]+\d+/g).slice(0, 4));
          engine[method](board, { time: 60, signal: control.signal }).catch(() => {});
          await new Promise((resolve) => setTimeout(resolve, 7 * number));
          const start = performance.now();
          control.abort();
          await engine.newGame();
          delays.push(performance.now() - start);
        }
        await engine.close();
        return delays;
      },
      { method, positions },
    );
    console.log(`Cancelling ${method}: ${spread(delays)}`);
  }
}

/** From the import on, under each rule, with every call that a page might make at each move. */
async function useEverything() {
  performance.mark("start");
  Object.assign(globalThis, await import(location.origin.concat("/dist/index.js")));
  const [engine] = await Promise.all([Engine.create({ seed: 1 }), Board.create()]);
  const rules = ["freestyle", "standard", "renju", "caro", "caro6"].map((rule) => ({ rule }));
  for (const game of [...rules, { connect: 6, size: 32 }]) {
    const board = await Board.create("h8 i9", game);
    while (!board.isGameOver() && board.moves.length < 40) {
      const { turn, legalMoves, forbiddenMoves } = board;
      globalThis.shown = [legalMoves, forbiddenMoves, board.threats(turn), board.key()];
      board.push((await engine.analyse(board, { time: 0.01 })).move);
    }
  }
  await engine.puzzles(100, { moves: 2, seed: 1 });
}

/** The tasks of the page's own thread, each round in a new process. */
async function thread() {
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage();
    await page.goto(url);
    await browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
    await page.evaluate(useEverything);
    const events = JSON.parse(await browser.stopTracing()).traceEvents;
    await page.close();
    const start = events.find((event) => event.name === "start");
    const tasks = events.filter(
      ({ pid, tid, dur, ts }) =>
        pid === start.pid && tid === start.tid && dur && ts + dur > start.ts,
    );
    console.log(`The page's tasks: ${spread(tasks.map((task) => task.dur / 1000))}`);
    console.log(`  Their CPU time: ${spread(tasks.map((task) => (task.tdur ?? 0) / 1000))}`);
  }
}

/** What the page's process holds, with its workers, in MB. */
async function megabytes() {
  const resident = (await processes())
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`))[1]));
  return Math.round(Math.max(...resident) / 1024);
}

/** Returns the number of moves. */
async function playGames(count) {
  globalThis.engine ??= await Engine.create({ seed: 1 });
  const { engine } = globalThis;
  let moves = 0;
  for (let game = 0; game < count; game++) {
    const board = await Board.create("", { rule: game % 10 ? "freestyle" : "renju" });
    await engine.newGame();
    for (; !board.isGameOver(); moves++) {
      engine.level = board.turn === "black" ? 10 : 3;
      board.push((await engine.play(board, { nodes: 300 })).move);
    }
  }
  return moves;
}

/** No engine: a worker that only sends each message back. */
async function echo(count) {
  const script = new Blob(["onmessage = ({ data }) => postMessage(data);"]);
  globalThis.worker ??= new Worker(URL.createObjectURL(script));
  const { worker } = globalThis;
  for (let message = 0; message < count; message++) {
    await new Promise((resolve) => {
      worker.onmessage = resolve;
      worker.postMessage({ move: "j10", pv: ["j10", "k11"] });
    });
  }
}

/**
 * With Chromium's own settings, and no forced collection. It keeps dead messages for long, so the
 * same is measured of a page that has no engine, and sends a message for each move.
 */
async function memory() {
  const page = await openPage(browser, url);
  const moves = [];
  for (const [i, games] of GAMES.entries()) {
    moves.push(await page.evaluate(playGames, games - (GAMES[i - 1] ?? 0)));
    console.log(`After ${games} games: ${await megabytes()} MB`);
  }
  await sleep(1000 * REST_SECONDS);
  console.log(`After a rest of ${REST_SECONDS} s: ${await megabytes()} MB`);
  await page.close();

  const bare = await browser.newPage();
  await bare.goto(url);
  const sizes = [];
  for (const count of moves) {
    await bare.evaluate(echo, count);
    sizes.push(await megabytes());
  }
  console.log(`Messages alone, at the same points: ${sizes.join(", ")} MB`);
}

const parts = { speed, size, stop, thread, memory };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) {
  await parts[name]();
  for (const context of browser.contexts()) await context.close();
}
await browser.close();
