// A browser keeps games apart for each port, and `pyengine serve` cannot always have the same one.
// So the server has a copy of each kept game, and every port's list is brought into step with it.
//
// A game's stamp here and its stamp there are compared with the last that both had. The side that
// has changed is copied to the other; if both have, both versions are kept.

import * as api from "../base/api.js";
import { inBrowser } from "../base/storage.js";
import { discard, keptGames, loadHead, read, unique, write } from "./kept.js";

const DELETED = "deleted";
const FORBIDDEN = 403;

const agreedName = (id) => `agreed.${id}`;
let waiting = null;
let backups = null;
/** A ticket from the address, until it has been shown to the server: see web/server.py. */
let ticket = "";
/** Does the server keep copies, but not know this page? */
export let isLockedOut = false;

/** Take a ticket out of the address, and say whether there was one. */
export function takeTicket() {
  const found = location.hash.match(/^#ticket=(\w+)$/);
  if (!found) return false;
  ticket = found[1];
  history.replaceState(null, "", location.pathname);
  return true;
}

/** The stamps of the server's copies. */
async function connect() {
  if (!inBrowser.load("key")) inBrowser.save("key", crypto.randomUUID());
  backups = api.backups({ Key: inBrowser.load("key") ?? "", Ticket: ticket });
  try {
    const stamps = await backups.list();
    [ticket, isLockedOut] = ["", false];
    return stamps;
  } catch (error) {
    isLockedOut = error.status === FORBIDDEN;
    throw error;
  }
}

async function send(id, stamp) {
  const game = stamp === DELETED ? {} : await read(id);
  if (stamp !== DELETED && loadHead(id)?.stamp !== stamp) return;
  await backups.save(id, stamp, game);
  inBrowser.save(agreedName(id), stamp);
}

/** `here` is the stamp that is being replaced. A game that has changed meanwhile is left alone. */
async function fetchInto(id, here, there) {
  const game = there !== DELETED && (await backups.load(id, there));
  if ((loadHead(id)?.stamp ?? here) !== here) return;
  await (game ? write(game.head, game.tree, loadHead(id)) : discard(id));
  inBrowser.save(agreedName(id), there);
}

async function reconcile(id, there) {
  const agreed = inBrowser.load(agreedName(id));
  const here = loadHead(id)?.stamp ?? (agreed && DELETED);
  if (here === there) return agreed === here || inBrowser.save(agreedName(id), here);
  if (there === undefined || there === agreed) return send(id, here);
  if (here === agreed || here === DELETED) return fetchInto(id, here, there);
  if (there !== DELETED) {
    const { head, tree } = await backups.load(id, there);
    const other = { ...head, id: unique() };
    await write(other, tree);
    await send(other.id, there);
  }
  return send(id, here);
}

async function reconcileAll() {
  waiting = null;
  const stamps = await connect();
  for (const id of new Set([...keptGames().map((head) => head.id), ...Object.keys(stamps)])) {
    // A game that fails is still kept where it was, and is tried again next time.
    await reconcile(id, stamps[id]).catch(console.warn);
  }
}

/** Resolves once all that is kept now has been through. The tabs of one port take turns. */
export async function synchronise({ backups: offered }) {
  if (!offered || !navigator.locks) return;
  waiting ??= navigator.locks.request("pyengine.backup", reconcileAll).catch(console.warn);
  await waiting;
}
