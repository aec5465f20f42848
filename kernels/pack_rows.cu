// Packs count rows for tensor cores (packed.cuh), stride bytes apart and padded
// with zeros. packed is null for bytes that need no padding. A team takes a row.
//
// Floor: reads each row once and writes it once; 5 float64 operations a value.
#include "distance.cuh"
#include "packed.cuh"

KERNEL pack_rows(const void* cells, const float* offsets, int64_t columns, int64_t count, double scale, int64_t stride,
                 uint8_t* packed, RowTerms* terms) {
  FOR_EACH_TEAM(row, count) {
    double term = 0, drift = 0;
    if (offsets) {
      for (int64_t j = team_member(); j < stride; j += team_threads) {
        const uint8_t value = j < columns ? static_cast<const uint8_t*>(cells)[row * columns + j] : 0;
        if (packed) packed[row * stride + j] = value;
        term += value * (value - 2 * Bytes::least);
      }
    } else {
      uint16_t* halves = reinterpret_cast<uint16_t*>(packed + row * stride);
      for (int64_t j = team_member(); j < stride / 2; j += team_threads) {
        const double value = j < columns ? static_cast<const float*>(cells)[row * columns + j] * scale : 0;
        const double rounded = Halves::store(value, halves[j]);
        term += rounded * rounded;
        drift += (value - rounded) * (value - rounded);
      }
    }
    const RowTerms sums{team_sum(term), sqrt(team_sum(drift))};
    if (team_member() == 0) terms[row] = sums;
  }
}
