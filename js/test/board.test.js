import assert from "node:assert/strict";
import { test } from "node:test";
import { Board } from "pyengine-connect5";
import { python } from "./support.js";

const RULES = ["freestyle", "standard", "renju", "caro", "caro6"];
const DOUBLE_THREE = "g8 a1 i8 a3 h7 a5 h9 a7";

test("a game is played, won and taken back", async () => {
  const board = await Board.create("h8 a1 i8 a2 j8 a3 k8 a4", { size: 15 });
  assert.equal(board.outcome(), null);
  board.push("L8");
  const winningLine = ["h8", "i8", "j8", "k8", "l8"];
  assert.deepEqual(board.outcome(), { winner: "black", termination: "line", winningLine });
  assert.deepEqual([board.legalMoves, board.stones("black")], [[], winningLine]);
  assert.throws(() => board.push("b2"), /the game is over/);
  assert.equal(board.pop(), "l8");
  assert.deepEqual([board.turn, board.isGameOver(), board.at("l8")], ["black", false, null]);
});

test("a full board is a draw", async () => {
  const board = await Board.create("b2 a1 c1 a3 a2 c2 b1 b3 c3", { size: 3, connect: 3 });
  assert.deepEqual(board.outcome(), { winner: null, termination: "full board", winningLine: [] });
});

test("moves read as people type them", async () => {
  for (const moves of [
    " H8,i9\r\nj10 ",
    "h8i9j10",
    "h8 - i9_j10",
    "\ufeffh8 i9 j10",
    ["h8", "I9 ", "j10"],
  ]) {
    assert.deepEqual((await Board.create(moves)).moves, ["h8", "i9", "j10"]);
  }
  const wide = await Board.create("af3", { size: [32, 3] });
  assert.deepEqual([wide.index("af3"), wide.points[95], wide.points[26]], [95, "af3", "aa1"]);
});

test("boards are independent, and survive JSON", async () => {
  const board = await Board.setup({ black: "c3", blocked: "d4", moves: "e5", size: [9, 7] });
  const copy = board.copy();
  copy.push("a1");
  assert.deepEqual([board.at("a1"), copy.at("a1"), board.at("e5")], [null, "black", "white"]);
  const read = await Board.setup(JSON.parse(JSON.stringify(board)));
  assert.deepEqual([read.key(), read.moves, read.blocked], [board.key(), ["e5"], ["d4"]]);
  read.pop();
  assert.throws(() => read.pop(), /no move to take back/);
});

test("a refused move says why, and changes nothing", async () => {
  const board = await Board.create(DOUBLE_THREE, { rule: "renju" });
  const key = board.key();
  assert.deepEqual(board.forbiddenMoves, ["h8"]);
  const refusals = { h8: /double three/, g8: /occupied/, p1: /off the/, a16: /off the/ };
  for (const [move, why] of Object.entries(refusals)) {
    assert.equal(board.isLegal(move), false);
    assert.match(board.whyIllegal(move), why);
    assert.throws(() => board.push(move), why);
  }
  assert.deepEqual([board.key(), board.whyIllegal("b2")], [key, null]);
});

test("bad input names its cause", async () => {
  for (const [make, why] of [
    [() => Board.create("h8 h8"), /RangeError: move 2: h8 is occupied/],
    [() => Board.create("h8 9i"), /move 2: cannot read "9"/],
    [() => Board.create([[7, 7]]), /TypeError: move 1: cannot read an array/],
    [() => Board.create({ size: 15 }), /TypeError: expected move text/],
    [() => Board.create("", { size: 33 }), /size must be a whole number from 3 to 32, not 33/],
    [() => Board.create("", { size: "15" }), /TypeError: size must be a finite number, not "15"/],
    [() => Board.create("", { size: 4 }), /connect must be from 3 to 4, not 5/],
    [() => Board.create("", { rule: "go" }), /unknown rule "go": choose from freestyle, standard/],
    [() => Board.create("", { rule: "renju", connect: 4 }), /need connect=5/],
    [() => Board.create("", { sise: 15 }), /unknown option "sise"/],
    [() => Board.setup({ black: "a1", blocked: "a1" }), /a1 is set up twice/],
    [() => Board.setup({ white: "a1" }), /do not say whose move it is/],
    [() => Board.setup({ turn: "red" }), /turn must be "black" or "white"/],
    [() => Board.setup({ black: "a1b1c1d1e1", white: "a2b2c2d2e2" }), /both colours/],
    [async () => new Board(), /Board.create/],
  ]) {
    await assert.rejects(make, why);
  }
});

test("many errors leave the core sound", async () => {
  const board = await Board.create("h8");
  for (let i = 0; i < 5000; i++) await assert.rejects(Board.create("", { size: 4 }));
  assert.equal(board.at("h8"), "black");
});

test("random games under every rule look as they do from Python", async () => {
  const games = python(
    `import random
rng, games = random.Random(1), []
names = lambda moves: [str(move) for move in moves]
for rule in given * 4:
    board, steps = pe.Board.setup(size=(8, 7), rule=rule, blocked=["b2"]), []
    while not board.is_game_over():
        board.push(move := rng.choice(board.legal_moves))
        threats = [[t.kind, names(t.stones), names(t.defences)] for t in board.threats(board.turn.opponent)]
        keys = [str(board.key()), str(board.key(symmetric=True))]
        steps.append([str(move), names(board.legal_moves), names(board.forbidden_moves), threats, keys])
    games.append([rule, steps, names(board.outcome().winning_line)])
print(json.dumps(games))`,
    RULES,
  );
  assert.equal(games.length, 20);
  for (const [rule, steps, line] of games) {
    const board = await Board.setup({ size: [8, 7], rule, blocked: "b2" });
    for (const [move, ...expected] of steps) {
      const mover = board.turn;
      board.push(move);
      const threats = board.threats(mover).map((each) => [each.kind, each.stones, each.defences]);
      const keys = [board.key(), board.key({ symmetric: true })].map(String);
      assert.deepEqual([board.legalMoves, board.forbiddenMoves, threats, keys], expected);
    }
    assert.deepEqual(board.outcome().winningLine, line);
  }
});
