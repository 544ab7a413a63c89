#include "core/kernels/dsp.hpp"
#include "core/kernels/match.hpp"

namespace tagalong::kernels::tuned {

// Twelve products take two loads of three words each way, which no compiler will choose.
int32_t window_dot(const Window& window, const int16_t* weights) {
  int32_t sum = 0;
  for (int y = 0; y < window.rows; ++y) {
    const int16_t* row = window.values + y * window.stride;
    for (const int16_t* const end = row + window.length; row != end;) {
      asm(R"(
        .rept 2
          ldmia %[row]!, {r4, r5, r6}
          ldmia %[weights]!, {r8, r10, r12}
          smlad %[sum], r4, r8, %[sum]
          smlad %[sum], r5, r10, %[sum]
          smlad %[sum], r6, r12, %[sum]
        .endr
      )"
          : [sum] "+r"(sum), [row] "+r"(row), [weights] "+r"(weights)
          :
          : "r4", "r5", "r6", "r8", "r10", "r12", "memory");
    }
  }
  return sum;
}

int32_t difference(const uint8_t* a, const uint8_t* b, int stride, int width, int height) {
  uint32_t sum = 0;
  for (int y = 0; y < height; ++y, a += stride, b += stride) {
    for (int x = 0; x < width; x += 8) {
      sum = __usada8(dsp::load(a + x), dsp::load(b + x), sum);
      sum = __usada8(dsp::load(a + x + 4), dsp::load(b + x + 4), sum);
    }
  }
  return static_cast<int32_t>(sum);
}

}  // namespace tagalong::kernels::tuned
