// Computes where each unit's float32 score starts, and the largest squared
// norm of any prototype, which must be zeroed first. A team takes a unit.
//
// Floor: reads 4·units·columns bytes; 2·units·columns float64 operations.
#include "bound.cuh"
#include "distance.cuh"

KERNEL bias_prototypes(const float* prototypes, int64_t units, int64_t columns, double slack, float* biases,
                       double* largest_norm) {
  FOR_EACH_TEAM(unit, units) {
    const float* prototype = prototypes + unit * columns;
    double norm = team_distance(columns, [&](int64_t j) { return double(prototype[j]); });
    if (team_member() == 0) {
      biases[unit] = Bound{slack, 0}.bias(norm);
      atomic_raise(largest_norm, norm);
    }
  }
}
