// The server's routes.

const BUSY = 503;
const RETRY_MS = 1000;

/** A request that failed. `status` is 0 if no answer came. */
export class RequestError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const unreachable = () =>
  new RequestError("The server does not answer. Is pyengine serve still running?", 0);

async function send(route, options) {
  const response = await fetch(`api/${route}`, options).catch(() => {
    options.signal?.throwIfAborted();
    throw unreachable();
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw new RequestError(detail ?? `The server answered ${response.status}.`, response.status);
}

/** Post JSON. With a `signal` to end it, the request waits its turn at a busy server. */
async function post(route, body, { signal, onBusy } = {}) {
  const headers = { "Content-Type": "application/json" };
  for (;;) {
    try {
      return await send(route, { method: "POST", headers, body: JSON.stringify(body), signal });
    } catch (error) {
      if (error.status !== BUSY || !signal) throw error;
      onBusy?.();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS * (0.5 + Math.random())));
    }
  }
}

export const info = async () => (await send("info", {})).json();

export const position = async (game, options) => (await post("position", game, options)).json();

export const play = async (request, options) => (await post("play", request, options)).json();

export const solve = async (request, options) => (await post("solve", request, options)).json();

export const swap2 = async (request, options) => (await post("swap2", request, options)).json();

export const exportGame = async (game) => (await post("export", game)).blob();

export async function importGames(body, query) {
  const search = new URLSearchParams({ ...query, tree: true });
  return (await send(`import?${search}`, { method: "POST", body })).json();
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
