// A sparse matrix, whose line i has the entries starts[i] up to starts[i + 1].
#pragma once
#include "threads.cuh"

struct Sparse {
  const int64_t* starts;
  const int32_t* indices;
  const double* values;

  // The twin of sparse.Combine: a line times one column of a dense matrix that
  // is width wide, summed in the order of the entries.
  __device__ double times(int64_t line, const double* column, int64_t width) const {
    const int64_t end = starts[line + 1];
    double sum = 0;
#pragma unroll 4
    for (int64_t entry = starts[line]; entry < end; entry++) sum += values[entry] * column[indices[entry] * width];
    return sum;
  }
};
