/* The exported functions. Each makes sure that Go can run, and then calls it. */
#define _XOPEN_SOURCE 700
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "_cgo_export.h"

static int forked;

static void note_fork(void) { forked = 1; }

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, note_fork); }

/* Only the forking thread lives on in a child, so Go's runtime would wait for ever. */
static ambimt_status refuse(ambimt_error *error) {
  if (error) {
    error->status = AMBIMT_FORKED;
    strcpy(error->message,
           "ambimt cannot run in the child of a fork that came after it was loaded; start workers "
           "with spawn or exec, or load the library only in the child");
  }
  return AMBIMT_FORKED;
}

#define GO(error, call) (forked ? refuse(error) : (call))

/* A handler that the host set after loading may be run on one of Go's threads, where it must be
 * on the signal stack: a goroutine's own is too small. Go mends only those set before it started. */
static void mend_handlers(void) {
  static const int usual[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGUSR1, SIGUSR2,
                              SIGALRM, SIGTERM, SIGCHLD, SIGCONT, SIGWINCH};
  for (size_t i = 0; i < sizeof usual / sizeof *usual; i++) {
    struct sigaction action;
    if (sigaction(usual[i], NULL, &action) || action.sa_flags & SA_ONSTACK) continue;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) continue;
    action.sa_flags |= SA_ONSTACK;
    sigaction(usual[i], &action, NULL);
  }
}

const char *ambimt_status_name(ambimt_status status) {
#define NAME(status) [status] = #status
  static const char *const names[] = {
      NAME(AMBIMT_OK),        NAME(AMBIMT_INVALID_ARGUMENT), NAME(AMBIMT_INVALID_TEXT), NAME(AMBIMT_BAD_HANDLE),
      NAME(AMBIMT_BAD_MODEL), NAME(AMBIMT_TOO_LARGE),        NAME(AMBIMT_CANCELLED),    NAME(AMBIMT_TIMED_OUT),
      NAME(AMBIMT_IO),        NAME(AMBIMT_UNSUPPORTED),      NAME(AMBIMT_FORKED),       NAME(AMBIMT_INTERNAL)};
  return status >= 0 && (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}

const char *ambimt_version(void) { return forked ? "" : goVersion(); }

uint64_t ambimt_open_handles(void) { return forked ? 0 : goOpenHandles(); }

ambimt_status ambimt_open(const char *config, ambimt_engine *engine, ambimt_error *error) {
  if (engine) *engine = 0;
  return GO(error, (mend_handlers(), goOpen((char *)config, engine, error)));
}

ambimt_status ambimt_close(ambimt_engine engine) { return engine ? GO(NULL, goClose(engine)) : AMBIMT_OK; }

ambimt_status ambimt_cancel_new(ambimt_cancel *token) { return GO(NULL, goCancelNew(token)); }

ambimt_status ambimt_cancel_trigger(ambimt_cancel token) { return GO(NULL, goCancelTrigger(token)); }

ambimt_status ambimt_cancel_free(ambimt_cancel token) { return token ? GO(NULL, goCancelFree(token)) : AMBIMT_OK; }

#define BATCH(name, method)                                                                       \
  ambimt_status name(ambimt_engine engine, const ambimt_string *texts, size_t count,              \
                     const ambimt_call *call, ambimt_result *result, ambimt_error *error) {       \
    if (result) *result = 0;                                                                      \
    return GO(error, (mend_handlers(), goBatch(method, engine, (ambimt_string *)texts, count,     \
                                               (ambimt_call *)call, result, error)));             \
  }

BATCH(ambimt_translate, METHOD_TRANSLATE)
BATCH(ambimt_tokenize, METHOD_TOKENIZE)
BATCH(ambimt_substitute_names, METHOD_SUBSTITUTE_NAMES)
BATCH(ambimt_restore, METHOD_RESTORE)
BATCH(ambimt_score, METHOD_SCORE)
BATCH(ambimt_tag_senses, METHOD_TAG_SENSES)
BATCH(ambimt_normalize, METHOD_NORMALIZE)

ambimt_status ambimt_stream_open(ambimt_engine engine, const char *options, ambimt_stream *stream, ambimt_error *error) {
  if (stream) *stream = 0;
  return GO(error, goStreamOpen(engine, (char *)options, stream, error));
}

ambimt_status ambimt_stream_push(ambimt_stream stream, const char *data, size_t size, const ambimt_call *call,
                                 ambimt_error *error) {
  return GO(error, (mend_handlers(), goStreamPush(stream, (char *)data, size, (ambimt_call *)call, error)));
}

ambimt_status ambimt_stream_flush(ambimt_stream stream, const ambimt_call *call, ambimt_error *error) {
  return GO(error, goStreamFlush(stream, (ambimt_call *)call, error));
}

ambimt_status ambimt_stream_pull(ambimt_stream stream, ambimt_result *result, ambimt_error *error) {
  if (result) *result = 0;
  return GO(error, goStreamPull(stream, result, error));
}

ambimt_status ambimt_stream_close(ambimt_stream stream) { return stream ? GO(NULL, goStreamClose(stream)) : AMBIMT_OK; }

ambimt_status ambimt_result_count(ambimt_result result, size_t *count, ambimt_error *error) {
  return GO(error, goResultCount(result, count, error));
}

ambimt_status ambimt_result_status(ambimt_result result, size_t item, ambimt_error *error) {
  size_t ignored;
  return ambimt_result_annotation_count(result, item, &ignored, error);
}

ambimt_status ambimt_result_text(ambimt_result result, size_t item, ambimt_string *text, ambimt_error *error) {
  return GO(error, goResultText(result, item, text, error));
}

ambimt_status ambimt_result_trust(ambimt_result result, size_t item, ambimt_trust *trust, ambimt_error *error) {
  return GO(error, goResultTrust(result, item, trust, error));
}

ambimt_status ambimt_result_annotation_count(ambimt_result result, size_t item, size_t *count, ambimt_error *error) {
  return GO(error, goResultAnnotationCount(result, item, count, error));
}

ambimt_status ambimt_result_annotation(ambimt_result result, size_t item, size_t index,
                                       ambimt_annotation *annotation, ambimt_error *error) {
  return GO(error, goResultAnnotation(result, item, index, annotation, error));
}

ambimt_status ambimt_result_json(ambimt_result result, size_t item, ambimt_string *json, ambimt_error *error) {
  return GO(error, goResultJSON(result, item, json, error));
}

ambimt_status ambimt_result_free(ambimt_result result) { return result ? GO(NULL, goResultFree(result)) : AMBIMT_OK; }
