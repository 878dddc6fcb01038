// Talks to the server, and never waits on it for ever.
const PATIENCE_MS = 15_000;
/** Time to send a file and to open it, at 100 KB a second. */
const MS_PER_BYTE = 0.01;
const REASONS = { 401: "needsKey", 408: "timeout", 502: "offline", 503: "busy", 504: "timeout" };
const PASSING = ["offline", "timeout", "busy"];
let usualKey = "";

/** `reason` names one of the page's own messages; without one, `message` is the server's. */
export class Problem extends Error {
  constructor(reason, message = "") {
    super(message);
    this.reason = reason;
  }

  get mayPass() { return PASSING.includes(this.reason); }

  get wantsKey() { return ["needsKey", "wrongKey"].includes(this.reason); }

  static of(status, detail, hadKey) {
    return new Problem(status === 401 && hadKey ? "wrongKey" : (REASONS[status] ?? (detail ? null : "failed")), detail);
  }
}

/** A header holds bytes, so a key in Chinese goes as its UTF-8. */
export function useKey(given) {
  usualKey = String.fromCharCode(...new TextEncoder().encode(given));
}

/** `read` takes the answer, and a function to call at each sign of life. Throws a Problem, unless aborted. */
async function request(path, { method, body, signal, extraMs = 0, key = usualKey, read }) {
  const silence = new AbortController(), hadKey = Boolean(key);
  let timer;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), PATIENCE_MS + extraMs);
  };
  const stop = () => silence.abort();
  signal?.throwIfAborted();
  signal?.addEventListener("abort", stop);
  const headers = { ...(key && { Authorization: `Bearer ${key}` }) };
  if (typeof body === "string") headers["Content-Type"] = "application/json";
  try {
    wait();
    const answer = await fetch(path, { method, body, headers, signal: silence.signal });
    if (!answer.ok) throw Problem.of(answer.status, (await answer.json().catch(() => ({}))).detail, hadKey);
    const result = await read(answer, wait);
    signal?.throwIfAborted();
    return result;
  } catch (error) {
    if (error instanceof Problem || signal?.aborted) throw error;
    throw new Problem(silence.signal.aborted ? "timeout" : "offline");
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}

export const get = (path, options) => request(path, { ...options, method: "GET" });

export const post = (path, options) => request(path, { ...options, method: "POST" });

/** The server's defaults, limits, file types and rules. */
export const fetchSetup = () => get("page/setup", { read: (answer) => answer.json() });

/** The request's first line is JSON, which an address would have no room for; the file follows. */
export function postFile(path, order, content, options) {
  const body = new Blob([JSON.stringify(order), "\n", content]);
  return post(path, { ...options, body, extraMs: MS_PER_BYTE * body.size });
}

/** Reads an answer of one JSON object a line, and gives each to `take` as it arrives. The last says `finished`. */
export const eachLine = (take, signal) => async (answer, onLife) => {
  const reader = answer.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
    signal.throwIfAborted();
    onLife();
    const whole = (rest + chunk.value).split("\n");
    rest = whole.pop();
    for (const event of whole.map((line) => JSON.parse(line))) {
      if (event.status) throw Problem.of(event.status, event.detail);
      take(event);
      if (event.finished) return event;
    }
  }
  throw new Problem("offline");
};
