// Links to a position. All of it is in the fragment, so a link opens on any server.

import * as api from "./api.js";
import { notify, report } from "./notice.js";
import { blankGame, lineOf, SIDES, withGame } from "./session.js";
import { replace, state } from "./store.js";

const VERSION = "1";

function linkTo(session) {
  const { width, height, connect, rule, setup } = session.game;
  const { moves, ply } = lineOf(session);
  const query = new URLSearchParams({ v: VERSION, size: `${width}x${height}`, connect, rule });
  for (const side of SIDES) if (setup[side].length) query.set(side, setup[side].join(""));
  if (setup.turn !== "black") query.set("turn", setup.turn);
  query.set("moves", moves.slice(0, session.mode === "play" ? ply : undefined).join(""));
  if (session.mode !== "play" && ply < moves.length) query.set("at", ply);
  return `${location.origin}${location.pathname}#${query}`;
}

function parse(query) {
  if ((query.get("v") ?? VERSION) !== VERSION) throw new Error("it needs a newer pyengine");
  // Whatever is not a move stays in the list, for the server to refuse by name.
  const points = (name) => (query.get(name) ?? "").toLowerCase().match(/[^\d\s,]+\d*|\d+/g) ?? [];
  const number = (name, text) => {
    if (!/^\d+$/.test(text)) throw new Error(`its ${name} is not a number`);
    return Number(text);
  };
  const [width, height = width] = (query.get("size") ?? "18").split("x");
  const game = blankGame({
    width: number("size", width),
    height: number("size", height),
    connect: number("connect", query.get("connect") ?? "5"),
    rule: query.get("rule") ?? "freestyle",
    setup: { black: points("black"), white: points("white"), turn: query.get("turn") ?? "black" },
    moves: points("moves"),
  });
  const ply = Math.min(game.moves.length, number("at", query.get("at") ?? game.moves.length));
  return { game, ply };
}

/** Open the position in the address, if any, and take it out, so that a reload keeps what follows. */
export async function followLink() {
  const query = new URLSearchParams(location.hash.slice(1));
  if (!query.has("v") && !query.has("moves")) return;
  history.replaceState(null, "", location.pathname);
  try {
    const { game, ply } = parse(query);
    await api.position(game);
    const study = { moves: game.moves, ply };
    await replace((session) => ({ ...withGame(session, game, "analyse"), study }), "Opened.");
  } catch (error) {
    report(new Error(`Cannot open this link: ${error.message}`));
  }
}

export async function copyLink() {
  const link = linkTo(state.session);
  try {
    await navigator.clipboard.writeText(link);
    notify("The link is copied.");
  } catch {
    // Browsers keep the clipboard from a page that another machine serves over plain HTTP.
    prompt("Copy this link:", link);
  }
}
