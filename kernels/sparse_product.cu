// Computes the logits ξ·P of count rows, count x classes. starts begins at the
// first of those rows.
//
// Floor: reads 12 + 8·classes bytes an entry and writes 8·classes a row;
// 2·classes float64 operations an entry.
#include "sparse.cuh"

KERNEL sparse_product(const int64_t* starts, const int32_t* vertices, const double* values, int64_t count,
                      const double* weights, int64_t classes, double* logits) {
  const Sparse xi{starts, vertices, values};
  FOR_EACH(i, count * classes) logits[i] = xi.times(i / classes, weights + i % classes, classes);
}
