// Sums the gradient of each of the count vertices that a batch touches, in the
// order of its rows, and takes the step of backend.SimplicialSession. The
// arrays are those of sparse.ByVertex; vertices, masses and starts begin at the
// batch's first group. A thread takes one weight, so nothing is atomic.
//
// Floor: reads 12 + 8·classes bytes an entry, and reads and writes 8·classes a
// vertex; 2·classes float64 operations an entry.
#include "sparse.cuh"

KERNEL step_weights(const int64_t* starts, const int32_t* rows, const double* values, int64_t count,
                    const int32_t* vertices, const double* masses, const double* gradients, int64_t classes,
                    double rate, double* weights) {
  const Sparse by_vertex{starts, rows, values};
  FOR_EACH(i, count * classes) {
    const int64_t group = i / classes, c = i % classes;
    const double step = rate / greater(1.0, rate * masses[group] / 2);
    weights[vertices[group] * classes + c] -= step * by_vertex.times(group, gradients + c, classes);
  }
}
