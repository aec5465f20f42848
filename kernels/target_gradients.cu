// row_gradients for the squared error of a network with one output: takes count
// rows from ξ·P to half their miss, and adds each squared miss, times the row's
// weight, to its place in losses. starts, targets and row_weights, which may be
// null, begin at the first of those rows. A thread takes a row.
//
// Floor: reads 20 bytes an entry and writes 16 a row; 2 float64 operations an entry.
#include "sparse.cuh"

KERNEL target_gradients(const int64_t* starts, const int32_t* vertices, const double* values, int64_t count,
                        const double* weights, const double* targets, const double* row_weights, double* gradients,
                        double* losses) {
  const Sparse xi{starts, vertices, values};
  FOR_EACH(i, count) {
    const double miss = xi.times(i, weights, 1) - targets[i];
    gradients[i] = miss / 2;
    losses[i] += miss * miss * (row_weights ? row_weights[i] : 1);
  }
}
