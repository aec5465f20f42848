// Packs count points for tensor cores (neighbours.cuh), in lines of stride bytes
// padded with zeros, and raises limits, which start at 0. The lines that fill the
// last tile score +Inf. A team takes a point.
//
// Floor: reads 8 bytes a value and writes 2; 6 float64 operations a value.
#include "distance.cuh"
#include "neighbours.cuh"

KERNEL pack_points(const double* points, const double* lifts, int64_t columns, int64_t count, int64_t stride,
                   uint8_t* lines, float* biases, PointLimits* limits) {
  FOR_EACH_TEAM(point, (count + tile_points - 1) / tile_points * tile_points) {
    uint16_t* halves = reinterpret_cast<uint16_t*>(lines + line_of_point(point) * stride);
    double norm = 0, drift = 0;
    for (int64_t j = team_member(); j < stride / 2; j += team_threads) {
      const double value = point < count && j < columns ? points[point * columns + j] : 0;
      const double moved = value - Halves::store(value * packed_unit, halves[j]) * (1 / packed_unit);
      norm += value * value;
      drift += moved * moved;
    }
    norm = team_sum(norm);
    drift = team_sum(drift);
    if (team_member() != 0) continue;
    biases[point] = point < count ? float(norm + lifts[point]) : INFINITY;
    atomic_raise(&limits->length, sqrt(norm));
    atomic_raise(&limits->drift, sqrt(drift));
  }
}
