/* ambimt: offline translation between Japanese and English.
 *
 * Threads: every function may be called from any thread, and an engine may be
 * shared by all of them. The library cannot be used in the child of a fork()
 * that came after it was loaded; calls there return AMBIMT_FORKED.
 *
 *     ambimt_engine engine;
 *     ambimt_result result;
 *     ambimt_error error;
 *     ambimt_string text = {"猫が好きです。", 21}, english;
 *     if (ambimt_open(NULL, &engine, &error) ||
 *         ambimt_translate(engine, &text, 1, NULL, &result, &error))
 *       return fprintf(stderr, "%s\n", error.message);
 *     if (ambimt_result_text(result, 0, &english, &error) == AMBIMT_OK) puts(english.data);
 *     ambimt_result_free(result);
 *     ambimt_close(engine);
 *
 * Text is UTF-8. The library prints nothing, and keeps no pointer that it was
 * given once a call has returned. The options, the JSON of a result and the
 * limits are in docs/reference.md. */
#ifndef AMBIMT_H
#define AMBIMT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

/* A status keeps its number in every release. New ones may be added. */
typedef int32_t ambimt_status;
enum {
  AMBIMT_OK = 0,
  AMBIMT_INVALID_ARGUMENT = 1, /* A null pointer, or a bad option, glossary or document. */
  AMBIMT_INVALID_TEXT = 2,     /* Not UTF-8. The message gives the byte offset. */
  AMBIMT_BAD_HANDLE = 3,       /* Closed, freed, never opened, or of another kind. */
  AMBIMT_BAD_MODEL = 4,        /* A bundle is damaged, or newer than the library. */
  AMBIMT_TOO_LARGE = 5,        /* Past one of the limits. */
  AMBIMT_CANCELLED = 6,
  AMBIMT_TIMED_OUT = 7,
  AMBIMT_IO = 8,          /* A file could not be read or downloaded. */
  AMBIMT_UNSUPPORTED = 9, /* Not in this build, or not on this machine. */
  AMBIMT_FORKED = 10,
  AMBIMT_INTERNAL = 11 /* A fault in the library. Please report it. */
};

/* A function that fails fills this in, unless it is given NULL. The message
 * names the cause and the cure, and ends with a NUL. */
typedef struct {
  ambimt_status status;
  char message[1020];
} ambimt_error;

/* "AMBIMT_OK" and so on. */
const char *ambimt_status_name(ambimt_status status);

/* The library's version, such as "0.3.0". */
const char *ambimt_version(void);

/* ---- Handles ---- */

/* A handle is never reused, so a stale one is an error and not a crash. 0 is no
 * handle; closing or freeing it does nothing. */
typedef uint64_t ambimt_engine, ambimt_result, ambimt_cancel, ambimt_stream;

/* How many handles are open, for finding leaks. */
uint64_t ambimt_open_handles(void);

/* config is a JSON object, or NULL for the built-in model on every core:
 *
 *     {"threads": 2, "glossary": "terms.tsv", "model": "folder/of/bundles"}
 *
 * The model's parts load when they are first used. A model from the hub, such as
 * "staka/fugumt-ja-en", is downloaded and imported by the first call that names
 * it. Nothing else uses the network. */
ambimt_status ambimt_open(const char *config, ambimt_engine *engine, ambimt_error *error);

/* Calls that are running go on to their end. Results stay valid. */
ambimt_status ambimt_close(ambimt_engine engine);

/* A token stops every call that carries it, now or later, with AMBIMT_CANCELLED. */
ambimt_status ambimt_cancel_new(ambimt_cancel *token);
ambimt_status ambimt_cancel_trigger(ambimt_cancel token);
ambimt_status ambimt_cancel_free(ambimt_cancel token);

/* ---- Calls ---- */

/* Text that goes in needs no NUL. Text that comes out has one after its size
 * bytes, and lives until its result is freed. */
typedef struct {
  const char *data;
  size_t size;
} ambimt_string;

/* A call's settings. Zero the struct and set size to sizeof(ambimt_call). */
typedef struct {
  size_t size;
  ambimt_cancel cancel;
  uint64_t timeout_ms; /* 0 is no limit. */
  /* Unless NULL, the call atomically adds the bytes of input that it finishes,
   * for another thread to read. */
  uint64_t *progress;
  /* A JSON object, or NULL: {"to": "ja", "beam": 1, "format": "html"}. */
  const char *options;
} ambimt_call;

/* These take count texts and give a result with an item for each. call may be
 * NULL. A bad item has a status of its own and does not fail the call; when the
 * call does fail, *result is 0. */

/* An item's text is its translation. */
ambimt_status ambimt_translate(ambimt_engine engine, const ambimt_string *texts, size_t count,
                               const ambimt_call *call, ambimt_result *result, ambimt_error *error);

/* An item's text is its tokens with spaces between them; its JSON has their detail. */
ambimt_status ambimt_tokenize(ambimt_engine engine, const ambimt_string *texts, size_t count,
                              const ambimt_call *call, ambimt_result *result, ambimt_error *error);

/* Chooses a translation for each ambiguous word. An item's annotations are the
 * senses, and its text is its tokens with their sense numbers: 利益_02. */
ambimt_status ambimt_tag_senses(ambimt_engine engine, const ambimt_string *texts, size_t count,
                                const ambimt_call *call, ambimt_result *result, ambimt_error *error);

/* An item's text is its Japanese in standard spelling. Its annotations are the
 * labelled spans, firm where they were rewritten; its JSON has the offset map
 * as "edits". */
ambimt_status ambimt_normalize(ambimt_engine engine, const ambimt_string *texts, size_t count,
                               const ambimt_call *call, ambimt_result *result, ambimt_error *error);

/* Says how well Japanese will translate, without translating it. An item's text
 * is its suitability in digits; its JSON has the "reasons". */
ambimt_status ambimt_score(ambimt_engine engine, const ambimt_string *texts, size_t count,
                           const ambimt_call *call, ambimt_result *result, ambimt_error *error);

/* For use around another translator. An item's text has a stand-in for each rare
 * name and each piece of literal text; its annotations are the names that were
 * found; its JSON has the "plan" that undoes the swap. */
ambimt_status ambimt_substitute_names(ambimt_engine engine, const ambimt_string *texts, size_t count,
                                      const ambimt_call *call, ambimt_result *result,
                                      ambimt_error *error);

/* texts are the other translator's output, and the option "plans" has a plan for
 * each. An item's text has the names back; its JSON lists as "problems" each
 * stand-in that was lost or doubled. With one plan and the option "scores", the
 * texts are rivals, and the one item is the best that restores. */
ambimt_status ambimt_restore(ambimt_engine engine, const ambimt_string *texts, size_t count,
                             const ambimt_call *call, ambimt_result *result, ambimt_error *error);

/* ---- Streams ---- */

/* A stream translates text while it is still arriving. options are a call's,
 * and "latency". The stream may outlive its engine's handle. */
ambimt_status ambimt_stream_open(ambimt_engine engine, const char *options, ambimt_stream *stream,
                                 ambimt_error *error);

/* Adds text, which may end inside a word or a character, and translates what it
 * can. call may be NULL, and takes no options. Text is kept when the call is
 * cancelled or times out, and the next push or flush goes on with it. */
ambimt_status ambimt_stream_push(ambimt_stream stream, const char *data, size_t size,
                                 const ambimt_call *call, ambimt_error *error);

/* Ends the utterance and commits the rest of it. More may be pushed afterwards. */
ambimt_status ambimt_stream_flush(ambimt_stream stream, const ambimt_call *call, ambimt_error *error);

/* Gives a result of one item, without translating. Its text is what was
 * committed since the last pull, and is never taken back. Its JSON also has
 * "tentative", a guess at what follows, and "read", the words consumed. */
ambimt_status ambimt_stream_pull(ambimt_stream stream, ambimt_result *result, ambimt_error *error);

ambimt_status ambimt_stream_close(ambimt_stream stream);

/* ---- Results ---- */

ambimt_status ambimt_result_count(ambimt_result result, size_t *count, ambimt_error *error);

/* Returns the item's own status, with its message in error. */
ambimt_status ambimt_result_status(ambimt_result result, size_t item, ambimt_error *error);

/* This and the three after it return the item's own status if it failed. */
ambimt_status ambimt_result_text(ambimt_result result, size_t item, ambimt_string *text,
                                 ambimt_error *error);

/* Each is from 0 to 1, or -1 if the call did not compute it. */
typedef struct {
  float suitability; /* The probability that Japanese translates well. 0.5 is the boundary. */
  float confidence;  /* The chrF that such a translation has on average. */
} ambimt_trust;

ambimt_status ambimt_result_trust(ambimt_result result, size_t item, ambimt_trust *trust,
                                  ambimt_error *error);

/* What was decided about the bytes from start up to end of an item. */
typedef struct {
  size_t size; /* Set this to sizeof(ambimt_annotation). */
  size_t start, end;
  ambimt_string kind, target;
  float confidence;
  int32_t firm; /* 1 if the translation must have the target, 0 for a suggestion. */
} ambimt_annotation;

ambimt_status ambimt_result_annotation_count(ambimt_result result, size_t item, size_t *count,
                                             ambimt_error *error);
ambimt_status ambimt_result_annotation(ambimt_result result, size_t item, size_t index,
                                       ambimt_annotation *annotation, ambimt_error *error);

/* Everything about an item as a JSON object, or with AMBIMT_ALL an array with each item on a line. */
#define AMBIMT_ALL SIZE_MAX
ambimt_status ambimt_result_json(ambimt_result result, size_t item, ambimt_string *json,
                                 ambimt_error *error);

ambimt_status ambimt_result_free(ambimt_result result);

#ifdef __cplusplus
}
#endif

#endif
