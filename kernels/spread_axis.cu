// Spreads the sheets of some groups, cells x width in all, along one axis of the
// grid: one pass of a separable neighbourhood. Neighbours along the axis lie
// stride cells apart, and weights[n] is the weight between units n apart.
//
// The first pass is given the cells' counts, and skips the empty ones. The last
// is given the groups' weights, and writes 0 where a group has none. Either may
// be null.
//
// Floor: reads and writes 8·cells·width bytes; 2·width float64 operations for
// each pair of cells on a line that is not skipped.
#include "threads.cuh"

KERNEL spread_axis(const double* sheets, int64_t cells, int64_t width, const double* weights, int64_t length,
                   int64_t stride, const int64_t* counts, const double* group_weights, double* spread) {
  FOR_EACH(i, cells * width) {
    const int64_t cell = i / width, place = cell / stride % length;
    const bool wanted = !group_weights || group_weights[cell] != 0;
    const double* column = sheets + i % width;
    double sum = 0;
    for (int64_t from = 0; wanted && from < length; from++) {
      const int64_t source = cell + (from - place) * stride;
      if (!counts || counts[source] != 0) sum += weights[gap(from, place)] * column[source * width];
    }
    spread[i] = sum;
  }
}
