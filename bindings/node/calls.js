// What every call has in common: its turn on libuv's pool, its settings and its result.
import {ALL, AmbimtError, CALL_SIZE, aside, call, decode, library} from "./native.js";

/** @import {Options, Result} from "./index.d.ts" */

// libuv has four threads. Leaving two free keeps file and DNS work moving; one call already uses every core.
const MOST_RUNNING = 2;
let running = 0;
/** @type {Set<() => void>} */
const waiting = new Set();

/** @template T @param {() => Promise<T>} work @param {AbortSignal} [signal] @returns {Promise<T>} */
export async function inTurn(work, signal) {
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
export function encode(text) {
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

/**
 * Calls a function that gives a result handle, and reads and frees that.
 * @param {(result: number[]) => Promise<void>} produce @param {number} count @param {number} bytes
 */
export async function resultsOf(produce, count, bytes) {
  const result = [0];
  await produce(result);
  try {
    return await read(result[0], count, bytes);
  } finally {
    await aside(library().result_free, result[0]);
  }
}

/** @param {Options} options */
export function optionsJSON({terms, names, standIns, nameOrder, allNames, flagUnder, ...rest}) {
  /** @param {object} [pairs] */
  const listed = (pairs) => (!pairs || Array.isArray(pairs) ? pairs : Object.entries(pairs).map(([source, target]) => ({source, target})));
  return JSON.stringify({
    ...rest, terms: listed(terms), names: listed(names), stand_ins: listed(standIns), name_order: nameOrder, all_names: allNames,
    flag_under: flagUnder, offsets: "utf16", signal: undefined, timeout: undefined,
  });
}

/**
 * Runs work under a call's signal, time limit and progress report.
 * @template T @param {Options} options @param {number} total @param {(settings: object) => Promise<T>} work
 */
export async function watched({signal, timeout, onProgress}, total, work) {
  const native = library(), token = [0], progress = onProgress ? new BigUint64Array(1) : null;
  const abort = () => native.cancel_trigger(token[0]);
  if (signal) await aside(native.cancel_new, token);
  signal?.addEventListener("abort", abort, {once: true});
  const timer = progress ? setInterval(() => onProgress?.(Math.min(Number(Atomics.load(progress, 0)), total), total), 100) : undefined;
  try {
    signal?.throwIfAborted();
    const timeout_ms = timeout === undefined ? 0 : Math.max(1, Math.ceil(Math.min(timeout, 1e12)));
    const results = await work({size: CALL_SIZE, cancel: token[0], timeout_ms, progress, options: null});
    onProgress?.(total, total);
    return results;
  } catch (failure) {
    throw signal?.aborted ? signal.reason : failure;
  } finally {
    clearInterval(timer);
    signal?.removeEventListener("abort", abort);
    if (token[0]) await aside(native.cancel_free, token[0]);
  }
}
