// A game against the engine. To try it, serve the package's folder and open example/.
import { Board, Engine } from "pyengine-connect5";

const SIZE = 15;
const SECONDS = 0.5;

const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));
const settings = /** @type {HTMLFormElement} */ (element("settings"));

/** @type {Board} */
let board;
/** @type {Engine} */
let engine;
let human = "black";
let thinking = new AbortController();

/** @param {string} text */
function say(text) {
  element("status").textContent = text;
}

/** @param {string[]} marked */
function draw(marked) {
  for (const point of board.points) {
    const button = element(point);
    const stone = board.at(point);
    if (stone) button.dataset.stone = stone;
    else delete button.dataset.stone;
    button.ariaLabel = `${point}, ${stone ?? "empty"}`;
    button.classList.toggle("marked", marked.includes(point));
  }
}

/** Ends any search about an earlier position, and gives the signal for the next one. */
function freshSignal() {
  thinking.abort();
  thinking = new AbortController();
  return thinking.signal;
}

/** Shows the position, and has the engine move if it is its turn. */
async function proceed() {
  const signal = freshSignal();
  const outcome = board.outcome();
  draw(outcome?.winningLine ?? board.moves.slice(-1));
  if (outcome) {
    say(!outcome.winner ? "A draw." : outcome.winner === human ? "You win!" : "The engine wins.");
  } else if (board.turn === human) {
    say("Your move.");
  } else {
    say("Thinking…");
    engine.level = Number(settings.level.value);
    board.push((await engine.play(board, { time: SECONDS, signal })).move);
    await proceed();
  }
}

async function newGame() {
  thinking.abort();
  board = await Board.create("", { size: SIZE, rule: settings.rule.value });
  human = settings.side.value;
  await proceed();
}

/** @param {string} point */
async function move(point) {
  if (board.turn !== human || board.isGameOver()) return;
  const refusal = board.whyIllegal(point);
  if (refusal) return say(`You cannot play there: ${refusal}.`);
  board.push(point);
  await proceed();
}

function hasMoved() {
  return board.moves.length > (human === "black" ? 0 : 1);
}

async function takeBack() {
  if (!hasMoved()) return;
  do board.pop();
  while (board.turn !== human);
  await proceed();
}

async function hint() {
  if (board.turn !== human || board.isGameOver()) return;
  const signal = freshSignal();
  const { move } = await engine.analyse(board, { time: SECONDS, signal });
  const reason = await engine.explain(board, move);
  signal.throwIfAborted();
  draw([move]);
  say(`The marked point ${reason}.`);
}

/**
 * An event handler that shows what goes wrong. An aborted search is no fault.
 * @param {() => Promise<void>} action
 */
function handler(action) {
  return (/** @type {Event | undefined} */ event = undefined) => {
    event?.preventDefault();
    action().catch((error) => error.name === "AbortError" || say(error.message));
  };
}

handler(async () => {
  [board, engine] = await Promise.all([Board.create("", { size: SIZE }), Engine.create()]);
  for (const point of board.points) {
    const button = element("board").appendChild(document.createElement("button"));
    button.id = point;
    button.onclick = handler(() => move(point));
  }
  settings.onsubmit = handler(newGame);
  settings.rule.onchange = settings.side.onchange = handler(async () => {
    if (!hasMoved()) await newGame(); // or else they wait for the next game
  });
  element("undo").onclick = handler(takeBack);
  element("hint").onclick = handler(hint);
  await newGame();
})();
