// Scores every point for count queries on tensor cores (neighbours.cuh), and writes
// the lowest score of each group of points: a row of groups for each query. A block
// takes one tile of queries and one of points, so a small batch still fills a card.
//
// Floor: reads each packed point once, and writes half a byte for each query and
// point; 2·queries·points·columns float16 operations.
#include "neighbours.cuh"
#include "tiles.cuh"

constexpr int tile_queries = 64;  // tileQueries in package gpu

KERNEL screen_neighbours(const uint8_t* packed, const QueryTerms* terms, int64_t count, int64_t stride,
                         const uint8_t* lines, const float* biases, int64_t groups, float* lowest) {
  using Sums = TileSums<Halves, tile_queries, tile_points>;
  using QueryCopy = SliceCopy<tile_queries>;
  using PointCopy = SliceCopy<tile_points>;
  static_assert(2 * Sums::bands == group_points, "a thread scores one group");
  __shared__ Slice<tile_queries> query_slices[2];
  __shared__ Slice<tile_points> point_slices[2];

  // Blocks that run together share a tile of points, which is then read from the cache.
  const unsigned query_tiles = unsigned((count + tile_queries - 1) / tile_queries);
  const int64_t first_query = int64_t(blockIdx.x % query_tiles) * tile_queries;
  const int64_t first_point = int64_t(blockIdx.x / query_tiles) * tile_points;
  const int slices = int(stride / slice_bytes);

  // Copies a slice, if there is one, while doing some work.
  const auto copy_during = [&](int slice, auto work) {
    QueryCopy x;
    PointCopy u;
    const int offset = slice * slice_bytes + QueryCopy::piece() * sizeof(uint4);
    if (slice < slices) {
      // Past the edge a tile repeats the last query, and drops the result.
      x.start(query_slices[slice % 2], [&](int turn) { return packed + lesser(first_query + QueryCopy::line(turn), count - 1) * stride + offset; });
      u.start(point_slices[slice % 2], [&](int turn) { return lines + (first_point + PointCopy::line(turn)) * stride + offset; });
    }
    if (has_ampere_instructions()) cp_async_commit_group();
    work();
    if (slice < slices) {
      x.finish(query_slices[slice % 2]);
      u.finish(point_slices[slice % 2]);
    }
  };

  Sums sums;
  copy_during(0, [] {});
#pragma unroll 1
  for (int slice = 0; slice < slices; slice++) {
    if (has_ampere_instructions()) cp_async_wait_group<0>();
    // After this the slice is whole, and the room of the one before it is free.
    __syncthreads();
    copy_during(slice + 1, [&] { sums.add(query_slices[slice % 2], point_slices[slice % 2]); });
  }

  const int64_t group = first_point / group_points + Sums::lane();
#pragma unroll
  for (int r = 0; r < Sums::rows; r++) {
    const int64_t query = first_query + Sums::row(r);
    if (query >= count) continue;
    const float factor = float(terms[query].factor);
    float least = INFINITY;
#pragma unroll
    for (int member = 0; member < group_points; member++) {
      least = fminf(least, fmaf(factor, sums.pair(r, member / 2)[member % 2], biases[group * group_points + member]));
    }
    lowest[query * groups + group] = least;
  }
}
