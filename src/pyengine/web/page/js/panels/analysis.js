// The card of analysis: the verdict, the bar of chances and the best lines; and the step buttons.

import { byId, enable, html, onPress, resize, setText, showOneOf } from "../base/dom.js";
import { start, stop } from "../engine/analysis.js";
import { solve } from "../engine/proof.js";
import { back, first, forward, last, place } from "../game/actions.js";
import { setView, state, update } from "../game/store.js";
import { legalChildren, nextOf } from "../game/tree.js";
import * as words from "../game/words.js";

function verdict({ session, position, report }) {
  if (position.outcome) return words.outcomeText(session.game, position.outcome);
  return report ? words.verdictText(session.game, report) : "Analysis";
}

function searchText({ search, report, reviewing }) {
  if (reviewing?.progress !== undefined) return "paused for the review";
  if (search === "waiting") return "waiting for the server…";
  if (!report) return search === "running" ? "searching…" : "stopped";
  const work = `${words.compact(report.nodes)} nodes`;
  return `depth ${report.depth} · ${search === "running" ? work : search}`;
}

function progress({ session, position }) {
  if (position.outcome) return "The game is over";
  return `${words.sideName(session.game, position.turn)} to move · ${searchText(state)}`;
}

function renderChance(game, outlook) {
  const bar = byId("chance");
  const black = outlook && words.percent(outlook);
  const text = (side, share) => words.sideName(game, side) + (outlook ? ` ${share}%` : "");
  const texts = [text("black", black), text("white", 100 - black)];
  for (const [index, each] of texts.entries()) setText(bar.children[index], each);
  bar.setAttribute("aria-label", `Chances: ${outlook ? texts.join(", ") : "unknown"}`);
  if (outlook) bar.style.setProperty("--chance", outlook.chance);
  bar.classList.toggle("unknown", !outlook && state.search !== "running");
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

function renderLines({ report, view }) {
  const list = byId("lines");
  list.style.setProperty("--count", view.lines);
  resize(list, view.lines, lineRow);
  for (const [index, row] of [...list.children].entries()) {
    const line = report?.lines[index];
    row.hidden = !line;
    if (!line) continue;
    const button = row.firstElementChild;
    const outlook = line.outlook.text;
    const texts = [outlook, line.move, line.pv.slice(1).join(" ")];
    for (const [part, text] of texts.entries()) setText(button.children[part], text);
    button.title = `Play ${line.move}: ${outlook}`;
    button.setAttribute("aria-label", `${button.title}. ${texts[2]}`);
  }
}

export function renderAnalysis({ session, position, report, search, proof, view }) {
  if (session.mode !== "analyse") return;
  const { game, node } = session;
  const final = position.outcome && words.finalOutlook(game, position.outcome);
  const failed = search instanceof Error;
  byId("engine").hidden = Boolean(proof);
  setText(byId("verdict"), verdict(state));
  setText(byId("progress"), failed ? search.message : progress(state));
  byId("progress").classList.toggle("error", failed);
  showOneOf(["start", "stop"], search === "running" || search === "waiting" ? "stop" : "start");
  renderChance(game, report ? report.outlook : final);
  renderLines(state);
  byId("line-count").value = view.lines;
  enable("solve", !position.outcome);
  for (const id of ["first", "back"]) enable(id, node.ply > 0);
  enable("forward", legalChildren(node).length > 0 || Boolean(proof && !position.outcome));
  enable("last", nextOf(node) !== null);
}

for (const [id, action] of Object.entries({ start, stop, solve, first, back, forward, last })) {
  onPress(id, action);
}
byId("line-count").addEventListener("input", ({ target }) => setView({ lines: +target.value }));
