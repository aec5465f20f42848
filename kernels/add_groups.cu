// Adds the spread sheets of some groups, each of units x width, to the units'
// totals in the groups' order, times each group's weight on each unit. Null
// weights are 1, and a sheet is not read where its weight is 0.
//
// Floor: reads 8 bytes and takes 2 float64 operations for each value that has
// weight; reads and writes the totals.
#include "threads.cuh"

KERNEL add_groups(const double* sheets, int64_t groups, int64_t units, int64_t width, const double* weights,
                  double* totals) {
  FOR_EACH(i, units * width) {
    const int64_t unit = i / width;
    double total = totals[i];
    for (int64_t group = 0; group < groups; group++) {
      const double weight = weights ? weights[group * units + unit] : 1;
      if (weight != 0) total += weight * sheets[group * units * width + i];
    }
    totals[i] = total;
  }
}
