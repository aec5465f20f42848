// Spreads a sheet of size values along one axis of the grid: one pass of a
// separable neighbourhood. Neighbours along the axis lie stride values apart,
// and weights[n] is the weight between units n apart.
//
// Floor: reads and writes 8·size bytes; 2·length·size float64 operations.
#include "threads.cuh"

KERNEL spread_axis(const double* sheet, int64_t size, const double* weights, int64_t length, int64_t stride,
                   double* spread) {
  FOR_EACH(i, size) {
    const int64_t place = i / stride % length;
    const double* line = sheet + (i - place * stride);
    double sum = 0;
    for (int64_t from = 0; from < length; from++) sum += weights[gap(from, place)] * line[from * stride];
    spread[i] = sum;
  }
}
