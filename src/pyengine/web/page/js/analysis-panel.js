// The card of analysis: the verdict, the win-probability bar, the best lines and the steps.

import { goTo, place, set } from "./actions.js";
import { start, stop } from "./analysis.js";
import { byId, enable, html, onPress, resize, setText } from "./dom.js";
import { renderGraph } from "./graph.js";
import { blacksChance, chanceAt, keysOf } from "./scores.js";
import { lineOf } from "./session.js";
import { state, update } from "./store.js";
import * as words from "./words.js";

function verdict({ session, position, report }) {
  if (position.outcome) return words.outcomeText(session.game, position.outcome);
  if (report) return words.verdictText(session.game, position.turn, report);
  return `${words.sideName(session.game, position.turn)} to move`;
}

function progress({ search, report, position }) {
  if (position.outcome) return "The game is over";
  if (search === "waiting") return "Waiting for the server…";
  if (!report) return search === "running" ? "Searching…" : "Stopped";
  const work = `${report.depth} · ${words.compact(report.nodes)} nodes`;
  return search === "running" ? `Depth ${work}` : `${words.capital(search)} at depth ${work}`;
}

function renderChance(game, chance) {
  const bar = byId("chance");
  const black = chance === undefined ? null : words.percent(chance);
  const text = (side, share) => words.sideName(game, side) + (black === null ? "" : ` ${share}%`);
  const texts = [text("black", black), text("white", 100 - black)];
  for (const [index, each] of texts.entries()) setText(bar.children[index], each);
  bar.setAttribute(
    "aria-label",
    `Win probability: ${black === null ? "unknown" : texts.join(", ")}`,
  );
  if (black !== null || state.search !== "running")
    bar.style.setProperty("--chance", chance ?? 0.5);
}

function lineRow(index) {
  const parts = [html("span", { class: "score" }), html("b"), html("span", { class: "rest" })];
  const button = html("button", { type: "button" }, ...parts);
  const preview = (shown) => () => update({ preview: shown });
  button.addEventListener("click", () => state.report && place(state.report.lines[index].move));
  for (const type of ["pointerenter", "focus"]) button.addEventListener(type, preview(index));
  for (const type of ["pointerleave", "blur"]) button.addEventListener(type, preview(null));
  return html("li", {}, button);
}

function renderLines(lines, count) {
  const list = byId("lines");
  list.style.setProperty("--count", count);
  resize(list, count, lineRow);
  for (const [index, row] of [...list.children].entries()) {
    const line = lines[index];
    row.hidden = !line;
    if (!line) continue;
    const button = row.firstElementChild;
    const texts = [words.shortScore(line, "%"), line.move, line.pv.slice(1).join(" ")];
    for (const [part, text] of texts.entries()) setText(button.children[part], text);
    button.title = `Play ${line.move}: ${words.longScore(line)}`;
    button.setAttribute("aria-label", `${button.title}. ${texts[2]}`);
  }
}

/** Start and Stop share a place, and hand the keyboard's focus to each other. */
function renderSwitch(running) {
  const [shown, hidden] = (running ? ["stop", "start"] : ["start", "stop"]).map(byId);
  const focused = document.activeElement === hidden;
  shown.hidden = false;
  if (focused) shown.focus();
  hidden.hidden = true;
}

export function renderAnalysisPanel({ session, position, report, search }) {
  if (session.mode !== "analyse") return;
  const { moves, ply } = lineOf(session);
  const chances = keysOf(session).map(chanceAt);
  setText(byId("verdict"), verdict(state));
  setText(byId("progress"), progress(state));
  renderSwitch(search === "running" || search === "waiting");
  renderChance(session.game, report ? blacksChance(position.turn, report) : chances[ply]);
  renderLines(report?.lines ?? [], session.lines);
  renderGraph(chances, ply);
  byId("line-count").value = session.lines;
  for (const id of ["first", "back"]) enable(id, ply > 0);
  for (const id of ["forward", "last"]) enable(id, ply < moves.length);
}

onPress("start", start);
onPress("stop", stop);
onPress("first", () => goTo(() => 0));
onPress("back", () => goTo((ply) => ply - 1));
onPress("forward", () => goTo((ply) => ply + 1));
onPress("last", () => goTo(() => Infinity));
byId("line-count").addEventListener("input", ({ target }) => set({ lines: Number(target.value) }));
