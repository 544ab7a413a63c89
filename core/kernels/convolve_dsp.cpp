#include "core/kernels/convolve_tile.hpp"
#include "core/kernels/dsp.hpp"

namespace tagalong::kernels::tuned {
namespace {

constexpr int kChannelsAtOnce = 32;

// One window of a tile whose inputs are widened to 16 bits, and laid out as multiply_pairs() reads
// them: two taps of each window in turn, then the next two.
struct WidePatch {
  static constexpr int kStemRow = kStemSide;
  static constexpr int kPairBytes = 4 * kTileWindows;
  uint8_t* bytes;

  uint8_t* at(unsigned tap) const { return bytes + tap / 2 * kPairBytes + tap % 2 * 2; }

  void clear(int taps) const {
#pragma GCC unroll 8
    for (int pair = 0; pair < (taps + 1) / 2; ++pair) dsp::store(bytes + pair * kPairBytes, 0);
  }

  [[gnu::always_inline]] void copy(int tap, const uint8_t* from, int count) const {
    if (((tap | count) & 7) != 0) {
      for (int i = 0; i < count; ++i) {
        const uint16_t wide = from[i];
        __builtin_memcpy(at(tap + i), &wide, sizeof wide);
      }
      return;
    }
    uint8_t* to = at(tap);
    for (const uint8_t* end = from + count; from != end; from += 8, to += 4 * kPairBytes) {
      widen(dsp::load(from), to);
      widen(dsp::load(from + 4), to + 2 * kPairBytes);
    }
  }

  static void widen(uint32_t word, uint8_t* to) {
    const uint32_t even = dsp::even_bytes(word);
    const uint32_t odd = dsp::odd_bytes(word);
    dsp::store(to, dsp::low_halves(even, odd));
    dsp::store(to + kPairBytes, dsp::high_halves(even, odd));
  }
};

// Fills `sums` up to `sums_end`, two filters at a time. A step takes two taps of both filters and
// of four windows: 16 multiply-adds in 13 instructions. That needs all 14 registers, which no
// compiler will grant, so the loop's state lives on the stack. The loop is unrolled 16 times, as
// much as an STM32F4's instruction cache holds, and entered part-way.
[[gnu::naked, gnu::noinline]] void multiply_pairs(const int8_t* /*weights*/,
                                                  const uint8_t* /*patches*/, int /*steps*/,
                                                  TileSums* /*sums*/, TileSums* /*sums_end*/) {
  asm(R"(
    .syntax unified
    .macro multiply first, sum, inputs, weights
      .if \first
        smuad \sum, \inputs, \weights
      .else
        smlad \sum, \inputs, \weights, \sum
      .endif
    .endm
    .macro step first
      ldr r12, [r0], #4
      ldrd r2, r3, [r1], #8
      sxtb16 lr, r12, ror #8
      sxtb16 r12, r12
      multiply \first, r4, r2, r12
      multiply \first, r5, r3, r12
      multiply \first, r8, r2, lr
      multiply \first, r9, r3, lr
      ldrd r2, r3, [r1], #8
      multiply \first, r6, r2, r12
      multiply \first, r7, r3, r12
      multiply \first, r10, r2, lr
      multiply \first, r11, r3, lr
    .endm

      push {r4-r11, lr}
      ldr r4, [sp, #36]
      add r5, r1, r2, lsl #4
      sub r2, r2, #1
      and r2, r2, #15
      mov r6, #52  @ the bytes of a step
      mul r2, r6, r2
      adr r7, 3f
      sub r7, r7, r2
  )"
#ifdef __thumb__
      "orr r7, r7, #1"
#endif
      R"(
      push {r1, r3, r4, r5, r7}  @ patches, sums, sums_end, end of the patches, way into the loop
    1:
      ldr r1, [sp]
      step 1
      ldr pc, [sp, #16]
    2:
      .rept 16
        step 0
      .endr
    3:
      ldr r2, [sp, #12]
      cmp r1, r2
      bne 2b
      ldrd r2, r3, [sp, #4]
      stmia r2!, {r4-r11}
      str r2, [sp, #4]
      cmp r2, r3
      bne 1b
      add sp, #20
      pop {r4-r11, pc}
    .purgem step
    .purgem multiply
  )");
}

}  // namespace

ConvolutionMemory measure_convolution(const LayerShape& shape) { return wide_tile_memory(shape); }

void prepare_filters(const Filters& /*filters*/, uint8_t* /*prepared*/) {}

void convolve(const Convolution& job, uint8_t* scratch) {
  const int taps = job.filters.shape.stored_taps();
  const auto patch_of = [scratch](int window) { return WidePatch{scratch + 4 * window}; };
  const auto to_byte = [](int32_t value) { return static_cast<uint8_t>(__usat(value, 8)); };
  for_each_tile(job, patch_of, [&](Tile tile) {
    for (int first = job.first_channel; first < job.end_channel; first += kChannelsAtOnce) {
      const int count = math::min(kChannelsAtOnce, job.end_channel - first);
      TileSums sums[kChannelsAtOnce];
      multiply_pairs(job.filters.weights + first * taps, scratch, taps / 2, sums,
                     sums + math::round_up(count, 2));
      finish_tile(job, tile, first, count, sums, to_byte);
    }
  });
}

}  // namespace tagalong::kernels::tuned
