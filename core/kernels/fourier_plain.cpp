#include "core/kernels/fourier.hpp"
#include "core/kernels/fourier_butterflies.hpp"

namespace tagalong::kernels::plain {
namespace {

template <int Side>
[[gnu::noinline]] void transform_columns(float* __restrict real, float* __restrict imaginary) {
  butterflies::transform_columns<Side, Side>(real, imaginary);
}

void transpose(float* square, int side) {
  for (int y = 1; y < side; ++y) {
    for (int x = 0; x < y; ++x) {
      const float below = square[y * side + x];
      square[y * side + x] = square[x * side + y];
      square[x * side + y] = below;
    }
  }
}

}  // namespace

void fourier(float* real, float* imaginary, int side) {
  const auto columns = side == 16   ? transform_columns<16>
                       : side == 24 ? transform_columns<24>
                                    : transform_columns<32>;
  columns(real, imaginary);
  transpose(real, side);
  transpose(imaginary, side);
  columns(real, imaginary);
}

}  // namespace tagalong::kernels::plain
