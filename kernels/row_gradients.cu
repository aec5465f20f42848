// Takes count rows from ξ·P through the softmax to the gradient of their
// cross-entropy, s - y, and adds each cross-entropy, times the row's weight, to its
// place in losses. starts, labels and row_weights, which may be null, begin at the
// first of those rows. A team takes a row, and shares out its classes.
//
// Floor: reads 12 + 8·classes bytes an entry and writes 8·classes a row;
// 2·classes float64 operations an entry, and about 40 a class for each row.
#include "distance.cuh"
#include "exp.cuh"
#include "sparse.cuh"

KERNEL row_gradients(const int64_t* starts, const int32_t* vertices, const double* values, int64_t count,
                     const double* weights, int64_t classes, const int32_t* labels, const double* row_weights,
                     double* gradients, double* losses) {
  const Sparse xi{starts, vertices, values};
  FOR_EACH_TEAM(i, count) {
    double* row = gradients + i * classes;
    const int64_t label = labels[i];
    double top = -INFINITY, own_logit = 0, total = 0;
    for (int64_t c = team_member(); c < classes; c += team_threads) {
      row[c] = xi.times(i, weights + c, classes);
      top = greater(top, row[c]);
      if (c == label) own_logit = row[c];
    }
    for (int apart = team_threads / 2; apart > 0; apart /= 2) top = greater(top, __shfl_xor_sync(team_mask(), top, apart));
    for (int64_t c = team_member(); c < classes; c += team_threads) row[c] = exact_exp(row[c] - top);
    // Every member sums the whole row, because the order of classes is fixed.
    __syncwarp(team_mask());
    for (int64_t c = 0; c < classes; c++) total += row[c];
    __syncwarp(team_mask());
    for (int64_t c = team_member(); c < classes; c += team_threads) row[c] = row[c] / total - (c == label);
    if (label % team_threads == team_member()) losses[i] += ((top + exact_log(total)) - own_logit) * (row_weights ? row_weights[i] : 1);
  }
}
