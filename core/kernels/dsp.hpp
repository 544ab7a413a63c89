#pragma once

#include <arm_acle.h>
#include <stdint.h>

// What the Cortex-M forms need beyond <arm_acle.h>.
namespace tagalong::kernels::dsp {

// One load or store, which the Cortex-M4 allows at any alignment.
template <class Word = uint32_t>
inline Word load(const void* from) {
  Word word;
  __builtin_memcpy(&word, from, sizeof word);
  return word;
}
inline void store(void* to, uint32_t word) { __builtin_memcpy(to, &word, sizeof word); }

// Bytes 0 and 2, and bytes 1 and 3, as unsigned 16-bit lanes. GCC does not fold the rotation.
inline uint32_t even_bytes(uint32_t word) { return __uxtb16(word); }
inline uint32_t odd_bytes(uint32_t word) {
  uint32_t lanes;
  asm("uxtb16 %0, %1, ror #8" : "=r"(lanes) : "r"(word));
  return lanes;
}

// The low, or the high, 16-bit lanes of two words, with that of `first` in the low lane.
inline uint32_t low_halves(uint32_t first, uint32_t second) {
  uint32_t word;
  asm("pkhbt %0, %1, %2, lsl #16" : "=r"(word) : "r"(first), "r"(second));
  return word;
}
inline uint32_t high_halves(uint32_t first, uint32_t second) {
  uint32_t word;
  asm("pkhtb %0, %2, %1, asr #16" : "=r"(word) : "r"(first), "r"(second));
  return word;
}

}  // namespace tagalong::kernels::dsp
