/* What each instruction set's file needs first. It defines TARGET before this. */
#include <string.h>

#include "kernels.h"

#define INLINE static inline __attribute__((always_inline)) TARGET
#define KERNEL static TARGET
#define UNROLL _Pragma("GCC unroll 16")

/* Ties go to even, as in the vector conversions. |x| must be under 2^22. */
INLINE int32_t nearest_int(float x) { return (int32_t)((x + 12582912.0f) - 12582912.0f); }

/* A layer's weights are seldom in the core's cache. The tiles that share one run of them fetch the
 * next run between them, so that the wait is spread under their arithmetic. */
typedef struct { uintptr_t at, step; } ahead;

INLINE void fetch(ahead *next, int panels) {
  UNROLL for (int p = 0; p < panels; p++, next->at += next->step) __builtin_prefetch((const void *)next->at, 0, 2);
}

INLINE int32_t four_bytes(const uint8_t *p) {
  int32_t x;
  memcpy(&x, p, sizeof x);
  return x;
}
