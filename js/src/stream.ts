import { requireSignal } from "./checks.js";

/** The promise that `start` gives, made iterable over the reports that come before its answer. */
export function streamed<Answer, Report>(
  signal: AbortSignal | undefined,
  start: (signal: AbortSignal, report: (report: Report) => void) => Promise<Answer>,
): Promise<Answer> & AsyncIterable<Report> {
  const reports: Report[] = [];
  const control = new AbortController();
  const abort = () => control.abort(signal?.reason);
  let wake = () => {};
  const run = async () => {
    requireSignal(signal);
    signal?.throwIfAborted();
    signal?.addEventListener("abort", abort);
    try {
      return await start(control.signal, (report) => {
        reports.push(report);
        wake();
      });
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  };
  const answer = run();
  return Object.assign(answer, {
    async *[Symbol.asyncIterator]() {
      let ended = false;
      const end = () => {
        ended = true;
        wake();
      };
      answer.then(end, end);
      try {
        while (!signal?.aborted && (!ended || reports.length > 0)) {
          if (reports.length > 0) yield reports.shift() as Report;
          else await new Promise<void>((resolve) => (wake = resolve));
        }
        await answer;
        signal?.throwIfAborted();
      } finally {
        control.abort();
      }
    },
  });
}
