/* Sixteen lanes as four NEON registers. */
typedef struct { float32x4_t v[4]; } vec;
typedef struct { int32x4_t v[4]; } ivec;

#define EACH(type, value) \
  type r; \
  UNROLL for (int i = 0; i < 4; i++) r.v[i] = (value); \
  return r

INLINE vec load(const float *p) { EACH(vec, vld1q_f32(p + 4 * i)); }
INLINE vec splat(float x) { EACH(vec, vdupq_n_f32(x)); }
INLINE vec add(vec a, vec b) { EACH(vec, vaddq_f32(a.v[i], b.v[i])); }
INLINE vec sub(vec a, vec b) { EACH(vec, vsubq_f32(a.v[i], b.v[i])); }
INLINE vec mul(vec a, vec b) { EACH(vec, vmulq_f32(a.v[i], b.v[i])); }
INLINE vec divide(vec a, vec b) { EACH(vec, vdivq_f32(a.v[i], b.v[i])); }
INLINE vec larger(vec a, vec b) { EACH(vec, vmaxq_f32(a.v[i], b.v[i])); }
INLINE vec smaller(vec a, vec b) { EACH(vec, vminq_f32(a.v[i], b.v[i])); }
INLINE ivec iload(const int32_t *p) { EACH(ivec, vld1q_s32(p + 4 * i)); }
INLINE ivec isplat(int32_t x) { EACH(ivec, vdupq_n_s32(x)); }
INLINE ivec iadd(ivec a, ivec b) { EACH(ivec, vaddq_s32(a.v[i], b.v[i])); }
INLINE ivec imul(ivec a, ivec b) { EACH(ivec, vmulq_s32(a.v[i], b.v[i])); }
INLINE ivec nearest(vec a) { EACH(ivec, vcvtnq_s32_f32(a.v[i])); }
INLINE vec to_float(ivec a) { EACH(vec, vcvtq_f32_s32(a.v[i])); }
INLINE vec from_exponent(ivec a) { EACH(vec, vreinterpretq_f32_s32(vshlq_n_s32(a.v[i], 23))); }

INLINE void store(float *p, vec a) {
  UNROLL for (int i = 0; i < 4; i++) vst1q_f32(p + 4 * i, a.v[i]);
}

INLINE ivec load_bytes(const int8_t *p) {
  int16x8_t lo = vmovl_s8(vld1_s8(p)), hi = vmovl_s8(vld1_s8(p + 8));
  return (ivec){{vmovl_s16(vget_low_s16(lo)), vmovl_high_s16(lo), vmovl_s16(vget_low_s16(hi)),
                 vmovl_high_s16(hi)}};
}

INLINE void store_bytes(uint8_t *p, ivec a) {
  int16x8_t lo = vmovn_high_s32(vmovn_s32(a.v[0]), a.v[1]);
  int16x8_t hi = vmovn_high_s32(vmovn_s32(a.v[2]), a.v[3]);
  vst1q_u8(p, vqmovun_high_s16(vqmovun_s16(lo), hi));
}

INLINE float fold_sum(vec a) {
  float32x4_t x = vaddq_f32(vaddq_f32(a.v[0], a.v[2]), vaddq_f32(a.v[1], a.v[3]));
  return vaddv_f32(vadd_f32(vget_low_f32(x), vget_high_f32(x)));
}

INLINE float fold_max(vec a) {
  return vmaxvq_f32(vmaxq_f32(vmaxq_f32(a.v[0], a.v[2]), vmaxq_f32(a.v[1], a.v[3])));
}

INLINE int any_above(vec a, float x) { return fold_max(a) > x; }
