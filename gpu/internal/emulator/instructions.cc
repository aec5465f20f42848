// The twins of kernels/instructions.cuh, from NVIDIA's PTX manual. Where it
// leaves a card some freedom, they make the least helpful choice.
#include <array>
#include <cmath>
#include <cstdlib>
#include <random>
#include <type_traits>
#include <vector>

#include "cuda_language.h"
#include "emulator.h"

using emulator::bits_as;
using emulator::Fault;
using emulator::launch;

namespace {

constexpr unsigned every_lane = 0xffffffff;

struct Copy {
  uint4* to;
  uint4 value;
  unsigned group;
};

struct Copies {
  std::vector<Copy> pending;
  unsigned committed;
} copies[1024];

void require_ampere() {
  if (!has_ampere_instructions()) std::abort();
}

// A subnormal reads as zero.
double half_value(uint32_t bits) {
  const uint32_t sign = bits >> 15 & 1, size = bits & 0x7fff;
  if (size >= 0x7c00) return NAN;
  return size < 0x400 ? 0 : bits_as<float>(sign << 31 | (size + ((127 - 15) << 10)) << 13);
}

template <class Sum>
struct Fragments {
  uint32_t a[4], b[2];
  Sum c[4];
};

// C += A·B, where A is m rows of one or two 16-byte pieces and B is 8 columns.
// Lane 4g + t holds word t of rows g and g + 8 of A, piece after piece; word t of
// column g of B; and columns 2t and 2t + 1 of rows g and g + 8 of C.
//
// Float sums take their terms in a changing order, and truncate after each.
template <class Sum, int m, int pieces>
__attribute__((no_sanitize("bounds", "alignment"))) bool multiply(void* const* operands) {
  constexpr bool floats = std::is_same_v<Sum, float>;
  constexpr int per_word = floats ? 2 : 4, depth = 4 * per_word * pieces;
  using Wide = std::conditional_t<floats, double, uint32_t>;
  const auto element = [](uint32_t word, int i) { return floats ? Wide(half_value(word >> 16 * i)) : Wide(word >> 8 * i & 0xff); };
  const auto lane = [&](int i) -> Fragments<Sum>& { return *static_cast<Fragments<Sum>*>(operands[i]); };

  Wide a[depth][m], b[depth][8], c[8][m];
  const int misplaced = launch.fault == Fault::fragment;
  for (int i = 0; i < 32; i++) {
    const int g = i / 4, t = i % 4;
    for (int piece = 0; piece < pieces; piece++) {
      for (int e = 0; e < per_word; e++) {
        const int k = (4 * piece + t) * per_word + e;
        for (int half = 0; half < m / 8; half++) a[k][(g ^ misplaced) + 8 * half] = element(lane(i).a[piece * m / 8 + half], e);
        b[k][g] = element(lane(i).b[piece], e);
      }
    }
    for (int j = 0; j < m / 4; j++) c[2 * t + j % 2][g + j / 2 * 8] = lane(i).c[j];
  }

  static std::minstd_rand random;
  const unsigned scramble = random() % depth;
  const uint64_t kept_bits = ~uint64_t(0) << (launch.fault == Fault::rounding ? 52 - 10 : 52 - 23);
  for (unsigned turn = 0; turn < depth; turn++) {
    const unsigned k = turn ^ scramble;
    for (int column = 0; column < 8; column++) {
      for (int row = 0; row < m; row++) {
        const Wide sum = c[column][row] + a[k][row] * b[k][column];
        if constexpr (floats) {
          c[column][row] = bits_as<double>(bits_as<uint64_t>(sum) & kept_bits);
        } else {
          c[column][row] = sum;
        }
      }
    }
  }

  for (int i = 0; i < 32; i++) {
    for (int j = 0; j < m / 4; j++) lane(i).c[j] = Sum(c[i % 4 * 2 + j % 2][i / 4 + j / 2 * 8]);
  }
  return true;
}

template <int pieces, class Sum>
void multiply_16_rows(Sum (&c)[4], Fragments<Sum> fragments) {
  std::memcpy(fragments.c, c, sizeof c);
  emulator::together(every_lane, multiply<Sum, 16, pieces>, &fragments);
  std::memcpy(c, fragments.c, sizeof c);
}

}  // namespace

bool has_ampere_instructions() { return launch.capability >= 80; }

// The destination is spoilt at once, and filled only when the thread waits.
void cp_async(uint4* shared, const uint4* global) {
  require_ampere();
  Copies& own = copies[threadIdx.x];
  own.pending.push_back({shared, *global, own.committed});
  *shared = {~0u, ~0u, ~0u, ~0u};
}

void cp_async_commit_group() { copies[threadIdx.x].committed++; }

void cp_async_wait_groups(unsigned pending) {
  Copies& own = copies[threadIdx.x];
  auto copy = own.pending.begin();
  for (; copy != own.pending.end() && own.committed - copy->group > pending + (launch.fault == Fault::wait); ++copy) {
    *copy->to = copy->value;
  }
  own.pending.erase(own.pending.begin(), copy);
}

void emulator::drop_copies(unsigned thread) { copies[thread].pending.clear(); }

void ldmatrix_x4(uint32_t (&words)[4], const uint4* row) {
  struct Lane {
    const uint4* row;
    uint32_t* words;
  } self{row, words};
  const auto load = [](void* const* operands) {
    const auto lane = [&](int i) { return static_cast<Lane*>(operands[i]); };
    for (int matrix = 0; matrix < 4; matrix++) {
      for (int r = 0; r < 8; r++) {
        const auto loaded = bits_as<std::array<uint32_t, 4>>(*lane(8 * matrix + r)->row);
        for (int word = 0; word < 4; word++) lane(4 * r + word)->words[matrix] = loaded[word];
      }
    }
    return true;
  };
  emulator::together(every_lane, load, &self);
}

void mma_m8n8k16(int32_t& c0, int32_t& c1, uint32_t a, uint32_t b) {
  Fragments<int32_t> fragments{{a}, {b}, {c0, c1}};
  emulator::together(every_lane, multiply<int32_t, 8, 1>, &fragments);
  c0 = fragments.c[0], c1 = fragments.c[1];
}

void mma_m16n8k32(int32_t (&c)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1) {
  require_ampere();
  multiply_16_rows<2>(c, {{a[0], a[1], a[2], a[3]}, {b0, b1}, {}});
}

void mma_m16n8k8(float (&c)[4], uint32_t a0, uint32_t a1, uint32_t b) { multiply_16_rows<1>(c, {{a0, a1}, {b}, {}}); }

void mma_m16n8k16(float (&c)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1) {
  require_ampere();
  multiply_16_rows<2>(c, {{a[0], a[1], a[2], a[3]}, {b0, b1}, {}});
}
