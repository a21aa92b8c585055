// The session: everything that a reload must keep. It is plain data, replaced and never changed.
//
// `game` is the record, in the server's format. Play shows its first `ply` moves, and the rest wait
// for Redo. Analysis walks its own `study` line, so trying moves never touches the game.

export const VERSION = 1;
export const SIDES = ["black", "white"];
export const HUMANS = { black: null, white: null };

export const other = (side) => (side === "black" ? "white" : "black");

export const blankGame = (fields = {}) => ({
  width: 18,
  height: 18,
  connect: 5,
  rule: "freestyle",
  setup: { black: [], white: [], turn: "black" },
  moves: [],
  ending: null,
  black_name: "",
  white_name: "",
  event: "",
  date: "",
  comments: {},
  ...fields,
});

export const freshSession = () => ({
  version: VERSION,
  mode: "play",
  game: blankGame(),
  ply: 0,
  players: { black: null, white: { name: "engine", level: 4, time: 1 } },
  study: null,
  draft: null,
  analysing: true,
  lines: 3,
  view: { numbers: false, flip: false, region: false, tapTwice: false },
});

/** The session with another game in it, shown at its last move. */
export const withGame = (session, game, mode, players = HUMANS) => ({
  ...session,
  mode,
  game,
  ply: game.moves.length,
  players,
  study: null,
  draft: null,
});

export const variantOf = ({ width, height, connect, rule }) => ({ width, height, connect, rule });

/** The moves that the mode steps through, and how many of them are on the board. */
export const lineOf = ({ mode, study, game, ply }) =>
  (mode !== "play" && study) || { moves: game.moves, ply };

/** How many of the line's first moves are the game's. */
export function sharedLength(session) {
  const { moves } = lineOf(session);
  const parting = moves.findIndex((move, index) => move !== session.game.moves[index]);
  return parting < 0 ? moves.length : parting;
}

export const inVariation = (session) => sharedLength(session) < lineOf(session).moves.length;

/** The position after `ply` moves of the line, as the server takes it. */
export function positionAt(session, ply = lineOf(session).ply) {
  const { game } = session;
  const ended = session.mode === "play" && ply === game.moves.length;
  const moves = lineOf(session).moves.slice(0, ply);
  return { ...variantOf(game), setup: game.setup, moves, ending: ended ? game.ending : null };
}

export const moverAt = ({ setup }, ply) => (ply % 2 ? other(setup.turn) : setup.turn);

/** The game with other moves after its first `kept`, and nothing that was said of the old ones. */
export function continued(game, kept, moves) {
  const comments = Object.entries(game.comments).filter(([ply]) => Number(ply) <= kept);
  return { ...game, moves, ending: null, comments: Object.fromEntries(comments) };
}

/** The record up to `length` moves of the line. */
export function recordOf(session, length) {
  const { game } = session;
  const kept = Math.min(length, sharedLength(session));
  if (kept === length && length === game.moves.length) return game;
  return continued(game, kept, lineOf(session).moves.slice(0, length));
}
