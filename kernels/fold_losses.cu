// Adds count losses up into a few partial sums, in a fixed order.
//
// Floor: reads 8 bytes a loss.
#include "threads.cuh"

KERNEL fold_losses(const double* losses, int64_t count, int64_t parts, double* sums) {
  FOR_EACH(part, parts) {
    double sum = 0;
    for (int64_t i = part; i < count; i += parts) sum += losses[i];
    sums[part] = sum;
  }
}
