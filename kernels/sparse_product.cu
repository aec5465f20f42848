// Computes the logits ξ·P of count rows, count x classes, each summed in the
// order of its row's entries. starts begins at the first of those rows.
//
// Floor: reads 12 + 8·classes bytes an entry and writes 8·classes a row;
// 2·classes float64 operations an entry.
#include "threads.cuh"

KERNEL sparse_product(const int64_t* starts, int64_t count, const int32_t* vertices, const double* values,
                      const double* weights, int64_t classes, double* logits) {
  FOR_EACH(i, count * classes) {
    const int64_t row = i / classes;
    const double* class_weights = weights + i % classes;
    double sum = 0;
    for (int64_t entry = starts[row]; entry < starts[row + 1]; entry++) {
      sum += values[entry] * class_weights[vertices[entry] * classes];
    }
    logits[i] = sum;
  }
}
