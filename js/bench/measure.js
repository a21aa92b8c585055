// Measures the built package in Chromium:  node js/bench/measure.js [PART...]
// The parts are speed, size, stop, thread and memory. It needs Linux, and pyengine in `python`.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { Board, Engine } from "pyengine-connect5";
import { bench, host, launch, middlegames, openPage, python } from "../test/support.js";

const DEPTH = 16;
const ROUNDS = 3;
const NATIVE_BENCH = `import time
pe.bench(9); start = time.process_time(); nodes = pe.bench(given).nodes
print(json.dumps({"nodes": nodes, "cpu": time.process_time() - start}))`;

// Left alone, V8's space for young objects keeps growing for thousands of games, and hides any leak.
const browser = await launch(["--js-flags=--expose-gc --max-semi-space-size=1"]);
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

/** The tasks of the page's own thread, from the import to the end of a game under each rule. */
async function thread() {
  const page = await browser.newPage();
  await page.goto(url);
  await browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
  await page.evaluate(async () => {
    performance.mark("start");
    Object.assign(globalThis, await import(location.origin.concat("/dist/index.js")));
    const engine = await Engine.create({ seed: 1 });
    for (const rule of ["freestyle", "standard", "renju", "caro"]) {
      const board = await Board.create("", { rule });
      while (board.legalMoves.length > 0 && board.moves.length < 60) {
        board.push((await engine.play(board, { time: 0.01 })).move);
      }
    }
  });
  const events = JSON.parse(await browser.stopTracing()).traceEvents;
  const start = events.find((event) => event.name === "start");
  const tasks = events.filter(
    ({ pid, tid, dur, ts }) => pid === start.pid && tid === start.tid && dur && ts + dur > start.ts,
  );
  console.log(`The page's tasks: ${spread(tasks.map((task) => task.dur / 1000))}`);
  console.log(`Their CPU time: ${spread(tasks.map((task) => (task.tdur ?? 0) / 1000))}`);
}

async function memory() {
  const page = await openPage(browser, url);
  await page.evaluate(async () => {
    globalThis.engine = await Engine.create({ seed: 1 });
  });
  for (let games = 100; games <= 1000; games += 100) {
    await page.evaluate(async () => {
      const { engine, gc } = globalThis;
      for (let game = 0; game < 100; game++) {
        const board = await Board.create("", { rule: game % 10 ? "freestyle" : "renju" });
        await engine.newGame();
        while (!board.isGameOver()) {
          engine.level = board.turn === "black" ? 10 : 3;
          board.push((await engine.play(board, { nodes: 300 })).move);
        }
      }
      gc();
    });
    await page.workers()[0].evaluate(() => globalThis.gc());
    const resident = (await processes())
      .filter(({ type }) => type === "renderer")
      .map(({ id }) => Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`))[1]));
    console.log(`After ${games} games: ${(Math.max(...resident) / 1024).toFixed(1)} MB`);
  }
}

const parts = { speed, size, stop, thread, memory };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) {
  await parts[name]();
  for (const context of browser.contexts()) await context.close();
}
await browser.close();
