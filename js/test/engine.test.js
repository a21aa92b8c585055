import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Board, Engine } from "pyengine-connect5";
import { bench, middlegames, python } from "./support.js";

const OPEN_THREE = "h8 a1 i8 a3 j8 a5";
const engine = await Engine.create({ seed: 1 });
const quiet = await Board.create("j10 k11 j12");
after(() => engine.close());

async function playOut(board, black, white, limit = { nodes: 3000 }) {
  while (!board.isGameOver()) {
    board.push((await (board.turn === "black" ? black : white).play(board, limit)).move);
  }
  return board;
}

test("the signature is the native one", async () => {
  const { nodes } = await bench({ positions: middlegames(), depth: 11 });
  assert.equal(nodes, python("print(pe.bench(11).signature)"));
});

test("each rule, and the pattern tables, analyse as they do from Python", async () => {
  const rules = ["freestyle", "standard", "renju", "caro", "caro6"];
  const games = [...rules.map((rule) => ({ rule })), { connect: 6 }];
  const expected = python(
    `found = [pe.Engine().analyse(pe.Board("h8 i9 h10", **game), pe.Limit(nodes=5000), 2) for game in given]
print(json.dumps([[[line.score.value, [str(move) for move in line.pv], line.score.win_probability,
                    line.score.draw_probability] for line in each.lines] for each in found]))`,
    games,
  );
  const rounded = (value) => (typeof value === "number" ? value.toFixed(9) : value);
  for (const [i, game] of games.entries()) {
    await engine.newGame();
    const board = await Board.create("h8 i9 h10", game);
    const { lines } = await engine.analyse(board, { nodes: 5000, multipv: 2 });
    const found = lines.map(({ score, pv }) => [
      score.value,
      pv,
      score.winProbability,
      score.drawProbability,
    ]);
    assert.deepEqual(found.flat().map(rounded), expected[i].flat().map(rounded));
  }
});

test("full strength beats a low level, under every rule", async () => {
  const weak = await Engine.create({ level: 2, seed: 1 });
  for (const rule of ["freestyle", "standard", "renju", "caro"]) {
    const board = await playOut(await Board.create("", { rule }), weak, engine);
    assert.equal(board.outcome().winner, "white");
  }
  await weak.close();
});

test("a seed repeats a game, and another seed does not", async () => {
  const player = await Engine.create({ level: 4, seed: 7 });
  const game = async () => (await playOut(await Board.create(), player, player)).moves;
  const first = await game();
  await player.newGame(7);
  assert.deepEqual(await game(), first);
  await player.newGame(8);
  assert.notDeepEqual(await game(), first);
  await player.close();
});

test("each limit ends a search", async () => {
  const limits = [{ depth: 5 }, { nodes: 4000 }, { time: 0.02 }, { clock: 0.5, increment: 0.01 }];
  const results = await Promise.all(limits.map((limit) => engine.play(quiet, limit)));
  assert.deepEqual(
    results.map((each) => each.stoppedBy),
    ["depth", "nodes", "time", "time"],
  );
  assert.equal(results[0].depth, 5);
  assert.ok(results[1].nodes >= 4000 && results[1].nodes < 4400);
});

test("play keeps to its root moves, at a low level too", async () => {
  const board = await Board.create(OPEN_THREE);
  for (const level of [1, 10]) {
    engine.level = level;
    const { move } = await engine.play(board, { nodes: 500, rootMoves: ["r1", "r2"] });
    assert.match(move, /^r[12]$/);
  }
});

test("the board may change as soon as a search is asked for", async () => {
  const board = await Board.create(OPEN_THREE);
  const search = engine.play(board, { depth: 5 });
  board.pop();
  assert.equal((await search).score.matePlies, 3);
});

test("an analysis gives each depth, and the final result last", async () => {
  const analysis = engine.analyse(quiet, { depth: 6 });
  const results = [];
  for await (const result of analysis) results.push(result);
  assert.deepEqual(
    results.map((each) => each.depth),
    [1, 2, 3, 4, 5, 6],
  );
  assert.deepEqual([results[0].stoppedBy, results.at(-1)], [null, await analysis]);
});

test("leaving the loop ends an analysis that has no limit", async () => {
  for await (const result of engine.analyse(quiet)) if (result.depth >= 3) break;
  assert.equal((await engine.play(quiet, { depth: 2 })).depth, 2);
});

test("an abort rejects a running search or a waiting one, and no other", async () => {
  for (const start of [
    (signal) => engine.play(quiet, { signal }),
    (signal) => engine.analyse(quiet, { signal }),
    (signal) => engine.solve(quiet, { signal }),
    (signal) => engine.puzzles(1000, { moves: 6, signal }),
  ]) {
    const control = new AbortController();
    const doomed = [start(control.signal), start(control.signal), start(AbortSignal.abort())];
    const rejections = doomed.map((each) => assert.rejects(each, { name: "AbortError" }));
    const next = engine.play(quiet, { nodes: 50_000 });
    await sleep(30);
    control.abort();
    await Promise.all(rejections);
    assert.equal((await next).stoppedBy, "nodes");
  }
});

test("stop gives the best so far, even before the search has begun", async () => {
  const searches = [engine.analyse(quiet), engine.play(quiet, { time: 1000 })];
  const solving = engine.solve(quiet, { time: 1000 });
  engine.stop();
  for (const { move, stoppedBy } of await Promise.all(searches)) {
    assert.deepEqual([quiet.isLegal(move), stoppedBy], [true, "stop"]);
  }
  const { verdict, move, stoppedBy } = await solving;
  assert.deepEqual([verdict, move, stoppedBy], ["unknown", null, "stop"]);
});

test("solve proves a win, a loss and a draw", async () => {
  const limit = { nodes: 1e6, shortest: true };
  for (const [moves, verdict, plies] of [
    [OPEN_THREE, "win", 3],
    [`${OPEN_THREE} k8`, "loss", 2],
  ]) {
    const board = await Board.create(moves);
    const solution = await engine.solve(board, limit);
    assert.deepEqual(
      [solution.verdict, solution.plies, solution.isShortest],
      [verdict, plies, true],
    );
    for (const move of solution.pv) board.push(move);
    assert.equal(board.outcome().winner, "black");
  }
  const noughts = await Board.create("a1", { size: 3, connect: 3 });
  const draw = await engine.solve(noughts, limit);
  assert.deepEqual([draw.verdict, draw.pv], ["draw", ["b2"]]);
  const fours = await engine.solve(quiet, { nodes: 1e6, method: "fours" });
  assert.deepEqual([fours.verdict, fours.stoppedBy], ["unknown", "exhausted"]);
});

test("explain says what a move does", async () => {
  assert.match(
    await engine.explain(await Board.create(OPEN_THREE), "k8"),
    /open four and wins in 2/,
  );
});

test("puzzles are won as they say, and a seed repeats them", async () => {
  const options = { moves: 3, seed: 5, size: 15 };
  const puzzles = await engine.puzzles(3, options);
  assert.equal(new Set(puzzles.map(({ board }) => board.key({ symmetric: true }))).size, 3);
  assert.deepEqual((await engine.puzzles(1, options))[0].board.moves, puzzles[0].board.moves);
  for (const { board, solution } of puzzles) {
    const winner = board.turn;
    for (const move of solution.pv) board.push(move);
    assert.deepEqual([solution.pv.length, board.outcome().winner], [5, winner]);
  }
  await assert.rejects(engine.puzzles(1, { size: 3, connect: 3, moves: 7 }), /try a larger board/);
});

test("a small board runs out of puzzles, and repeats none before it does", async () => {
  const options = { size: 3, connect: 3, moves: 1, seed: 1 };
  const { message } = await engine.puzzles(999, options).catch((error) => error);
  const count = Number(/3x3 gave (\d+) wins in 1/.exec(message)[1]);
  const puzzles = await engine.puzzles(count, options);
  assert.ok(count > 1);
  assert.equal(new Set(puzzles.map(({ board }) => board.key({ symmetric: true }))).size, count);
});

test("a misspelt property throws, and Vue finds nothing to wrap", () => {
  assert.throws(() => Object.assign(engine, { levl: 3 }), /levl/);
  assert.deepEqual([engine, quiet].map(Object.isExtensible), [false, false]);
});

test("with the book, Black wins from the first move", async () => {
  const black = await Engine.create({ book: true, seed: 1 });
  const board = await Board.create("", { size: 15 });
  const { score, stoppedBy } = await black.play(board, { time: 1 });
  assert.equal(stoppedBy, "proof");
  await playOut(board, black, { play: () => engine.play(board, { nodes: 2000 }) }, { time: 1 });
  assert.equal(board.outcome().winner, "black");
  assert.ok(board.moves.length <= score.matePlies);
  await black.close();
});

test("bad input names its cause, and the engine goes on", async () => {
  const over = await Board.create(`${OPEN_THREE} k8 a7 l8`);
  for (const [call, why] of [
    [() => engine.play(quiet), /the limit is empty/],
    [() => engine.play(quiet, 0.1), /options must be an object, not 0.1/],
    [() => engine.play(quiet, { time: 0 }), /time must be above zero/],
    [() => engine.play(quiet, { time: Number.NaN }), /time must be a finite number/],
    [() => engine.play(quiet, { depth: 1.5 }), /depth must be a whole number/],
    [() => engine.play(quiet, { seconds: 1 }), /unknown option "seconds"/],
    [() => engine.play(quiet, { time: 1, increment: 1 }), /needs a clock/],
    [() => engine.play(quiet, { time: 1, rootMoves: [] }), /rootMoves is empty/],
    [() => engine.play(quiet, { time: 1, rootMoves: "j10" }), /j10 is occupied/],
    [() => engine.play(Board.create(), { time: 1 }), /await Board.create.*a promise/],
    [() => engine.play(over, { time: 1 }), /the game is over/],
    [() => engine.analyse(quiet, { signal: new AbortController() }), /must be an AbortSignal/],
    [() => engine.analyse(quiet, { multipv: 0 })[Symbol.asyncIterator]().next(), /multipv must/],
    [() => engine.solve(quiet, { time: 1, method: "vcf" }), /"any" or "fours", not "vcf"/],
    [() => engine.explain(quiet, "j10"), /occupied/],
    [() => engine.puzzles(1, { rule: "go" }), /unknown rule/],
    [() => Engine.create({ level: 11 }), /level must be a whole number from 1 to 10/],
    [async () => new Engine(), /Engine.create/],
  ]) {
    await assert.rejects(call, why);
  }
  assert.ok(quiet.isLegal((await engine.play(quiet, { depth: 1 })).move));
});

test("close rejects what is running, and what comes later", async () => {
  const closing = await Engine.create();
  const running = assert.rejects(closing.analyse(quiet), /the engine is closed/);
  await Promise.all([closing.close(), closing.close(), running]);
  await assert.rejects(closing.play(quiet, { depth: 1 }), /the engine is closed/);
});

test("an engine that is left open lets Node exit", () => {
  const program = `import { Board, Engine } from "${import.meta.resolve("pyengine-connect5")}";
    const engine = await Engine.create();
    console.log((await engine.play(await Board.create(), { depth: 3 })).stoppedBy.length > 0);`;
  const options = { input: program, encoding: "utf8", timeout: 60_000 };
  assert.equal(execFileSync(process.execPath, ["--input-type=module"], options), "true\n");
});
