// Packs the prototypes for tensor cores (packed.cuh) into lines of stride bytes,
// padded with zeros, and finds their limits, which must be zeroed first. A slot
// past the last unit gets an infinite bias. A team takes a slot.
//
// Floor: reads 4 and writes 2 bytes a value; 8 float64 operations a value.
#include "distance.cuh"
#include "packed.cuh"

KERNEL pack_prototypes(const float* prototypes, int64_t units, const float* offsets, int64_t columns, double scale,
                       int64_t slots, int64_t stride, uint8_t* packed, float* biases, PrototypeLimits* limits) {
  FOR_EACH_TEAM(slot, slots) {
    const int64_t unit = unit_in(int32_t(slot));
    double norm = 0, drift = 0;
    for (int64_t j = team_member(); j < (offsets ? stride : stride / 2); j += team_threads) {
      const bool padding = unit >= units || j >= columns;
      double value, rounded;
      if (offsets) {
        value = padding ? Bytes::least : double(prototypes[unit * columns + j]) + offsets[j];
        const int steps = int(rint(lesser(greater((value - Bytes::least) / Bytes::step, 0.0), 65535.0)));
        uint8_t* high = packed + Bytes::line_of(slot) * stride + j;
        high[0] = uint8_t(steps >> 8), high[stride] = uint8_t(steps);
        rounded = Bytes::least + steps * Bytes::step;
      } else {
        value = padding ? 0 : prototypes[unit * columns + j] * scale;
        rounded = Halves::store(value, reinterpret_cast<uint16_t*>(packed + Halves::line_of(slot) * stride)[j]);
      }
      if (!padding) norm += rounded * rounded, drift += (value - rounded) * (value - rounded);
    }
    norm = team_sum(norm), drift = team_sum(drift);
    if (team_member() == 0) {
      biases[slot] = unit < units ? float(norm) : INFINITY;
      atomic_raise(&limits->norm, norm);
      // Adding an offset of up to 2^16 rounds a value by under 2^-36.
      atomic_raise(&limits->drift, sqrt(drift) + (offsets ? 0x1p-24 : 0));
    }
  }
}
