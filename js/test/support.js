// For the tests and the benchmarks: a static host, a browser, and the native engine to compare with.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";
import { Board, Engine } from "pyengine-connect5";

const PACKAGE = new URL("..", import.meta.resolve("pyengine-connect5"));
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** Serves the package's folder, through `change`, which gives null for a 404. Lists what is `served`. */
export async function host(headers = {}, change = (_path, body) => body) {
  const served = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname;
    const page = path === "/" && "<!doctype html><link rel=icon href=data:,>";
    const file = page || (await readFile(new URL(`.${path}`, PACKAGE)).catch(() => null));
    const body = file && change(path, file);
    if (!body) return response.writeHead(404).end();
    served.push({ path, body });
    const type = TYPES[page ? ".html" : extname(path)] ?? "application/octet-stream";
    response
      .writeHead(200, { "Content-Type": type, "Cache-Control": "no-store", ...headers })
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, served };
}

/** The Chromium that is on the PATH. */
export function launch(args = []) {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = places.find(existsSync);
  if (!executablePath) throw new Error("there is no chromium on the PATH");
  return chromium.launch({ executablePath, args });
}

/** An empty page at `url`, with `Board` and `Engine` as globals for `page.evaluate`. */
export async function openPage(browser, url, packageUrl = url) {
  const page = await browser.newPage();
  await page.goto(url);
  await page.evaluate(async (module) => {
    Object.assign(globalThis, await import(module));
  }, `${packageUrl}/dist/index.js`);
  return page;
}

/** What Python code prints as JSON. It has `pe`, and `given` for the argument. */
export function python(code, given = null, env = {}) {
  const start = "import json, sys, pyengine as pe; given = json.load(sys.stdin)";
  const options = { input: JSON.stringify(given), env: { ...process.env, ...env } };
  return JSON.parse(execFileSync("python", ["-c", `${start}\n${code}`], options));
}

/** The positions of `pyengine bench`. */
export function middlegames() {
  const path = python("print(json.dumps(pe.__file__))");
  return readFileSync(join(path, "..", "data", "middlegames.txt"), "ascii")
    .trim()
    .split("\n");
}

/** `pyengine bench`, for Node or for `page.evaluate`. */
export async function bench({ positions, depth }) {
  const engine = await Engine.create();
  const total = { nodes: 0, time: 0 };
  for (const moves of positions) {
    await engine.newGame();
    const { nodes, time } = await engine.analyse(await Board.create(moves), { depth });
    total.nodes += nodes;
    total.time += time;
  }
  await engine.close();
  return total;
}
