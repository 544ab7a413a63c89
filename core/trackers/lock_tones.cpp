#include "core/trackers/lock_tones.hpp"

namespace tagalong {

void LockTones::reserve(Arena& passing) { sums_ = passing.take<uint16_t>(kStride * kStride); }

void LockTones::learn(const CellGrid& grid, const Box& box, float rate) {
  float target[kBins] = {};
  float around[kBins] = {};
  // In half sizes of the box from its centre.
  const float step_x = 2 * grid.cell_width() / box.width;
  const float step_y = 2 * grid.cell_height() / box.height;
  const float first_x = 2 * (grid.region.x - box.centre_x()) / box.width + step_x / 2;
  float dy = 2 * (grid.region.y - box.centre_y()) / box.height + step_y / 2;
  const uint8_t* tone = grid.tones;
  for (int y = 0; y < grid.rows; ++y, dy += step_y) {
    float dx = first_x;
    for (int x = 0; x < grid.columns; ++x, ++tone, dx += step_x) {
      const int bin = *tone * kBins / 256;
      if (dx * dx > 1 || dy * dy > 1) {
        around[bin] += 1;
      } else {
        target[bin] += math::max(1 - dx * dx - dy * dy, 0.0F);
      }
    }
  }
  const auto blend = [rate](const float* counts, float* shares) {
    float total = 1e-3F;
    for (int bin = 0; bin < kBins; ++bin) total += counts[bin];
    for (int bin = 0; bin < kBins; ++bin) {
      shares[bin] = (1 - rate) * shares[bin] + rate * counts[bin] / total;
    }
  };
  blend(target, target_);
  blend(around, around_);
}

void LockTones::survey(const CellGrid& grid) {
  constexpr float kRare = 1e-3F;  // a grey seen on neither counts as half
  uint8_t odds[kBins];
  for (int bin = 0; bin < kBins; ++bin) {
    odds[bin] = static_cast<uint8_t>(kSure * (target_[bin] + kRare) /
                                     (target_[bin] + around_[bin] + 2 * kRare));
  }
  __builtin_memset(sums_, 0, kStride * sizeof *sums_);
  const uint8_t* tone = grid.tones;
  for (int y = 1; y <= grid.rows; ++y) {
    uint16_t* const row = sums_ + y * kStride;
    row[0] = 0;
    for (int x = 1, along = 0; x <= grid.columns; ++x, ++tone) {
      along += odds[*tone * kBins / 256];
      row[x] = static_cast<uint16_t>(row[x - kStride] + along);
    }
  }
}

}  // namespace tagalong
