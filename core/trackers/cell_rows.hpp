#pragma once

#include "core/base/arena.hpp"
#include "core/image/resample.hpp"
#include "core/kernels/directions.hpp"

namespace tagalong {

// Pools the gradients and the brightness of a region into cells, one row of them at a time.
class CellRows {
 public:
  // For rows of up to `columns` cells, a multiple of 4, each sampled as 2 or 4 pixels a side.
  void reserve(int columns, int cell, Arena& arena) {
    band_ = {nullptr, cell, columns};
    pixels_ = arena.take<uint8_t>((cell + 2) * (band_.pitch() + 2));
    rising_ = arena.take<int16_t>(kernels::kPooledPlanes * band_.pitch());
    sums_ = arena.take<int16_t>(kernels::kPooledPlanes * band_.pitch());
  }

  // Calls `done(y)` for each row in turn, which can then write() it.
  template <class Done>
  void pool(const GreyView& image, const Box& region, int columns, int rows, Done done) {
    const int cell = band_.cell;
    band_ = {pixels_, cell, columns};
    const int down = band_.pitch() + 2;
    const Resampler patch = thinned(image, region, columns, rows);
    patch.row(0, pixels_);
    patch.row(1, pixels_ + down);
    for (int y = 0; y <= rows; ++y) {
      for (int row = 2; row < cell + 2; ++row) patch.row(y * cell + row, pixels_ + row * down);
      kernels::fast::pool_band(band_, rising_, sums_);
      __builtin_memcpy(pixels_, pixels_ + cell * down, 2 * down);
      if (y > 0) done(y - 1);
    }
  }

  // One row of each of kernels::kPooledPlanes planes, which lie `plane_size` apart.
  void write(int plane_size, float* out) const {
    kernels::fast::pool_across(band_, sums_, plane_size, out);
  }

  // What a cell's sums are over their means.
  float weight() const {
    return static_cast<float>(4 * band_.cell * band_.cell * band_.cell * band_.cell);
  }

  // Of one unit of a direction's plane.
  static constexpr float length(int direction) {
    return direction < kernels::kDirections / 2 ? 1.0F : 1.4142F;
  }

  // Evens out contrast. A direction times this is clipped at 1, which is half of the contrast of
  // its neighbourhood, whose mean squared sum is `energy`.
  static float gain(float energy, float weight) {
    // Gradients weaker than this, in grey levels across two pixels, are mostly noise and stay weak.
    constexpr float kNoiseFloor = 4;
    return 2 / math::sqrt(energy + kNoiseFloor * kNoiseFloor * weight * weight);
  }

 private:
  // Averaging a large region down would cost several times more than all the rest. Cells pool many
  // samples anyway, so it is enough to skip pixels until the Resampler only has to interpolate.
  Resampler thinned(GreyView image, const Box& cells, int columns, int rows) const {
    const int cell = band_.cell;
    const auto with_border = [cell](int count) { return (count + 1) * cell + 2; };
    const auto grown = [&](int count) {
      return static_cast<float>(with_border(count)) / (count * cell);
    };
    Box region = Box::around(cells.centre_x(), cells.centre_y(), cells.width * grown(columns),
                             cells.height * grown(rows));
    const auto thin = [](float& start, float& length, int samples, int& pixels, ptrdiff_t& bytes) {
      const int every = static_cast<int>(length / (1.99F * samples)) + 1;
      start = (start - 0.5F) / every + 0.5F;
      length /= every;
      pixels = (pixels + every - 1) / every;
      bytes *= every;
    };
    thin(region.x, region.width, with_border(columns), image.width, image.step);
    thin(region.y, region.height, with_border(rows), image.height, image.stride);
    return {image, region, with_border(columns), with_border(rows)};
  }

  kernels::Band band_{};
  uint8_t* pixels_ = nullptr;
  int16_t* rising_ = nullptr;
  int16_t* sums_ = nullptr;
};

}  // namespace tagalong
