#include "core/kernels/compare.hpp"
#include "core/kernels/dsp.hpp"

#ifdef __ARM_NEON
#include <arm_neon.h>
#endif

namespace tagalong::kernels::tuned {
namespace {

// Totals holds the running sums of four vectors of a table, and takes four bytes of each at a time.
#ifdef __ARM_NEON
// For the Cortex-A9, which has NEON but not the FPU that Highway needs.
struct Totals {
  void add_products(uint32_t query, const uint8_t* words) {
    const uint8x8_t four = vreinterpret_u8_u32(vdup_n_u32(query));
    low = vpadalq_u16(low, vmull_u8(four, vld1_u8(words)));
    high = vpadalq_u16(high, vmull_u8(four, vld1_u8(words + 8)));
  }
  void add_lesser(uint32_t query, const uint8_t* words) {
    const uint8x8_t four = vreinterpret_u8_u32(vdup_n_u32(query));
    low = vpadalq_u16(low, vmovl_u8(vmin_u8(four, vld1_u8(words))));
    high = vpadalq_u16(high, vmovl_u8(vmin_u8(four, vld1_u8(words + 8))));
  }
  int32_t of(int k) const {
    const uint32x4_t pair = k < 2 ? low : high;
    return k % 2 == 0 ? pair[0] + pair[1] : pair[2] + pair[3];
  }

  uint32x4_t low = {};
  uint32x4_t high = {};
};
#else
struct Totals {
  void add_products(uint32_t query, const uint8_t* words) {
    for (int k = 0; k < 4; ++k) {
      const uint32_t word = dsp::load(words + 4 * k);
      sums[k] = __smlad(dsp::even_bytes(query), dsp::even_bytes(word), sums[k]);
      sums[k] = __smlad(dsp::odd_bytes(query), dsp::odd_bytes(word), sums[k]);
    }
  }
  // min(a, b) is how far `a` lies from a - b, once that stops at zero.
  void add_lesser(uint32_t query, const uint8_t* words) {
    for (int k = 0; k < 4; ++k) {
      sums[k] = __usada8(query, __uqsub8(query, dsp::load(words + 4 * k)), sums[k]);
    }
  }
  int32_t of(int k) const { return sums[k]; }

  int32_t sums[4] = {};
};
#endif

template <void (Totals::*Add)(uint32_t, const uint8_t*), class Finish>
void compare(const uint8_t* query, const Table& table, Finish finish) {
  for (int first = 0; first < table.count; first += 4) {
    const uint8_t* words = table.bytes + table_index(first, 0, table.length);
    Totals totals;
#pragma GCC unroll 4
    for (int i = 0; i < table.length; i += 4, words += 4 * kTableGroup) {
      (totals.*Add)(dsp::load(query + i), words);
    }
    for (int k = 0; k < 4; ++k) finish(first + k, totals.of(k));
  }
}

}  // namespace

void add_gaussian(const uint8_t* query, const Table& table, const Gaussian& kernel, float* sums) {
  compare<&Totals::add_products>(query, table,
                                 [&](int v, int32_t total) { sums[v] += kernel.of(v, total); });
}

void add_intersection(const uint8_t* query, const Table& table, float weight, float* sums) {
  compare<&Totals::add_lesser>(
      query, table, [&](int v, int32_t total) { sums[v] += weight * static_cast<float>(total); });
}

}  // namespace tagalong::kernels::tuned
