// Adds one group's spread sheet of units x width to the units' totals, times
// the group's weight on each unit; null weights are 1.
//
// Floor: reads 16 and writes 8 bytes a value; 2 float64 operations a value.
#include "threads.cuh"

KERNEL add_group(const double* sheet, int64_t units, int64_t width, const double* weights, double* totals) {
  FOR_EACH(i, units * width) totals[i] += weights ? weights[i / width] * sheet[i] : sheet[i];
}
