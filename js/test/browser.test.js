import assert from "node:assert/strict";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { Board, Engine } from "pyengine-connect5";
import { bench, host, launch, middlegames, openPage, python } from "./support.js";

const browser = await launch();
after(() => browser.close());

const firstMove = async (options) =>
  (await (await Engine.create(options)).play(await Board.create(), { time: 0.05 })).move;

/** What stopping, aborting and then searching again give. */
async function interrupt() {
  const [engine, board] = [await Engine.create(), await Board.create("j10 k11 j12")];
  const analysis = engine.analyse(board);
  for await (const { depth } of analysis) if (depth === 8) engine.stop();
  const aborted = await engine.solve(board, { signal: AbortSignal.timeout(50) }).catch((e) => e);
  const next = await engine.play(board, { nodes: 100_000 });
  return [(await analysis).stoppedBy, aborted.name, next.stoppedBy];
}

/** A host whose package behaves as in a browser with neither JSPI nor relaxed SIMD. */
function olderBrowser(headers) {
  const start = "delete WebAssembly.Suspending; WebAssembly.validate = () => false;";
  return host(headers, (path, body) => (path === "/dist/host.js" ? start + body : body));
}

test("both builds give the native signature, and can be stopped", async () => {
  const signature = python("print(pe.bench(11).signature)");
  const hosts = {
    "/dist/core-relaxed.wasm": await host(),
    "/dist/core.wasm": await olderBrowser(),
  };
  for (const [build, { url, served }] of Object.entries(hosts)) {
    const page = await openPage(browser, url);
    const { nodes } = await page.evaluate(bench, { positions: middlegames(), depth: 11 });
    assert.equal(nodes, signature);
    assert.deepEqual(
      served.map(({ path }) => path).filter((path) => path.endsWith("wasm")),
      [build],
    );
    assert.deepEqual(await page.evaluate(interrupt), ["stop", "TimeoutError", "nodes"]);
  }
});

test("a first move fetches one network, and at most 350 kB of code", async () => {
  const { url, served } = await host();
  await (await openPage(browser, url)).evaluate(firstMove);
  const sizes = new Map(served.map(({ path, body }) => [path, gzipSync(body).length]));
  const data = [...sizes.keys()].filter((path) => path.includes("/data/"));
  assert.deepEqual(data, ["/dist/data/network.weights.bin"]);
  sizes.delete(data[0]);
  assert.ok([...sizes.values()].reduce((sum, size) => sum + size) <= 350_000);
});

test("it loads from another origin, as from a CDN", async () => {
  const cdn = await host({ "Access-Control-Allow-Origin": "*" });
  const page = await openPage(browser, (await host()).url, cdn.url);
  assert.match(await page.evaluate(firstMove), /^[a-r]\d+$/);
});

test("a missing or damaged file is named, and is tried again", async () => {
  let fault;
  const { url } = await host({}, (path, body) =>
    path.includes(fault?.name) ? fault.make(body) : body,
  );
  const page = await openPage(browser, url);
  for (const [name, make, why] of [
    [".wasm", () => null, /cannot load .*wasm: HTTP status 404/],
    [".wasm", () => "<!doctype html>", /wasm is damaged/],
    ["worker.js", () => null, /cannot load worker.js/],
    [".weights", () => null, /cannot load .*network.weights.bin: HTTP status 404/],
    [".weights", (body) => body.subarray(0, 1000), /network.weights.bin is damaged/],
  ]) {
    fault = { name, make };
    await assert.rejects(page.evaluate(firstMove), why);
  }
  fault = undefined;
  assert.match(await page.evaluate(firstMove), /^[a-r]\d+$/);
});

test("it runs under the manual's Content-Security-Policy, and names what another lacks", async () => {
  const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'";
  const under = async (text) =>
    openPage(browser, (await olderBrowser({ "Content-Security-Policy": text })).url);
  assert.match(await (await under(`${policy} blob:`)).evaluate(firstMove), /^[a-r]\d+$/);
  await assert.rejects((await under(policy)).evaluate(firstMove), /connect-src blob:/);
});

for (const [way, device] of Object.entries({
  click: { viewport: { width: 1280, height: 720 } },
  tap: { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
})) {
  test(`the example page plays a whole game by ${way}`, async () => {
    const page = await browser.newPage(device);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(`${(await host()).url}/example/index.html`);
    const status = page.getByRole("status");
    const says = (text) => status.getByText(text).waitFor();
    const stones = () => page.locator("[data-stone]").count();

    await says("Your move");
    await page.selectOption("[name=level]", "8");
    await page[way]("#h8");
    await says("Your move");
    await page[way]("#h8");
    await says("h8 is occupied");
    await page[way]("#hint");
    await says("The marked point");
    assert.equal(await stones(), 2);
    await page[way]("#undo");
    assert.equal(await stones(), 0);

    // Stones that are scattered along the edge must lose.
    for (const point of ["a1", "c1", "e1", "g1", "i1", "k1", "m1", "o1", "a15", "c15", "e15"]) {
      await page[way](`#${point}`);
      await says(/Your move|The engine wins|occupied/);
    }
    await says("The engine wins");
    assert.ok((await page.locator(".marked").count()) >= 5);

    await page.selectOption("[name=side]", "white");
    await says("The engine wins");
    await page[way]("[type=submit]");
    await says("Your move");
    assert.equal(await stones(), 1);
    const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    assert.deepEqual([overflow, errors], [0, []]);
  });
}
