// Sums the gradient of each of the count vertices that a batch touches, in the
// order of its rows, and takes the step of backend.SimplicialSession. The
// arrays are those of sparse.ByVertex; vertices, masses and starts begin at the
// batch's first group. A thread takes one weight, so nothing is atomic.
//
// Floor: reads 12 + 8·classes bytes an entry, and reads and writes 8·classes a
// vertex; 2·classes float64 operations an entry.
#include "threads.cuh"

KERNEL step_weights(const int32_t* vertices, const double* masses, const int64_t* starts, int64_t count,
                    const int32_t* rows, const double* values, const double* row_gradients, int64_t classes,
                    double rate, double* weights) {
  FOR_EACH(i, count * classes) {
    const int64_t group = i / classes, c = i % classes;
    double gradient = 0;
    for (int64_t entry = starts[group]; entry < starts[group + 1]; entry++) {
      gradient += values[entry] * row_gradients[rows[entry] * classes + c];
    }
    weights[vertices[group] * classes + c] -= rate / greater(1.0, rate * masses[group] / 2) * gradient;
  }
}
