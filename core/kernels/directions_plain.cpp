#include "core/kernels/directions.hpp"

namespace tagalong::kernels::plain {
namespace {

template <int Cell>
void pool_row(const int16_t* __restrict sums, int cells, float* __restrict out) {
  for (int x = 0; x < cells; ++x, sums += Cell) {
    int32_t total = 0;
    for (int i = 0; i < Cell; ++i) total += (2 * i + 1) * (sums[i] + sums[2 * Cell - 1 - i]);
    out[x] = static_cast<float>(total);
  }
}

template <int Cell>
void pool_columns(const Band band, int16_t* __restrict rising, int16_t* __restrict sums) {
  const int pitch = band.pitch();
  const int down = pitch + 2;
  for (int x = 0; x < band.width(); ++x) {
    // The rising half in the high 16 bits and the falling half in the low, so one add does both.
    uint32_t halves[kPooledPlanes] = {};
    uint32_t weights = (1 << 16) + 2 * Cell - 1;
    const uint8_t* pixel = band.pixels + down + x + 1;
    for (int y = 0; y < Cell; ++y, pixel += down, weights += (2 << 16) - 2) {
      const int dx = pixel[1] - pixel[-1];
      const int dy = pixel[down] - pixel[-down];
      const int excess = math::abs(dx) - math::abs(dy);
      const int left = dx < 0 ? 1 : 0;
      const int up = dy < 0 ? 1 : 0;
      halves[excess > 0 ? left : 2 + up] += math::abs(excess) * weights;
      halves[4 + 2 * (left ^ up) + up] += math::min(math::abs(dx), math::abs(dy)) * weights;
      halves[kDirections] += pixel[0] * weights;
    }
    for (int plane = 0; plane < kPooledPlanes; ++plane) {
      const int at = plane * pitch + x;
      sums[at] = static_cast<int16_t>(rising[at] + (halves[plane] & 0xFFFF));
      rising[at] = static_cast<int16_t>(halves[plane] >> 16);
    }
  }
}

}  // namespace

void pool_band(const Band& band, int16_t* rising, int16_t* sums) {
  (band.cell == 2 ? pool_columns<2> : pool_columns<4>)(band, rising, sums);
}

void pool_across(const Band& band, const int16_t* sums, int plane_size, float* out) {
  const auto pool = band.cell == 2 ? pool_row<2> : pool_row<4>;
  for (int plane = 0; plane < kPooledPlanes; ++plane) {
    pool(sums + plane * band.pitch(), band.cells, out + plane * plane_size);
  }
}

}  // namespace tagalong::kernels::plain
