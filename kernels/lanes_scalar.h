/* Sixteen lanes in plain C: the definition that the vector forms must equal. */
#include <string.h>

typedef struct { float v[LANES]; } vec;
typedef struct { int32_t v[LANES]; } ivec;

#define EACH(type, value) \
  type r; \
  for (int i = 0; i < LANES; i++) r.v[i] = (value); \
  return r

INLINE vec load(const float *p) { EACH(vec, p[i]); }
INLINE void store(float *p, vec a) { memcpy(p, a.v, sizeof a.v); }
INLINE vec splat(float x) { EACH(vec, x); }
INLINE vec add(vec a, vec b) { EACH(vec, a.v[i] + b.v[i]); }
INLINE vec sub(vec a, vec b) { EACH(vec, a.v[i] - b.v[i]); }
INLINE vec mul(vec a, vec b) { EACH(vec, a.v[i] * b.v[i]); }
INLINE vec divide(vec a, vec b) { EACH(vec, a.v[i] / b.v[i]); }
INLINE vec larger(vec a, vec b) { EACH(vec, a.v[i] > b.v[i] ? a.v[i] : b.v[i]); }
INLINE vec smaller(vec a, vec b) { EACH(vec, a.v[i] < b.v[i] ? a.v[i] : b.v[i]); }
INLINE ivec iload(const int32_t *p) { EACH(ivec, p[i]); }
INLINE ivec isplat(int32_t x) { EACH(ivec, x); }
INLINE ivec iadd(ivec a, ivec b) { EACH(ivec, a.v[i] + b.v[i]); }
INLINE ivec imul(ivec a, ivec b) { EACH(ivec, a.v[i] * b.v[i]); }
INLINE ivec nearest(vec a) { EACH(ivec, nearest_int(a.v[i])); }
INLINE vec to_float(ivec a) { EACH(vec, (float)a.v[i]); }
INLINE ivec load_bytes(const int8_t *p) { EACH(ivec, p[i]); }

INLINE void store_bytes(uint8_t *p, ivec a) {
  for (int i = 0; i < LANES; i++) p[i] = (uint8_t)a.v[i];
}

/* The float whose exponent field is a and whose fraction is zero. */
INLINE vec from_exponent(ivec a) {
  vec r;
  for (int i = 0; i < LANES; i++) a.v[i] <<= 23;
  memcpy(r.v, a.v, sizeof r.v);
  return r;
}

INLINE int any_above(vec a, float x) {
  int found = 0;
  for (int i = 0; i < LANES; i++) found |= a.v[i] > x;
  return found;
}

INLINE float fold_sum(vec a) {
  for (int half = LANES / 2; half; half /= 2)
    for (int i = 0; i < half; i++) a.v[i] += a.v[i + half];
  return a.v[0];
}

INLINE float fold_max(vec a) {
  for (int i = 1; i < LANES; i++) a.v[0] = a.v[i] > a.v[0] ? a.v[i] : a.v[0];
  return a.v[0];
}
