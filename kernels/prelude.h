/* What each instruction set's file needs first. It defines TARGET before this. */
#include <string.h>

#include "kernels.h"

#define INLINE static inline __attribute__((always_inline)) TARGET
#define KERNEL static TARGET
#define UNROLL _Pragma("GCC unroll 16")

/* Ties go to even, as in the vector conversions. |x| must be under 2^22. */
INLINE int32_t nearest_int(float x) { return (int32_t)((x + 12582912.0f) - 12582912.0f); }

INLINE int32_t four_bytes(const uint8_t *p) {
  int32_t x;
  memcpy(&x, p, sizeof x);
  return x;
}
