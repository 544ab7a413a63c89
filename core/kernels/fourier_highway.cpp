#include "core/kernels/fourier.hpp"
#include "core/kernels/fourier_butterflies.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/fourier_highway.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagalong::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The compiler's own vectors take the operators that the butterflies are written with.
template <int Side>
HWY_NOINLINE void transform_columns(float* HWY_RESTRICT real, float* HWY_RESTRICT imaginary) {
  constexpr int kLanes = HWY_MIN(HWY_LANES(float), Side & -Side);
  using Vector [[gnu::vector_size(kLanes * sizeof(float))]] = float;
  butterflies::transform_columns<Side, Side / kLanes>(reinterpret_cast<Vector*>(real),
                                                      reinterpret_cast<Vector*>(imaginary));
}

// Swaps blocks of 4x4 across the diagonal.
void transpose(float* square, int side) {
  const hn::Full128<float> d;
  using Row = hn::Vec<decltype(d)>;
  const auto store_turned = [&](Row r0, Row r1, Row r2, Row r3, float* to) HWY_ATTR {
    const Row low01 = hn::InterleaveLower(d, r0, r1);
    const Row low23 = hn::InterleaveLower(d, r2, r3);
    const Row high01 = hn::InterleaveUpper(d, r0, r1);
    const Row high23 = hn::InterleaveUpper(d, r2, r3);
    hn::StoreU(hn::ConcatLowerLower(d, low23, low01), d, to);
    hn::StoreU(hn::ConcatUpperUpper(d, low23, low01), d, to + side);
    hn::StoreU(hn::ConcatLowerLower(d, high23, high01), d, to + 2 * side);
    hn::StoreU(hn::ConcatUpperUpper(d, high23, high01), d, to + 3 * side);
  };
  const auto row = [&](const float* block, int y)
                       HWY_ATTR { return hn::LoadU(d, block + y * side); };
  for (int y = 0; y < side; y += 4) {
    for (int x = 0; x <= y; x += 4) {
      float* const below = square + y * side + x;
      float* const above = square + x * side + y;
      const Row kept[] = {row(above, 0), row(above, 1), row(above, 2), row(above, 3)};
      store_turned(row(below, 0), row(below, 1), row(below, 2), row(below, 3), above);
      store_turned(kept[0], kept[1], kept[2], kept[3], below);
    }
  }
}

void fourier(float* real, float* imaginary, int side) {
  const auto columns = side == 16   ? transform_columns<16>
                       : side == 24 ? transform_columns<24>
                                    : transform_columns<32>;
  columns(real, imaginary);
  transpose(real, side);
  transpose(imaginary, side);
  columns(real, imaginary);
}

}  // namespace tagalong::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagalong::kernels {
HWY_EXPORT(fourier);

void tuned::fourier(float* real, float* imaginary, int side) {
  HWY_DYNAMIC_DISPATCH(fourier)(real, imaginary, side);
}
}  // namespace tagalong::kernels
#endif
