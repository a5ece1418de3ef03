/* The C API's failure paths, and its life in a host that forks and closes at bad moments. */
#include <ambimt.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define TEXT(s) {s, sizeof s - 1}
enum { MANY = 600 };

static ambimt_engine engine;
static ambimt_error error;
static ambimt_string many[MANY];

static void items(void) {
  ambimt_string texts[] = {TEXT("犬が3匹いる。"), TEXT("犬\xff"), {NULL, 5}, {NULL, 0}, {"", SIZE_MAX}, TEXT("\0")}, text;
  ambimt_status want[] = {AMBIMT_OK, AMBIMT_INVALID_TEXT, AMBIMT_INVALID_ARGUMENT, AMBIMT_OK, AMBIMT_TOO_LARGE, AMBIMT_OK};
  ambimt_result result;
  size_t count;
  CHECK(!ambimt_translate(engine, texts, 6, NULL, &result, &error));
  CHECK(!ambimt_result_count(result, &count, NULL) && count == 6);
  for (size_t i = 0; i < count; i++) CHECK(ambimt_result_status(result, i, NULL) == want[i]);
  CHECK(ambimt_result_text(result, 1, &text, &error) == AMBIMT_INVALID_TEXT && strstr(error.message, "byte 3"));
  CHECK(!ambimt_result_text(result, 0, &text, NULL) && strstr(text.data, "dog") && text.size == strlen(text.data));
  CHECK(!ambimt_result_text(result, 5, &text, NULL) && text.size == 1);
  CHECK(!ambimt_result_json(result, 1, &text, NULL) && strstr(text.data, "\"status\":2"));
  CHECK(!ambimt_result_json(result, AMBIMT_ALL, &text, NULL) && text.data[0] == '[');
  CHECK(ambimt_result_text(result, 6, &text, NULL) == AMBIMT_INVALID_ARGUMENT);
  CHECK(ambimt_result_text(result, 0, NULL, NULL) == AMBIMT_INVALID_ARGUMENT);
  ambimt_annotation a = {.size = sizeof a};
  CHECK(!ambimt_result_annotation(result, 0, 0, &a, NULL) && !strcmp(a.kind.data, "number") && a.start == 6 && a.end == 7 && a.firm);
  CHECK(ambimt_result_annotation(result, 0, 99, &a, NULL) == AMBIMT_INVALID_ARGUMENT);
  CHECK(ambimt_close(result) == AMBIMT_BAD_HANDLE && !ambimt_result_free(result));
  CHECK(ambimt_result_free(result) == AMBIMT_BAD_HANDLE && ambimt_result_count(result, &count, NULL) == AMBIMT_BAD_HANDLE);
}

static void bad_arguments(void) {
  ambimt_engine other;
  ambimt_result result;
  ambimt_call call = {.size = 1};
  CHECK(ambimt_open(NULL, NULL, NULL) == AMBIMT_INVALID_ARGUMENT);
  CHECK(ambimt_open("{\"thread\": 1}", &other, &error) == AMBIMT_INVALID_ARGUMENT && strstr(error.message, "\"threads\"") && !other);
  CHECK(ambimt_open("{\"glossary\": \"no/such.tsv\"}", &other, NULL) == AMBIMT_IO);
  CHECK(ambimt_open("{\"isa\": \"mmx\"}", &other, &error) == AMBIMT_UNSUPPORTED && error.status == AMBIMT_UNSUPPORTED);
  CHECK(ambimt_translate(engine, NULL, 1, NULL, &result, NULL) == AMBIMT_INVALID_ARGUMENT && !result);
  CHECK(ambimt_translate(engine, many, 1, NULL, NULL, NULL) == AMBIMT_INVALID_ARGUMENT);
  CHECK(ambimt_translate(engine, many, SIZE_MAX, NULL, &result, NULL) == AMBIMT_TOO_LARGE);
  CHECK(ambimt_translate(engine, many, 1, &call, &result, NULL) == AMBIMT_INVALID_ARGUMENT);
  CHECK(ambimt_tokenize(0, many, 1, NULL, &result, NULL) == AMBIMT_BAD_HANDLE);
  CHECK(ambimt_stream_push(engine, "a", 1, NULL, NULL) == AMBIMT_BAD_HANDLE);
  CHECK(!ambimt_translate(engine, NULL, 0, NULL, &result, NULL) && !ambimt_result_free(result));
  CHECK(!ambimt_close(0) && !ambimt_result_free(0) && !ambimt_cancel_free(0) && !ambimt_stream_close(0));
  CHECK(!strcmp(ambimt_status_name(AMBIMT_FORKED), "AMBIMT_FORKED") && ambimt_status_name(-1));
}

typedef struct {
  ambimt_call call;
  ambimt_status status;
  uint64_t progress;
} long_call;

static void *run_long_call(void *argument) {
  long_call *c = argument;
  ambimt_result result;
  c->status = ambimt_translate(engine, many, MANY, &c->call, &result, NULL);
  ambimt_result_free(result);
  return NULL;
}

/* Runs a long call, and does something to a handle once that is under way. */
static ambimt_status during_a_call(ambimt_cancel token, ambimt_status (*act)(uint64_t), uint64_t handle) {
  long_call c = {{.size = sizeof c.call, .cancel = token, .progress = &c.progress}, 0, 0};
  pthread_t thread;
  CHECK(!pthread_create(&thread, NULL, run_long_call, &c));
  while (!__atomic_load_n(&c.progress, __ATOMIC_RELAXED)) usleep(200);
  CHECK(!act(handle) && !pthread_join(thread, NULL));
  CHECK(c.status || c.progress == MANY * many[0].size);
  return c.status;
}

static void stopping(void) {
  ambimt_cancel token;
  long_call timed = {{.size = sizeof timed.call, .timeout_ms = 1}, 0, 0};
  run_long_call(&timed);
  CHECK(timed.status == AMBIMT_TIMED_OUT);
  CHECK(!ambimt_cancel_new(&token) && during_a_call(token, ambimt_cancel_trigger, token) == AMBIMT_CANCELLED);
  CHECK(!ambimt_cancel_free(token) && ambimt_cancel_trigger(token) == AMBIMT_BAD_HANDLE);
}

static void forking(void) {
  int status;
  ambimt_result result;
  if (!fork()) _exit(ambimt_translate(engine, many, 1, NULL, &result, &error) != AMBIMT_FORKED || !strstr(error.message, "fork"));
  CHECK(wait(&status) > 0 && status == 0);
}

int main(void) {
  for (int i = 0; i < MANY; i++) many[i] = (ambimt_string)TEXT("長い文章を少しずつ訳しています。");
  CHECK(!ambimt_open("{\"threads\": 2}", &engine, &error));
  items();
  bad_arguments();
  stopping();
  forking();
  CHECK(during_a_call(0, ambimt_close, engine) == AMBIMT_OK);
  CHECK(ambimt_close(engine) == AMBIMT_BAD_HANDLE && ambimt_open_handles() == 0);
  return 0;
}
