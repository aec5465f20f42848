// Sets each prototype to its unit's total over its weight, the last column of
// totals, and reports that weight and the squared distance moved. A team takes
// a unit.
//
// Floor: reads 12 and writes 4 bytes a value; a float64 division and 3 other
// operations a value.
#include "distance.cuh"

KERNEL move_prototypes(const double* totals, int64_t units, int64_t columns, double least_weight, float* prototypes,
                       double* weights, double* shifts) {
  FOR_EACH_TEAM(unit, units) {
    const double* total = totals + unit * (columns + 1);
    const double weight = total[columns];
    float* prototype = prototypes + unit * columns;
    const auto move = [&](int64_t j) {
      const float before = prototype[j];
      prototype[j] = float(total[j] / weight);
      return double(before) - double(prototype[j]);
    };
    const double shift = weight < least_weight ? 0 : team_distance(columns, move);
    if (team_member() == 0) weights[unit] = weight, shifts[unit] = shift;
  }
}
