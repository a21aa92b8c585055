// How a worker learns, in the middle of a search, that it must stop. Shared memory would need
// special headers from a page's host, so it is sent a message:
// - Node can read one at once.
// - A browser with JSPI suspends the search for a moment, and lets the message in.
// - In any other browser the worker keeps requesting a blob's URL, and the page revokes it.
import { blobUrl, threads } from "./host.js";

const jspi = WebAssembly as unknown as {
  Suspending?: new (call: () => Promise<boolean>) => object;
  promising(call: () => void): () => Promise<void>;
};
const Suspending = threads ? undefined : jspi.Suspending;

/** A request can take a millisecond or two. */
const MILLISECONDS_BETWEEN_REQUESTS = 20;

/** The URL to revoke, where one is needed. */
export function newStopUrl(): string | undefined {
  return threads || Suspending ? undefined : blobUrl("");
}

export function isRevoked(url: string): boolean {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", url, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

/** The worker's end. */
export class StopListener {
  /** Set when the message comes. */
  stopped = false;
  #url: string | undefined;
  #nextRequest = 0;

  /** For each new call. */
  reset(url: string | undefined): void {
    this.stopped = false;
    this.#url = url;
    this.#nextRequest = performance.now() + MILLISECONDS_BETWEEN_REQUESTS;
  }

  /** What the core imports as `must_stop`. */
  asImport(): object {
    if (!Suspending) return () => (this.stopped ||= this.#poll());
    const { port1, port2 } = new MessageChannel();
    return new Suspending(async () => {
      await new Promise((resolve) => {
        port1.onmessage = resolve; // setTimeout would wait for 4 ms
        port2.postMessage(null);
      });
      return this.stopped;
    });
  }

  /** Calls an export of the core that may call that import. */
  async run(exported: () => void): Promise<void> {
    await (Suspending ? jspi.promising(exported) : exported)();
  }

  #poll(): boolean {
    if (threads?.parentPort) return threads.receiveMessageOnPort(threads.parentPort) !== undefined;
    if (performance.now() < this.#nextRequest) return false;
    this.#nextRequest = performance.now() + MILLISECONDS_BETWEEN_REQUESTS;
    return isRevoked(this.#url as string);
  }
}
