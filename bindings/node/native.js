// The C library's declarations.
import {existsSync} from "node:fs";
import {fileURLToPath} from "node:url";

import koffi from "koffi";

/** The name of each status in ambimt.h, less its prefix. */
const codes = /** @type {const} */ ([
  "OK", "INVALID_ARGUMENT", "INVALID_TEXT", "BAD_HANDLE", "BAD_MODEL", "TOO_LARGE",
  "CANCELLED", "TIMED_OUT", "IO", "UNSUPPORTED", "FORKED", "INTERNAL",
]);

export class AmbimtError extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.name = "AmbimtError";
    this.status = status;
    this.code = codes[status] ?? "INTERNAL";
  }
}

const UNSUPPORTED = codes.indexOf("UNSUPPORTED");
export const ALL = 2n ** 64n - 1n;

const text = koffi.struct({data: "const void *", size: "size_t"});
const settings = koffi.struct({size: "size_t", cancel: "uint64_t", timeout_ms: "uint64_t", progress: "void *", options: "const char *"});
const annotation = koffi.struct({size: "size_t", start: "size_t", end: "size_t", kind: text, target: text, confidence: "float", firm: "int32_t"});
export const CALL_SIZE = koffi.sizeof(settings);

const handle = "uint64_t";
const number = koffi.out("uint64_t *");
const error = "void *";
const batch = [handle, koffi.pointer(text), "size_t", koffi.pointer(settings), number, error];
const parameters = {
  status_name: ["int32_t"],
  version: [],
  open_handles: [],
  open: ["const char *", number, error],
  close: [handle],
  cancel_new: [number],
  cancel_trigger: [handle],
  cancel_free: [handle],
  translate: batch,
  tokenize: batch,
  substitute_names: batch,
  restore: batch,
  score: batch,
  tag_senses: batch,
  normalize: batch,
  stream_open: [handle, "const char *", number, error],
  stream_push: [handle, "const void *", "size_t", koffi.pointer(settings), error],
  stream_flush: [handle, koffi.pointer(settings), error],
  stream_pull: [handle, number, error],
  stream_close: [handle],
  result_count: [handle, number, error],
  result_status: [handle, "size_t", error],
  result_text: [handle, "size_t", koffi.out(koffi.pointer(text)), error],
  result_trust: [handle, "size_t", koffi.out("float *"), error],
  result_annotation_count: [handle, "size_t", number, error],
  result_annotation: [handle, "size_t", "size_t", koffi.inout(koffi.pointer(annotation)), error],
  result_json: [handle, "size_t", koffi.out(koffi.pointer(text)), error],
  result_free: [handle],
};
/** @type {Record<string, string>} */
const returns = {status_name: "const char *", version: "const char *", open_handles: "uint64_t"};

/** @typedef {Record<keyof typeof parameters, ReturnType<ReturnType<typeof koffi.load>["func"]>>} Library */
/** @type {Library | undefined} */
let loaded;
/** Kept, because koffi unloads a library that is collected, and Go's runtime cannot be unloaded. */
let file;

function onMusl() {
  if (process.platform !== "linux") return false;
  const report = /** @type {{header: {glibcVersionRuntime?: string}}} */ (Object.assign(process.report, {excludeNetwork: true}).getReport());
  return !report.header.glibcVersionRuntime;
}

/** @returns {Library} */
export function library() {
  if (loaded) return loaded;
  if (onMusl()) {
    throw new AmbimtError(UNSUPPORTED, "ambimt needs glibc: a Go shared library cannot be loaded at run time on musl (Alpine). " +
      "Use a glibc image such as Debian slim, or run the ambimt command line as a subprocess");
  }
  const path = process.env.AMBIMT_LIBRARY ?? fileURLToPath(new URL("../../dist/lib/libambimt.so", import.meta.url));
  if (!existsSync(path)) throw new AmbimtError(UNSUPPORTED, `there is no library at ${path}; run ./build.sh, or set AMBIMT_LIBRARY`);
  const opened = (file ??= koffi.load(path));
  const functions = Object.entries(parameters).map(([name, types]) => [name, opened.func(`ambimt_${name}`, returns[name] ?? "int32_t", types)]);
  return (loaded = /** @type {Library} */ (Object.fromEntries(functions)));
}

/**
 * Runs a function on libuv's pool.
 * @param {Library[keyof Library]} native @param {unknown[]} args @returns {Promise<number>} its status
 */
export function aside(native, ...args) {
  return new Promise((resolve, reject) => {
    native.async(...args, (/** @type {unknown} */ failure, /** @type {number} */ status) => (failure ? reject(failure) : resolve(status)));
  });
}

/**
 * Runs a function whose last parameter is an ambimt_error on libuv's pool, and throws that.
 * @param {Library[keyof Library]} native @param {unknown[]} args
 */
export async function call(native, ...args) {
  const failure = Buffer.allocUnsafe(1024);
  const status = await aside(native, ...args, failure);
  if (status) throw new AmbimtError(status, failure.toString("utf8", 4, failure.indexOf(0, 4)));
}

/** @param {{data: unknown, size: number}} output @returns {string} */
export function decode(output) {
  return koffi.decode(output.data, "char", output.size);
}
