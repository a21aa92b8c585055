// The games that the browser keeps. Each is a small head, which is all that the list needs, and a
// tree in the database. Every change to a tree gives its game a new `stamp`.
//
// A tab also has a copy of its own game, so that a reload shows what it showed, whatever other tabs
// have done to the kept one.

import { inBrowser, inDatabase, inTab } from "../base/storage.js";
import { CONTENTS, lastOf, newSession } from "./session.js";
import { makeNode, nodeAt, pack, placeOf, unpack } from "./tree.js";
import { rootOf, upgradedHead, VERSION } from "./upgrade.js";
import { titleOf } from "./words.js";

const FIELDS = "game file players played entered opening settled fixed reopens warnings".split(" ");

const nameOf = (id) => `game.${id}`;
const fieldsOf = (from) =>
  Object.fromEntries(FIELDS.filter((name) => name in from).map((name) => [name, from[name]]));

export const unique = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
export const loadHead = (id) => inBrowser.load(nameOf(id));

let tabsStamp = null;
let askedToPersist = false;

function headOf(session) {
  const { id, stamp, saved, source, total } = session.kept;
  const last = lastOf(session);
  return {
    version: VERSION,
    ...fieldsOf(session),
    ...{ id, stamp, saved, source, total },
    mode: session.mode === "play" ? "play" : "analyse",
    node: placeOf(session.node),
    tip: placeOf(session.tip),
    title: titleOf(session),
    length: last.ply,
    result: last.note.ending ?? last.outcome ?? null,
  };
}

const isBlank = ({ root: { children, note }, game: { setup } }) =>
  !(children.length || Object.keys(note).length || CONTENTS.some((kind) => setup[kind].length));

function saveHead(head) {
  if (!inBrowser.save(nameOf(head.id), head)) throw new Error("its storage is full or turned off");
}

/** Put a game on the list, and take it off again if there is no room for its tree. */
export async function write(head, tree, previous = null) {
  if (!askedToPersist) navigator.storage?.persist?.();
  askedToPersist = true;
  // The head goes first, since a tab that is closing does not wait for the tree.
  saveHead(head);
  try {
    await inDatabase.save(head.id, tree);
  } catch (error) {
    if (loadHead(head.id)?.stamp === head.stamp) {
      if (previous?.id === head.id) saveHead(previous);
      else inBrowser.remove(nameOf(head.id));
    }
    const isFull = error?.name === "QuotaExceededError";
    throw new Error((!isFull && error?.message) || "its storage is full");
  }
}

function keepInTab(session, tree = null) {
  const { stamp, failed } = session.kept;
  if (tree || stamp !== tabsStamp) {
    inTab.remove("tree"); // better none than an old one, if the new one is too large
    if (stamp) inTab.save("tree", tree ?? pack(session.root));
    tabsStamp = stamp;
  }
  inTab.save("session", { ...headOf(session), draft: session.draft, failed });
}

/** Store the session, and say whether its tree was written. Rejects if there is no room. */
export async function keep(session) {
  const { kept, revision } = session;
  const before = kept.id && loadHead(kept.id);
  const overtaken = before && before.stamp !== kept.stamp;
  if (before ? kept.revision === revision && !kept.failed : isBlank(session)) {
    keepInTab(session);
    if (before && !overtaken) saveHead(headOf(session));
    return false;
  }
  const tree = pack(session.root);
  const isCopy = before && !overtaken && kept.revision === undefined && !revision;
  // If another tab has changed this game too, both versions are kept.
  if (!kept.id || overtaken) kept.id = unique();
  Object.assign(kept, {
    stamp: isCopy ? kept.stamp : unique(),
    saved: (isCopy && kept.saved) || Date.now(),
    source: revision ? null : kept.source,
    total: tree.moves.length,
    revision,
    failed: false,
  });
  keepInTab(session, tree);
  const head = headOf(session);
  try {
    await write(head, tree, kept.written);
    kept.written = head;
    return true;
  } catch (error) {
    if (kept.stamp === head.stamp) {
      Object.assign(kept, { failed: true, stamp: kept.written?.stamp ?? head.stamp });
      if (tabsStamp === head.stamp) keepInTab(session, tree);
    }
    throw error;
  }
}

/** The heads of all kept games as they are stored, the newest first. */
export const keptGames = () =>
  inBrowser
    .names(nameOf(""))
    .flatMap((name) => inBrowser.load(name) ?? [])
    .sort((one, two) => two.saved - one.saved);

/** A kept game as it is stored: `{head, tree}`. */
export async function read(id) {
  const head = loadHead(id);
  if (!head) throw new Error("it was deleted");
  const tree = await inDatabase.load(id);
  if (!tree) throw new Error("the browser has lost its moves");
  return { head, tree };
}

export async function discard(id) {
  inBrowser.remove(nameOf(id));
  await inDatabase.remove(id);
}

function sessionFrom(stored, root) {
  const head = upgradedHead(stored);
  const { id, stamp, saved, source, total, failed, mode } = head;
  const tip = nodeAt(root, head.tip);
  // With no revision, the tree is written again, in today's form.
  const revision = stored.version === VERSION ? 0 : undefined;
  const session = newSession(head.game, root, {
    ...fieldsOf(head),
    kept: { id, stamp, saved, source, total, failed, revision, written: id && loadHead(id) },
    mode,
    tip,
    node: mode === "play" ? tip : nodeAt(root, head.node),
  });
  const last = lastOf(session);
  if (last.ply === head.length && !last.note.ending) last.outcome = head.result;
  return session;
}

export async function openKept(id) {
  const game = await read(id);
  return sessionFrom(game.head, rootOf(game));
}

/** Opening the same file or link again leads to the kept game, unless that has been changed. */
export function withSource(session, content) {
  const text = JSON.stringify(content);
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 16777619);
  const source = `${text.length}:${hash}`;
  const written = keptGames().find((head) => head.source === source);
  return { ...session, kept: { id: written?.id, stamp: written?.stamp, source, written } };
}

/**
 * What this tab had before a reload: `{session, isOvertaken, isOwn}`, or null. If another tab has
 * changed the game since, and it was too large to copy, the session is that tab's and not its own.
 */
export async function tabsSession() {
  const head = inTab.load("session");
  if (!head) return null;
  const shared = head.id && loadHead(head.id);
  const isOvertaken = Boolean(shared) && shared.stamp !== head.stamp;
  const tree = head.version === VERSION && inTab.load("tree");
  if (!tree && isOvertaken) return { session: await openKept(head.id), isOvertaken, isOwn: false };
  const root = tree ? unpack(tree) : shared ? rootOf(await read(head.id)) : makeNode();
  const draft = head.draft && { mode: "setup", draft: upgradedHead(head).draft };
  return { session: { ...sessionFrom(head, root), ...draft }, isOvertaken, isOwn: true };
}
