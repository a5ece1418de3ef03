/* Usage: host FEATURE FORMAT FILE CALLS. Prints the milliseconds of each call on the file: on its
 * lines, or with a FORMAT other than "text" on all of it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ambimt.h"

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec * 1e3 + (double)t.tv_nsec / 1e6;
}

static ambimt_status stream(ambimt_engine engine, const ambimt_string *texts, size_t count, const ambimt_call *call,
                            ambimt_result *result, ambimt_error *error) {
  ambimt_stream own;
  ambimt_status status = ambimt_stream_open(engine, call->options, &own, error);
  for (size_t i = 0; i < count && !status; i++) status = ambimt_stream_push(own, texts[i].data, texts[i].size + 1, NULL, error);
  if (!status) status = ambimt_stream_pull(own, result, error);
  ambimt_stream_close(own);
  return status;
}

static const struct {
  const char *name;
  __typeof__(stream) *call;
} features[] = {{"tokenize", ambimt_tokenize}, {"senses", ambimt_tag_senses},    {"names", ambimt_substitute_names},
                {"score", ambimt_score},       {"normalize", ambimt_normalize}, {"stream", stream},
                {"translate", ambimt_translate}};

static char data[64 << 20];
static ambimt_string texts[1 << 20];

int main(int argc, char **argv) {
  ambimt_engine engine;
  FILE *file = argc == 5 ? fopen(argv[3], "rb") : NULL;
  if (!file || ambimt_open(NULL, &engine, NULL)) return 1;
  size_t size = fread(data, 1, sizeof data, file), count = 0, feature = 0;
  while (feature + 1 < sizeof features / sizeof *features && strcmp(features[feature].name, argv[1])) feature++;
  if (strcmp(argv[2], "text")) texts[count++] = (ambimt_string){data, size};
  for (char *line = data, *end; !strcmp(argv[2], "text") && count < 1 << 20 && (end = strchr(line, '\n')); line = end + 1)
    texts[count++] = (ambimt_string){line, (size_t)(end - line)};
  char options[64];
  snprintf(options, sizeof options, "{\"format\": \"%.8s\"}", argv[2]);
  ambimt_call call = {.size = sizeof call, .options = options};
  for (int calls = atoi(argv[4]); calls > 0; calls--) {
    double start = now();
    ambimt_result result;
    ambimt_string output;
    if (features[feature].call(engine, texts, count, &call, &result, NULL) || ambimt_result_text(result, 0, &output, NULL)) return 1;
    ambimt_result_free(result);
    printf("%f\n", now() - start);
  }
  return ambimt_close(engine);
}
