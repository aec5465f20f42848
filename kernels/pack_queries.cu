// Packs the locations of count queries for tensor cores, each by a power of two of
// its own, and finds the terms of their bounds (neighbours.cuh). A team takes a query.
//
// Floor: reads 16 bytes a column and writes 2; about 16 float64 operations a column.
#include "distance.cuh"
#include "neighbours.cuh"

namespace packing_queries {

// Within these sizes a score neither overflows float32 nor loses its factor.
constexpr double least_size = 0x1p-60, greatest_size = 0x1p60;

// Returns a power of two that is over the value, by at most a factor of two.
__device__ inline double power_over(float value) { return 2 * double(__uint_as_float(__float_as_uint(value) & 0x7f800000)); }

}  // namespace packing_queries

KERNEL pack_queries(const double* queries, int64_t columns, int64_t count, int64_t stride, const PointLimits* limits,
                    uint8_t* packed, QueryTerms* terms) {
  using namespace packing_queries;
  FOR_EACH_TEAM(index, count) {
    const Query q(queries, index, columns);
    const double length = sqrt(team_distance(columns, [&](int64_t j) { return q.from[j] + q.offset[j]; }));
    const double from_length = sqrt(team_distance(columns, [&](int64_t j) { return q.from[j]; }));
    const double offset_length = sqrt(team_distance(columns, [&](int64_t j) { return q.offset[j]; }));
    const double unit = power_over(float(lesser(greater(length, least_size), greatest_size))) / packed_unit;
    const double per_unit = 1 / unit;

    uint16_t* halves = reinterpret_cast<uint16_t*>(packed + index * stride);
    double shift = 0, drift = 0;
    for (int64_t j = team_member(); j < stride / 2; j += team_threads) {
      const double from = j < columns ? q.from[j] : 0, offset = j < columns ? q.offset[j] : 0;
      const double moved = (from + offset) - Halves::store((from + offset) * per_unit, halves[j]) * unit;
      shift += from * (from + 2 * offset);
      drift += moved * moved;
    }
    shift = team_sum(shift);
    drift = sqrt(team_sum(drift));

    const double packed_length = length + drift, farthest = limits->length + limits->drift;
    const double of_packing = 2 * (drift * limits->length + packed_length * limits->drift);
    // The slack has room for rounding the bias and the score, and the last term for their underflow.
    const double of_float32 = Halves::slack(columns) * farthest * (farthest + 2 * packed_length) + 0x1p-120;
    const double edge = limits->length + from_length;
    const double of_float64 = double(columns + 8) * 0x1p-50 * edge * (edge + 2 * offset_length);
    const double doubt = (of_packing + of_float32 + of_float64) * (1 + 0x1p-30);
    if (team_member() == 0) terms[index] = {-2 * unit / packed_unit, shift, doubt};
  }
}
