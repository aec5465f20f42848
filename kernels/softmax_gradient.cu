// Replaces each row's logits by the gradient of its cross-entropy, s - y, and
// writes that cross-entropy. A thread takes a row, in the order of classes.
//
// Floor: reads and writes 8·classes bytes a row; an exponential and a division
// a class, about 40 float64 operations.
#include "exp.cuh"

KERNEL softmax_gradient(double* logits, int64_t count, int64_t classes, const int32_t* labels, double* losses) {
  FOR_EACH(i, count) {
    double* row = logits + i * classes;
    const double own_logit = row[labels[i]];
    double top = row[0], total = 0;
    for (int64_t c = 1; c < classes; c++) top = greater(top, row[c]);
    for (int64_t c = 0; c < classes; c++) {
      row[c] = exact_exp(row[c] - top);
      total += row[c];
    }
    for (int64_t c = 0; c < classes; c++) row[c] /= total;
    row[labels[i]] -= 1;
    losses[i] = (top + exact_log(total)) - own_logit;
  }
}
