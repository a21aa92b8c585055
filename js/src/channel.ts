// Calls to the worker: one at a time, in order, and each can be stopped.
import { startWorker } from "./host.js";
import { newStopUrl } from "./stopping.js";
import type { Call, Methods, Reply } from "./worker.js";

interface Pending extends Omit<Call, "stopUrl"> {
  stopped: boolean;
  resolve(answer: unknown): void;
  reject(error: unknown): void;
  report?(report: unknown): void;
}

export class Channel {
  readonly #worker = startWorker<Reply>(
    (reply) => this.#receive(reply),
    (why) => this.close(new Error(`the engine's worker failed: ${why}`)),
  );
  /** The first is with the worker. */
  readonly #queue: Pending[] = [];
  #stopUrl = newStopUrl();
  #closed: Error | undefined;

  call<Method extends keyof Methods>(
    method: Method,
    argument: Parameters<Methods[Method]>[0],
    signal?: AbortSignal,
    report?: (report: never) => void,
  ): ReturnType<Methods[Method]> {
    let abort = () => {};
    const answer = new Promise((resolve, reject) => {
      if (this.#closed) throw this.#closed;
      signal?.throwIfAborted();
      const pending: Pending = { method, argument, stopped: false, resolve, reject, report };
      abort = () => this.#abort(pending, signal?.reason);
      signal?.addEventListener("abort", abort);
      if (this.#queue.push(pending) === 1) this.#send();
    });
    const forget = () => signal?.removeEventListener("abort", abort);
    return answer.finally(forget) as ReturnType<Methods[Method]>;
  }

  /** Has every call so far answer as soon as it can. */
  stop(): void {
    for (const pending of this.#queue) this.#stop(pending);
  }

  /** Ends the worker. Calls that are waiting, and all later ones, fail with this error. */
  async close(error: Error): Promise<void> {
    this.#closed ??= error;
    this.#interrupt(); // a browser lets a busy worker run on for seconds
    for (const pending of this.#queue.splice(0)) pending.reject(error);
    await this.#worker.terminate();
  }

  #abort(pending: Pending, reason: unknown): void {
    pending.reject(reason);
    const place = this.#queue.indexOf(pending);
    if (place === 0) this.#stop(pending);
    if (place > 0) this.#queue.splice(place, 1);
  }

  #stop(pending: Pending): void {
    pending.stopped = true;
    if (pending === this.#queue[0]) this.#interrupt();
  }

  #interrupt(): void {
    this.#worker.postMessage("stop");
    if (this.#stopUrl) URL.revokeObjectURL(this.#stopUrl);
  }

  #send(): void {
    const pending = this.#queue[0];
    if (!pending) {
      this.#worker.unref?.();
      return;
    }
    this.#worker.ref?.();
    const call: Call = {
      method: pending.method,
      argument: pending.argument,
      stopUrl: this.#stopUrl,
    };
    this.#worker.postMessage(call);
    if (pending.stopped) this.#interrupt();
  }

  #receive(reply: Reply): void {
    const pending = this.#queue[0];
    if (!pending) return;
    if ("report" in reply) {
      pending.report?.(reply.report);
      return;
    }
    if ("error" in reply) pending.reject(reply.error);
    else pending.resolve(reply.answer);
    if (pending.stopped) this.#stopUrl = newStopUrl();
    this.#queue.shift();
    this.#send();
  }
}
