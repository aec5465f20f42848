// The product of a block's packed rows with packed prototypes, on tensor cores.
//
// Both arrive in shared memory in slices of 64 bytes, several stages ahead of
// the arithmetic. The eight warps stand 2 x 4: a warp takes half of the rows,
// and 8 lines of every band.
#pragma once
#include "packed.cuh"

constexpr int slice_bytes = 64;  // sliceBytes in package gpu
constexpr int slice_pieces = slice_bytes / sizeof(uint4);

// One slice of some lines. Pieces are permuted so that the 8 lines which a
// matrix load reads at once lie in different banks.
template <int lines>
struct Slice {
  uint4 pieces[lines][slice_pieces];

  __device__ uint4* at(unsigned line, unsigned piece) { return &pieces[line][piece ^ (line / 2 % slice_pieces)]; }
};

// A thread's share of copying a Slice. Before Ampere it goes through registers,
// so arithmetic belongs between start and finish.
template <int lines>
struct SliceCopy {
  static constexpr int lines_at_once = block_threads / slice_pieces, turns = lines / lines_at_once;
  uint4 held[turns];

  __device__ static unsigned line(int turn) { return threadIdx.x / slice_pieces + turn * lines_at_once; }
  __device__ static unsigned piece() { return threadIdx.x % slice_pieces; }

  // source(turn) is the address of this thread's piece of line(turn).
  template <class Source>
  __device__ void start(Slice<lines>& to, Source source) {
#pragma unroll
    for (int turn = 0; turn < turns; turn++) {
      const uint4* from = reinterpret_cast<const uint4*>(source(turn));
      if (has_ampere_instructions()) {
        cp_async(to.at(line(turn), piece()), from);
      } else {
        held[turn] = *from;
      }
    }
  }

  __device__ void finish(Slice<lines>& to) {
#pragma unroll
    for (int turn = 0; turn < turns; turn++) {
      if (!has_ampere_instructions()) *to.at(line(turn), piece()) = held[turn];
    }
  }
};

// A thread's share of the sums of tile_rows x tile_lines.
template <class Format, int tile_rows, int tile_lines>
struct TileSums {
  static constexpr int strips = tile_rows / 32, bands = tile_lines / band_lines;
  // The thread has two lines of each band, for two rows of each strip of 16.
  static constexpr int rows = 2 * strips;
  typename Format::Sum sums[strips][bands][4] = {};

  __device__ static unsigned first_row() { return threadIdx.x / 128 * (tile_rows / 2); }
  __device__ static unsigned first_line() { return threadIdx.x / 32 % 4 * 8; }
  __device__ static unsigned row(int r) { return first_row() + 8 * r + threadIdx.x % 32 / 4; }
  __device__ static unsigned lane() { return first_line() / 2 + threadIdx.x % 4; }

  __device__ const typename Format::Sum* pair(int r, int band) const { return &sums[r / 2][band][r % 2 * 2]; }

  __device__ void add(Slice<tile_rows>& x, Slice<tile_lines>& w) {
    const unsigned thread = threadIdx.x % 32;
    uint32_t a[4], b[bands][4];
#pragma unroll
    for (int band = 0; band < bands; band++) {
      ldmatrix_x4(b[band], w.at(band * band_lines + first_line() + thread % 8, thread / 8));
    }
#pragma unroll
    for (int piece = 0; piece < slice_pieces; piece += 2) {
#pragma unroll
      for (int strip = 0; strip < strips; strip++) {
        ldmatrix_x4(a, x.at(first_row() + 16 * strip + thread % 16, piece + thread / 16));
#pragma unroll
        for (int band = 0; band < bands; band++) Format::multiply(sums[strip][band], a, b[band][piece], b[band][piece + 1]);
      }
    }
  }
};
