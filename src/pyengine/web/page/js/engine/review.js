// Has the server review a line, and hangs what it says on the line's nodes.
//
// Each node's `review` gets its `outlook`, the search's `depth` and, but for the root, the verdict
// on its move. The last one also gets the `summary`.

import * as api from "../base/api.js";
import { changes } from "../base/dom.js";
import { announce } from "../base/notice.js";
import { setMode } from "../game/actions.js";
import { revised } from "../game/session.js";
import { change, state, update } from "../game/store.js";
import { endOf, foulAfter, isWithin, lineThrough, variationOf } from "../game/tree.js";

const VERDICT = ["judgement", "in_opening", "advice", "outlook", "better", "better_outlook"];

const gameChanged = changes();
let running = null;

/** The line, with the foul that ends it if there is one. */
export function withFoul(line) {
  const foul = foulAfter(line.at(-1));
  return foul ? [...line, foul] : line;
}

function requestFor(game, nodes) {
  const moves = nodes.slice(1).map(({ move }) => move);
  // A line through a variation is the main line here, whatever closed or ended above it.
  const end = nodes.findLast(({ note }) => !note.forbidden);
  const notes = Object.fromEntries(
    nodes.map(({ ply, note: { comment, forbidden } }) => [ply, { comment, forbidden }]),
  );
  notes[end.ply].ending = end.note.ending;
  return { game: { ...game, tree: { moves, parents: [...moves.keys()], notes } } };
}

/** The moves before a variation keep what the review of their own line said. */
function attach(nodes, { start, moves, depth, accuracy, turning_point, summary }) {
  const fork = variationOf(nodes.at(-1))?.ply ?? 0;
  const verdicts = moves.map((move) => Object.fromEntries(VERDICT.map((key) => [key, move[key]])));
  for (const [ply, verdict] of [{ outlook: start }, ...verdicts].entries()) {
    if (ply >= fork || !nodes[ply].review) nodes[ply].review = { ...verdict, depth };
  }
  nodes.at(-1).review.summary = { accuracy, turning_point, summary };
}

/** The last node of the line on show, or else of the main line, with a review's summary. */
export const summarised = ({ node, root }) =>
  [root, node].flatMap((each) => withFoul(lineThrough(each))).findLast((n) => n.review?.summary);

/** Show a reviewed move. A foul has no position of its own, so it shows the one before. */
export const showable = (node) => (node.note.forbidden ? node.parent : node);

async function follow(session, signal) {
  const nodes = withFoul(lineThrough(session.node));
  const onWaiting = (waiting) => update({ reviewing: { progress: 0, waiting } });
  const edit = (make) =>
    change((now) => (now.root === session.root ? make(now) : null), { quietly: true });
  const request = requestFor(session.game, nodes);
  // An earlier review stays until this one is as deep, or done.
  const earlier = nodes.at(-1).review;
  const least = (earlier?.summary && earlier.depth) || 0;
  for await (const { progress, review } of api.review(request, { signal, onWaiting })) {
    if (review && (review.depth >= least || progress === 1)) {
      await edit((now) => {
        attach(nodes, review);
        return revised(now);
      });
    }
    signal.throwIfAborted();
    update({ reviewing: { progress } });
  }
  const { turning_point, summary } = nodes.at(-1).review.summary;
  announce(summary.join(" "));
  // Lead to the turning point, unless that leaves the line, or the user has gone elsewhere or
  // deleted it meanwhile.
  const point = turning_point && showable(nodes[turning_point]);
  const idle = (now) => now.mode === "analyse" && now.node === session.node;
  const kept = (now) => isWithin(endOf(now.node), point) && endOf(point) === endOf(now.node);
  await edit((now) => (point && idle(now) && kept(now) ? { ...now, node: point } : null));
}

export function stopReview() {
  running?.abort();
  update({ reviewing: null });
}

/** Review the line on show; from play, the game. */
export async function startReview() {
  running?.abort();
  running = new AbortController();
  const { signal } = running;
  update({ reviewing: { progress: 0 }, proof: null });
  try {
    await setMode("analyse");
    await follow(state.session, signal);
    if (!signal.aborted) update({ reviewing: null });
  } catch (error) {
    if (!signal.aborted) update({ reviewing: error });
  }
}

/** A review ends with its game. */
export function followGame({ session }) {
  if (!gameChanged(session.root)) return;
  running?.abort();
  state.reviewing = null;
}
