/* exp and the activations built on it. */

/* Relative error under 4e-6. Below -80 it stays at exp(-80), clear of subnormals. */
INLINE vec exponential(vec x) {
  x = smaller(larger(x, splat(-80.0f)), splat(80.0f));
  ivec n = nearest(mul(x, splat(1.44269504f)));
  vec whole = to_float(n);
  vec r = add(sub(x, mul(whole, splat(0.693359375f))), mul(whole, splat(2.12194440e-4f)));
  vec p = add(mul(r, splat(1.0f / 120)), splat(1.0f / 24));
  p = add(mul(p, r), splat(1.0f / 6));
  p = add(mul(p, r), splat(0.5f));
  p = add(mul(p, r), splat(1.0f));
  p = add(mul(p, r), splat(1.0f));
  return mul(p, from_exponent(iadd(n, isplat(127))));
}

INLINE vec activate(vec x, int act) {
  if (act == ACT_NONE) return x;
  if (act == ACT_RELU) return larger(x, splat(0.0f));
  vec slope = splat(-1.0f);
  if (act == ACT_GELU) { /* The normal distribution as a logistic curve, to 3e-5. */
    vec square = smaller(mul(x, x), splat(49.0f));
    slope = sub(mul(square, sub(mul(square, splat(7.0303e-4f)), splat(0.0740113f))), splat(1.5950158f));
  }
  return divide(x, add(splat(1.0f), exponential(mul(x, slope))));
}
