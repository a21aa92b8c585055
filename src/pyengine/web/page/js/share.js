// The ways out of the page, a download and a link; and the way back in by a link.

import * as api from "./base/api.js";
import { onPress } from "./base/dom.js";
import { dismiss, mention, notify, report } from "./base/notice.js";
import { onShow } from "./game/draft.js";
import { fromLink, isLink, linkTo } from "./game/link.js";
import { positionAt, wholeGame } from "./game/session.js";
import { attempt, judge, settled } from "./game/store.js";
import { pairingOf, propertyOf, stemOf, titleOf } from "./game/words.js";

const DOWNLOAD_MS = 60000;
const NAME_CHARACTERS = 80;

function fileNameOf(session) {
  const { game, root, file } = session;
  const title = propertyOf(root, "GN") || pairingOf(game) || stemOf(file) || titleOf(session);
  const words = `${title} ${game.date}`.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["game"];
  return `${[...words.join("-")].slice(0, NAME_CHARACTERS).join("")}.sgf`;
}

async function download() {
  const session = onShow(await settled());
  const blob = await api.exportGame(wholeGame(session));
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(blob), download: fileNameOf(session) }).click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
  dismiss();
}

async function copyLink() {
  const session = onShow(await settled());
  await judge(positionAt(session, session.node));
  const { fragment, omitted } = await linkTo(session);
  const link = `${location.origin}${location.pathname}#${fragment}`;
  const loss = omitted && ` To fit, it leaves out ${omitted}. Download keeps all.`;
  try {
    await navigator.clipboard.writeText(link);
    (omitted ? notify : mention)(`The link is copied.${loss}`);
  } catch {
    // Browsers keep the clipboard from a page that another machine serves over plain HTTP.
    prompt(`Copy this link.${loss}`, link);
  }
}

/** Open the game in the address, if any, and take it out, so that a reload keeps what follows. */
export async function followLink() {
  const query = new URLSearchParams(location.hash.slice(1));
  if (!isLink(query)) return;
  history.replaceState(null, "", location.pathname);
  try {
    await attempt(() => fromLink(query));
  } catch (error) {
    report(new Error(`Cannot open this link: ${error.message}`));
  }
}

export function listenForSharing() {
  onPress("download", () => download().catch(report));
  onPress("copy-link", () => copyLink().catch(report));
  addEventListener("hashchange", followLink);
}
