// ambimt for Node. index.d.ts describes the API.
import {ALL, AmbimtError, CALL_SIZE, aside, call, decode, library} from "./native.js";

export {AmbimtError};

/** @import {Config, Options, Result} from "./index.d.ts" */

/** @returns {string} */
export const version = () => library().version();
/** @returns {number} */
export const openHandles = () => library().open_handles();

// libuv has four threads. Leaving two free keeps file and DNS work moving; one call already uses every core.
const MOST_RUNNING = 2;
let running = 0;
/** @type {Set<() => void>} */
const waiting = new Set();

/** @template T @param {() => Promise<T>} work @param {AbortSignal} [signal] @returns {Promise<T>} */
async function inTurn(work, signal) {
  signal?.throwIfAborted();
  if (running < MOST_RUNNING) {
    running++;
  } else {
    await new Promise((resolve, reject) => {
      const abort = () => (waiting.delete(start), reject(signal?.reason));
      const start = () => (signal?.removeEventListener("abort", abort), resolve(undefined));
      waiting.add(start);
      signal?.addEventListener("abort", abort, {once: true});
    });
  }
  try {
    return await work();
  } finally {
    const [next] = waiting;
    if (waiting.delete(next)) next();
    else running--;
  }
}

/** @param {unknown} text */
function encode(text) {
  if (typeof text !== "string") throw new TypeError(`a text must be a string, not ${typeof text}`);
  // Buffer.from would hide a lone surrogate. A byte that UTF-8 never has makes it fail as one item.
  const bad = text.isWellFormed() ? -1 : text.search(/\p{Surrogate}/u);
  const data = bad < 0 ? Buffer.from(text) : Buffer.concat([Buffer.from(text.slice(0, bad)), Buffer.of(0xff)]);
  return {data, size: data.length};
}

// Parsing this much JSON takes a few milliseconds. A larger result is read item by item.
const WHOLE_BATCH_BYTES = 1 << 15;

/** @param {number} handle @param {number} count @param {number} bytes @returns {Promise<Result[]>} */
async function read(handle, count, bytes) {
  /** @param {number | bigint} item */
  const json = async (item) => {
    const output = {data: null, size: 0};
    await call(library().result_json, handle, item, output);
    return JSON.parse(decode(output));
  };
  const items = bytes + 64 * count <= WHOLE_BATCH_BYTES ? await json(ALL) : [];
  while (items.length < count) items.push(await json(items.length));
  for (const item of items) {
    if (item.error) item.error = new AmbimtError(item.error.status, item.error.message);
  }
  return items;
}

const unclosed = new FinalizationRegistry((/** @type {number} */ handle) => void inTurn(() => aside(library().close, handle)));

export class Engine {
  #handle;

  /** @param {number} handle */
  constructor(handle) {
    if (typeof handle !== "number") throw new TypeError("use `await Engine.open()` to make an engine");
    this.#handle = handle;
    unclosed.register(this, handle, this);
  }

  /** @param {Config} [config] */
  static async open(config = {}) {
    const handle = [0];
    await inTurn(() => call(library().open, JSON.stringify(config), handle));
    return new Engine(handle[0]);
  }

  /** Calls that were made before go on to their end. */
  async close() {
    if (!unclosed.unregister(this)) return;
    await Promise.allSettled(this.#pending);
    await inTurn(() => aside(library().close, this.#handle));
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  /** @param {string | Iterable<string>} texts @param {Options} [options] */
  translate(texts, options) {
    return this.#run("translate", texts, options);
  }

  /** @param {string | Iterable<string>} texts @param {Options} [options] */
  tokenize(texts, options) {
    return this.#run("tokenize", texts, options);
  }

  /** @type {Set<Promise<unknown>>} */
  #pending = new Set();

  /** @param {"translate" | "tokenize"} name @param {string | Iterable<string>} texts @param {Options} options */
  async #run(name, texts, options = {}) {
    const inputs = Array.from(typeof texts === "string" || !texts?.[Symbol.iterator] ? [texts] : texts, encode);
    const work = inTurn(() => this.#batch(name, inputs, options), options.signal);
    this.#pending.add(work);
    const results = await work.finally(() => this.#pending.delete(work));
    if (typeof texts !== "string") return results;
    if (results[0].error) throw results[0].error;
    return results[0];
  }

  /** @param {"translate" | "tokenize"} name @param {{size: number}[]} inputs @param {Options} options */
  async #batch(name, inputs, {signal, timeout, onProgress, terms, ...rest}) {
    const native = library(), token = [0], result = [0], done = new BigUint64Array(new SharedArrayBuffer(8));
    const total = inputs.reduce((sum, input) => sum + input.size, 0);
    const listed = !terms || Array.isArray(terms) ? terms : Object.entries(terms).map(([source, target]) => ({source, target}));
    const options = JSON.stringify({...rest, terms: listed, offsets: "utf16"});
    const abort = () => native.cancel_trigger(token[0]);
    if (signal) await aside(native.cancel_new, token);
    signal?.addEventListener("abort", abort, {once: true});
    const timer = onProgress && setInterval(() => onProgress(Math.min(Number(Atomics.load(done, 0)), total), total), 100);
    try {
      signal?.throwIfAborted();
      const timeout_ms = timeout === undefined ? 0 : Math.max(1, Math.ceil(Math.min(timeout, 1e12)));
      const settings = {size: CALL_SIZE, cancel: token[0], timeout_ms, progress: onProgress ? done : null, options};
      await call(native[name], this.#handle, inputs, inputs.length, settings, result);
      const results = await read(result[0], inputs.length, total);
      onProgress?.(total, total);
      return results;
    } catch (failure) {
      throw signal?.aborted ? signal.reason : failure;
    } finally {
      clearInterval(timer);
      signal?.removeEventListener("abort", abort);
      await aside(native.result_free, result[0]);
      if (token[0]) await aside(native.cancel_free, token[0]);
    }
  }
}
