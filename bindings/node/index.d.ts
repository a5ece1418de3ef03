/** Offline translation between Japanese and English. Offsets index JavaScript strings. */

export interface Config {
  /** A bundle, or a folder of bundles, in place of the built-in ones; or a Marian model's folder or name on the hub. */
  model?: string;
  /** A TSV, CSV or TBX file of terms. */
  glossary?: string;
  /** The default is every core. */
  threads?: number;
  isa?: string;
  /** A bundle from `ambimt lexicon build`. */
  lexicon?: string;
  backend?: "cpu" | "onnx" | "cuda";
  precision?: "fp32" | "fp16" | "int8";
  /** The file of ONNX Runtime's library. */
  onnxruntime?: string;
}

export type SenseFlag = "unknown_class" | "unknown_confidence" | "uncertain";

export interface Span {
  start: number;
  end: number;
}

export interface Term {
  source: string;
  target: string;
  /** Forbids inflecting the target. */
  exact?: boolean;
}

export interface Name {
  source: string;
  target: string;
  gender?: "male" | "female";
}

/** Plain JSON that says how to undo a substitution. */
export interface Plan {
  version: number;
  swaps: {source: string; stand_in: string; expect: string[]; target: string; count: number}[];
}

export interface Pin extends Span {
  target: string;
  /** The text's place in a batch. */
  item?: number;
  exact?: boolean;
}

/** docs/reference.md describes these. */
export interface Options {
  to?: "en" | "ja";
  beam?: number;
  nbest?: number;
  style?: "polite" | "plain";
  without?: string[];
  withhold?: SenseFlag[];
  terms?: Term[] | Record<string, string>;
  pins?: Pin[];
  names?: Name[] | Record<string, string>;
  nameOrder?: "given-first" | "surname-first";
  macrons?: boolean;
  allNames?: boolean;
  standIns?: Name[] | Record<string, string>;
  plans?: Plan[];
  scores?: number[];
  flagUnder?: number;
  protect?: string[];
  format?: "text" | "html" | "srt" | "vtt";
  width?: number;
  pieces?: boolean;
  latency?: number;
  policy?: "agreement" | "segments" | "context";
  /** Rejects the call with the signal's reason. */
  signal?: AbortSignal;
  /** In milliseconds, from when the call starts to run. */
  timeout?: number;
  /** Is given the bytes of input that are done, and the total. */
  onProgress?: (done: number, total: number) => void;
}

export interface Annotation extends Span {
  kind: string;
  source: string;
  target: string;
  confidence: number;
  /** Whether the translation must have the target, or it is a suggestion. */
  firm: boolean;
  alternatives?: {target: string; confidence: number}[];
  /** A sense's place among its word's, from 1. */
  number?: number;
  flags?: SenseFlag[];
}

/** An item has the lowest figures of its sentences. */
export interface Trust {
  /** The probability that Japanese translates well, from the source alone. */
  suitability?: number;
  /** The chrF, from 0 to 1, that such a translation has on average. */
  confidence?: number;
  flagged?: boolean;
}

export interface Sentence extends Span, Trust {
  source: string;
  text?: string;
}

export interface Token extends Span {
  surface: string;
  base: string;
  lemma?: string;
  reading?: string;
  pronunciation?: string;
  pos?: string[];
  conjugation?: string;
  form?: string;
}

export interface Result extends Trust {
  source: string;
  text: string;
  language?: "ja" | "en";
  annotations?: Annotation[];
  reasons?: (Span & {kind: string; source: string})[];
  /** Words of `text` that the model was unsure of. */
  doubts?: (Span & {word: string; source_start: number; source_end: number; confidence: number})[];
  sentences?: Sentence[];
  nbest?: {text: string; score: number}[];
  tokens?: Token[];
  pieces?: (Span & {piece: string; id: number})[];
  /** The spans that `normalize` rewrote, and where each lies in `text`. */
  edits?: (Span & {text_start: number; text_end: number})[];
  plan?: Plan;
  problems?: {kind: "lost" | "doubled"; source: string; target: string}[];
  /** A stream's guess at what will follow `text`. */
  tentative?: string;
  /** The words that a stream has consumed. */
  read?: number;
  /** In a batch, why this item failed. */
  error?: AmbimtError;
}

export class AmbimtError extends Error {
  /** The number that ambimt.h gives this kind of error. */
  readonly status: number;
  readonly code:
    | "INVALID_ARGUMENT" | "INVALID_TEXT" | "BAD_HANDLE" | "BAD_MODEL" | "TOO_LARGE" | "CANCELLED"
    | "TIMED_OUT" | "IO" | "UNSUPPORTED" | "FORKED" | "INTERNAL";
}

/** One string rejects if it fails. In a batch, each result has its own `error`. */
export interface Method {
  (text: string, options?: Options): Promise<Result>;
  (texts: Iterable<string>, options?: Options): Promise<Result[]>;
}

export class Engine {
  private constructor();
  static open(config?: Config): Promise<Engine>;
  translate: Method;
  tokenize: Method;
  /** Chooses a translation for each ambiguous word. A result's `text` has the sense numbers. */
  senses: Method;
  /** Brings Japanese to its standard spelling. A result's `annotations` are labelled spans. */
  normalize: Method;
  /** Gives the `suitability` of Japanese and its `reasons`, without translating it. */
  score: Method;
  /** Finds names. A result's `text` has stand-ins for another translator, and its `plan` undoes them. */
  names: Method;
  /** Swaps the stand-ins of translations back, by `plans`. */
  restore: Method;
  /**
   * Translates text while it arrives. Each result's `text` is newly committed, and is never taken
   * back. A line break, or the end of the chunks, ends an utterance.
   */
  stream(chunks: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>, options?: Options): AsyncGenerator<Result, void>;
  /** Waits for the calls that were made before it. */
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

export function version(): string;
/** How many engines, tokens and results are open, for finding leaks. */
export function openHandles(): number;
