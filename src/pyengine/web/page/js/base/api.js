// The server's routes.

const BUSY = 503;
const RETRY_MS = 1000;
/** For a request that takes no search. */
const PATIENCE_MS = 10000;

/** A request that failed. `status` is 0 if no answer came. */
export class RequestError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const unreachable = () =>
  new RequestError("The server does not answer. Is pyengine serve still running?", 0);

async function send(path, options) {
  const response = await fetch(path, options).catch((error) => {
    if (error.name !== "TimeoutError") options.signal?.throwIfAborted();
    throw unreachable();
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw new RequestError(detail ?? `The server answered ${response.status}.`, response.status);
}

const withJson = (body) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
});

const patiently = () => ({ signal: AbortSignal.timeout(PATIENCE_MS) });

/**
 * Post JSON. With a `signal` to end it, the request waits its turn at a busy server, and
 * `onWaiting` is told when it starts and stops doing so.
 */
async function post(route, body, { signal, onWaiting } = {}) {
  for (let again = false; ; again = true) {
    // A refusal comes quickly, so a request that lasts has had its turn.
    const admitted = again && setTimeout(() => onWaiting?.(false), RETRY_MS);
    try {
      return await send(`api/${route}`, { ...withJson(body), signal });
    } catch (error) {
      if (error.status !== BUSY || !signal) throw error;
    } finally {
      clearTimeout(admitted);
    }
    onWaiting?.(true);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS * (0.5 + Math.random())));
  }
}

export const info = async () => (await send("api/info", patiently())).json();

export const position = async (game) => (await post("position", game, patiently())).json();

export const play = async (request, options) => (await post("play", request, options)).json();

export const hint = async (request, options) => (await post("hint", request, options)).json();

export const puzzle = async (request, options) => (await post("puzzle", request, options)).json();

export const attempt = async (request, options) => (await post("attempt", request, options)).json();

export const ponder = (request, options) => post("ponder", request, options);

export const solve = async (request, options) => (await post("solve", request, options)).json();

export const swap2 = async (request, options) => (await post("swap2", request, options)).json();

export const exportGame = async (game) => (await post("export", game)).blob();

export async function importGames(body, query) {
  const search = new URLSearchParams({ ...query, tree: true });
  return (await send(`api/import?${search}`, { method: "POST", body })).json();
}

/** The server's copies of the kept games. `headers` say who asks. */
export function backups(headers) {
  const ask = (path, options) => send(`backups/${path}`, { headers, ...options, ...patiently() });
  return {
    list: async () => (await ask("")).json(),
    load: async (id, stamp) => (await ask(`${id}/${stamp}`)).json(),
    save: (id, stamp, game) => ask(`${id}/${stamp}`, { method: "PUT", body: JSON.stringify(game) }),
  };
}

/** Yield each line of an answer. Aborting the signal hangs up, which stops the search. */
async function* stream(route, request, options) {
  const response = await post(route, request, options);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => {
      throw unreachable();
    });
    options.signal.throwIfAborted();
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}

export const analyse = (request, options) => stream("analyse", request, options);

export const review = (request, options) => stream("review", request, options);
