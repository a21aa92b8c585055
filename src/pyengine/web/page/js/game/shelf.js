// The games that the browser keeps. Each is a small head, which is all that the list needs, and a
// tree in the database. A tab also remembers which game it shows.

import { inBrowser, inDatabase, inTab } from "../base/storage.js";
import { blankGame, newSession } from "./session.js";
import {
  annotate,
  branch,
  endOf,
  makeNode,
  nodeAt,
  pack,
  pathTo,
  placeOf,
  unpack,
} from "./tree.js";

/** Version 1 was one game in the tab's own storage, with no tree. */
const VERSION = 2;
const KEPT = ["game", "players", "played", "opening", "fixed", "warnings"];

const nameOf = (id) => `game.${id}`;
const unique = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

function headOf(session) {
  const end = endOf(session.root);
  return {
    version: VERSION,
    ...Object.fromEntries(KEPT.map((name) => [name, session[name]])),
    ...session.shelved,
    mode: session.mode === "play" ? "play" : "analyse",
    node: placeOf(session.node),
    tip: placeOf(session.tip),
    length: end.ply,
    result: end.note.ending ?? end.outcome ?? null,
  };
}

const isBlank = ({ root, game: { setup } }) =>
  !(root.children.length || root.note.comment || setup.black.length || setup.white.length);

/** Store the session. Rejects if the browser has no room for it. */
export async function keep(session) {
  const { shelved, revision } = session;
  const stored = shelved.id && inBrowser.load(nameOf(shelved.id));
  const overtaken = stored && stored.stamp !== shelved.stamp;
  const changed = stored ? shelved.revision !== revision : !isBlank(session);
  let written = null;
  if (changed) {
    // If another tab has changed this game too, both versions are kept.
    const id = shelved.id && !overtaken ? shelved.id : unique();
    const source = revision ? null : shelved.source;
    Object.assign(shelved, { id, stamp: unique(), revision, source, saved: Date.now() });
    written = inDatabase.save(id, pack(session.root)).catch((error) => {
      shelved.revision = null;
      throw error;
    });
  }
  const head = headOf(session);
  const listed = !(changed || (stored && !overtaken)) || inBrowser.save(nameOf(head.id), head);
  inTab.save("session", { ...head, draft: session.draft });
  await written;
  if (!listed) throw new Error("the browser's storage is full");
}

/** The heads of all kept games, the newest first. */
export const keptGames = () =>
  inBrowser
    .names(nameOf(""))
    .flatMap((name) => inBrowser.load(name) ?? [])
    .sort((one, two) => two.saved - one.saved);

export async function discard(id) {
  inBrowser.remove(nameOf(id));
  await inDatabase.remove(id);
}

function sessionFrom(head, root) {
  const { id, stamp, saved, source, mode } = head;
  const tip = nodeAt(root, head.tip);
  endOf(root).outcome = endOf(root).note.ending ? null : head.result;
  return newSession(head.game, root, {
    ...Object.fromEntries(KEPT.map((name) => [name, head[name]])),
    shelved: { id, stamp, saved, source, revision: 0 },
    mode,
    tip,
    node: mode === "play" ? tip : nodeAt(root, head.node),
  });
}

function checkVersion({ version }) {
  if (version !== VERSION) throw new Error("it needs a newer pyengine");
}

/** The session of a kept game, or null if there is none with that id. */
export async function takeDown(id) {
  const head = inBrowser.load(nameOf(id));
  if (!head) return null;
  checkVersion(head);
  const tree = await inDatabase.load(id);
  if (!tree) throw new Error("the browser has lost its moves");
  return sessionFrom(head, unpack(tree));
}

/** Opening the same file or link again leads to the kept game, unless that has been changed. */
export function withSource(session, content) {
  const text = JSON.stringify(content);
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 16777619);
  const source = `${text.length}:${hash}`;
  const { id, stamp } = keptGames().find((head) => head.source === source) ?? {};
  return { ...session, shelved: { id, stamp, source } };
}

function fromVersion1({ game: { moves, comments, ending, ...game }, ...old }) {
  const root = makeNode();
  const grown = (line) => pathTo(line.reduce((node, move) => branch(node, move), root));
  const main = grown(moves);
  for (const [ply, comment] of Object.entries(comments)) annotate(main[ply], { comment });
  annotate(main.at(-1), { ending });
  const tried = old.study && grown(old.study.moves)[old.study.ply];
  if (moves.length) annotate(main.at(-1), { closed: main.at(-1).children.length > 0 });
  return newSession(blankGame(game), root, {
    mode: old.mode,
    players: old.players,
    played: true,
    tip: main[old.ply],
    node: (old.mode !== "play" && tried) || main[old.ply],
    draft: old.draft && { ...old.draft, variant: blankGame(game) },
  });
}

/** The session that this tab had before a reload, or null. */
export async function tabsSession() {
  const head = inTab.load("session");
  if (!head) return null;
  if (head.version === 1) return fromVersion1(head);
  checkVersion(head);
  const session = (await takeDown(head.id)) ?? sessionFrom(head, makeNode());
  const own = session.shelved.stamp === head.stamp ? sessionFrom(head, session.root) : session;
  return head.draft ? { ...own, mode: "setup", draft: head.draft } : own;
}
