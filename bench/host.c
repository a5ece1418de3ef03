/* Usage: host SENTENCE CALLS. Prints the milliseconds of each call from C. */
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

int main(int argc, char **argv) {
  ambimt_engine engine;
  if (argc != 3 || ambimt_open("{\"threads\": 1}", &engine, NULL)) return 1;
  ambimt_string text = {argv[1], strlen(argv[1])}, output;
  for (int calls = atoi(argv[2]); calls > 0; calls--) {
    double start = now();
    ambimt_result result;
    if (ambimt_translate(engine, &text, 1, NULL, &result, NULL) || ambimt_result_text(result, 0, &output, NULL)) return 1;
    ambimt_result_free(result);
    printf("%f\n", now() - start);
  }
  return ambimt_close(engine);
}
