// A map's rows, as backend.Chunk describes them.
#pragma once
#include "threads.cuh"

struct Rows {
  const void* cells;     // floats, or bytes if there are offsets
  const float* offsets;  // null for floats
  int64_t columns;

  __device__ float at(int64_t row, int64_t column) const {
    int64_t index = row * columns + column;
    if (offsets) return float(static_cast<const uint8_t*>(cells)[index]) - offsets[column];
    return static_cast<const float*>(cells)[index];
  }
};
