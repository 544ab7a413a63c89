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
  asm("uxtb16 %0, %0, ror #8" : "+r"(word));
  return word;
}

}  // namespace tagalong::kernels::dsp
