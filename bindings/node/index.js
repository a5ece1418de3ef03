// ambimt for Node. index.d.ts describes the API.
import {encode, inTurn, optionsJSON, resultsOf, watched} from "./calls.js";
import {AmbimtError, aside, call, library} from "./native.js";

export {AmbimtError};

/** @import {Config, Options, Result} from "./index.d.ts" */

/** @returns {string} */
export const version = () => library().version();
/** @returns {number} */
export const openHandles = () => library().open_handles();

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

  /** @param {string | Iterable<string>} texts @param {Options} [options] */
  senses(texts, options) {
    return this.#run("tag_senses", texts, options);
  }

  /** @param {string | Iterable<string>} texts @param {Options} [options] */
  normalize(texts, options) {
    return this.#run("normalize", texts, options);
  }

  /** @param {string | Iterable<string>} texts @param {Options} [options] */
  score(texts, options) {
    return this.#run("score", texts, options);
  }

  /** @param {string | Iterable<string>} texts @param {Options} [options] */
  names(texts, options) {
    return this.#run("substitute_names", texts, options);
  }

  /** @param {string | Iterable<string>} texts @param {Options} [options] */
  restore(texts, options) {
    return this.#run("restore", texts, options);
  }

  /**
   * @param {Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>} chunks @param {Options} options
   * @returns {AsyncGenerator<Result, void>}
   */
  async *stream(chunks, options = {}) {
    const native = library(), handle = [0];
    /** @param {typeof native.stream_push} step @param {unknown[]} args */
    const advance = (step, ...args) => this.#track(options, async () => {
      await watched(options, 0, (settings) => call(step, handle[0], ...args, settings));
      return (await resultsOf((result) => call(native.stream_pull, handle[0], result), 1, 0))[0];
    });
    await this.#track(options, () => call(native.stream_open, this.#handle, optionsJSON(options), handle));
    try {
      for await (const chunk of chunks) {
        const data = chunk instanceof Uint8Array ? chunk : encode(chunk).data;
        yield await advance(native.stream_push, data, data.length);
      }
      yield await advance(native.stream_flush);
    } finally {
      await inTurn(() => aside(native.stream_close, handle[0]));
    }
  }

  /** @type {Set<Promise<unknown>>} */
  #pending = new Set();

  /** @template T @param {Options} options @param {() => Promise<T>} work */
  #track(options, work) {
    const running = inTurn(work, options.signal);
    this.#pending.add(running);
    return running.finally(() => this.#pending.delete(running));
  }

  /** @param {keyof ReturnType<typeof library>} name @param {string | Iterable<string>} texts @param {Options} options */
  async #run(name, texts, options = {}) {
    const inputs = Array.from(typeof texts === "string" || !texts?.[Symbol.iterator] ? [texts] : texts, encode);
    const total = inputs.reduce((sum, input) => sum + input.size, 0), json = optionsJSON(options);
    const results = await this.#track(options, () => watched(options, total, (settings) =>
      resultsOf((result) => call(library()[name], this.#handle, inputs, inputs.length, {...settings, options: json}, result), options.scores ? 1 : inputs.length, total)));
    if (typeof texts !== "string") return results;
    if (results[0].error) throw results[0].error;
    return results[0];
  }
}
