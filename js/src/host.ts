// What differs between browsers and Node: reading a file, waiting, and starting a worker.

// Asked for by name, and not imported, so that bundlers for the web leave them alone.
const builtin = globalThis.process?.getBuiltinModule;
export const threads = builtin?.("node:worker_threads");

/** The file's contents, whether it is on the web or, under Node, on disk. */
export async function download(url: string): Promise<Response> {
  try {
    if (builtin && url.startsWith("file:")) {
      return new Response(await builtin("node:fs/promises").readFile(new URL(url)));
    }
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    return response;
  } catch (cause) {
    throw new Error(`cannot load ${url}: ${(cause as Error).message}`, { cause });
  }
}

/** Lets the page draw and take input. A timer would be held back in a hidden tab. */
export async function nextTask(): Promise<void> {
  if (threads) return;
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
}

export interface Thread {
  postMessage(message: unknown): void;
  terminate(): unknown;
  /** Under Node, whether it keeps the process running. */
  ref?(): void;
  unref?(): void;
}

export function startWorker<T>(receive: (message: T) => void, fail: (why: string) => void): Thread {
  if (threads) {
    // The program's own flags, such as --input-type, may be refused in a worker.
    return new threads.Worker(new URL(import.meta.resolve("./worker.js")), { execArgv: [] })
      .on("message", receive)
      .on("error", (error) => fail(error.message));
  }
  const worker = isForeign(import.meta.url)
    ? new Worker(blobUrl(`import "${import.meta.resolve("./worker.js")}";`), { type: "module" })
    : new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = (event) => receive(event.data);
  worker.onerror = (event) => fail(event.message ?? "cannot load worker.js");
  return worker;
}

/** A worker must start from the page's own origin, but may then import from a CDN. */
function isForeign(url: string): boolean {
  return url.startsWith("http") && new URL(url).origin !== location.origin;
}

export function blobUrl(script: string): string {
  return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
}

/** In the worker: the way to the thread that started it. */
export function parentPort(): MessagePort {
  return (threads?.parentPort ?? globalThis) as unknown as MessagePort;
}
