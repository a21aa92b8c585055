// The built package, in Chromium, as just enough of a Gomocup brain to play a timed match:
//   pyengine match "node js/bench/brain.js" OPPONENT --time 0.1
import { createInterface } from "node:readline";
import { Board, Engine } from "pyengine-connect5";
import { host, launch, openPage } from "../test/support.js";

const RULES = { 0: "freestyle", 1: "standard", 4: "renju", 8: "caro6", 9: "caro" };
/** Seconds kept back from each move, for the way to the browser and back. */
const OVERHEAD = 0.005;

const browser = await launch();
const page = await openPage(browser, (await host()).url);
await page.evaluate(async () => {
  globalThis.engine = await Engine.create();
  await globalThis.engine.analyse(await Board.create("j10"), { time: 0.2 }); // loads the network
});

const info = { rule: 0, timeout_turn: 100 };
let size;
let stones = []; // [x, y], in the order of play
let readingBoard = false;

async function move() {
  const game = { size, rule: RULES[info.rule], time: info.timeout_turn / 1000 - OVERHEAD };
  const index = await page.evaluate(
    async ({ stones, time, ...game }) => {
      const board = await Board.create("", game);
      for (const [x, y] of stones) board.push(board.points[y * board.width + x]);
      return board.index((await globalThis.engine.play(board, { time })).move);
    },
    { stones, ...game },
  );
  stones.push([index % size, Math.floor(index / size)]);
  console.log(stones.at(-1).join(","));
}

const point = (text) => text.split(",", 2).map(Number);

for await (const line of createInterface(process.stdin)) {
  const [command, argument, value] = line.trim().split(" ");
  if (command === "END") break;
  if (command === "DONE") readingBoard = false;
  if (readingBoard) {
    stones.push(point(command));
  } else if (command === "START" || command === "RESTART") {
    [size, stones] = [Number(argument ?? size), []];
    await page.evaluate(() => globalThis.engine.newGame());
    console.log("OK");
  } else if (command === "INFO") {
    info[argument] = Number(value);
  } else if (command === "BOARD") {
    [readingBoard, stones] = [true, []];
  } else if (["BEGIN", "TURN", "DONE"].includes(command)) {
    if (command === "TURN") stones.push(point(argument));
    await move();
  } else {
    console.log(command === "ABOUT" ? 'name="pyengine in Chromium"' : "UNKNOWN");
  }
}
await browser.close();
