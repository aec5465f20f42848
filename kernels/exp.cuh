// Twins of exact.Exp and exact.Log, operation for operation, for the arguments
// that a softmax gives them. CUDA's own exp and log round differently.
#pragma once
#include "threads.cuh"

constexpr double ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;

// x is at most 0.
__device__ inline double exact_exp(double x) {
  if (!(x >= -746)) return x < 0 ? 0 : x;  // NaN stays NaN
  constexpr double log2_e = 0x1.71547652b82fep0;
  constexpr double inverse_factorials[] = {
      1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040,
      1.0 / 720,        1.0 / 120,       1.0 / 24,       1.0 / 6,       1.0 / 2,      1,           1};
  const double k = rint(x * log2_e);
  const double r = (x - k * ln2_high) - k * ln2_low;
  double series = 0;
#pragma unroll
  for (double coefficient : inverse_factorials) series = series * r + coefficient;
  return ldexp(series, int(k));
}

// x is at least 1.
__device__ inline double exact_log(double x) {
  constexpr double root_half = 0x1.6a09e667f3bcdp-1;
  int exponent;
  double fraction = frexp(x, &exponent);
  if (fraction < root_half) fraction += fraction, exponent--;
  const double s = (fraction - 1) / (fraction + 1), square = s * s;
  double series = 0;
#pragma unroll
  for (int power = 23; power > 0; power -= 2) series = series * square + 2.0 / power;
  return exponent * ln2_high + (s * series + exponent * ln2_low);
}
