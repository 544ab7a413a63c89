#include "core/base/math.hpp"
#include "core/kernels/match.hpp"

namespace tagalong::kernels::plain {

int32_t window_dot(const Window& window, const int16_t* weights) {
  int32_t sum = 0;
  for (int y = 0; y < window.rows; ++y, weights += window.length) {
    const int16_t* const row = window.values + y * window.stride;
    for (int i = 0; i < window.length; ++i) sum += row[i] * weights[i];
  }
  return sum;
}

int32_t difference(const uint8_t* a, const uint8_t* b, int stride, int width, int height) {
  int32_t sum = 0;
  for (int y = 0; y < height; ++y, a += stride, b += stride) {
    for (int x = 0; x < width; ++x) sum += math::abs(a[x] - b[x]);
  }
  return sum;
}

}  // namespace tagalong::kernels::plain
