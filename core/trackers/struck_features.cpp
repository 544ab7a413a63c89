#include "core/trackers/struck_features.hpp"

#include "core/kernels/compare.hpp"

namespace tagalong {
namespace {

constexpr float kRawRate = 0.1F;
constexpr float kHaarRate = 0.2F;
constexpr float kGradientRate = 0.02F;
constexpr int kCellPixels = 2;
constexpr int kBins = 8;
constexpr int kHaarCentres[] = {4, 7, 9, 12};
constexpr int kPyramidCells = 1 + 4 + 9 + 16;
constexpr int kFull = kernels::kMaxFeature;

}  // namespace

FeatureLayout::FeatureLayout(const StruckFeatures& features) {
  const auto add = [this](bool wanted, FeaturePart::Kind kind, int size, float rate, float scale) {
    if (!wanted) return;
    parts[count++] = {kind, length, size, rate / (kFull * kFull), scale};
    length += size;
  };
  add(features.raw, FeaturePart::Kind::kRaw, 256, kRawRate, 1);
  add(features.haar, FeaturePart::Kind::kHaar, 192, kHaarRate, 1);
  add(features.histogram, FeaturePart::Kind::kHistogram, kPyramidCells * kBins, 0,
      1.0F / (kPyramidCells * kFull));
  add(features.gradient, FeaturePart::Kind::kGradient, 64 * kBins, kGradientRate, 1);
}

void FeatureMap::reserve(const FeatureLayout& layout, int max_margin, Arena& arena) {
  const int side = kBoxCells + 2 * max_margin;
  const int corners = (side + 1) * (side + 1);
  layout_ = layout;
  cells_.reserve(side, kCellPixels, arena);
  planes_ = arena.take<float>(Cells::kPlanes * side * side);
  brightness_ = arena.take<int32_t>(corners);
  levels_ = arena.take<Sums>(corners);
  directions_ = arena.take<Sums>(corners);
}

void FeatureMap::build(const GreyView& image, const Box& box, int margin) {
  const int side = kBoxCells + 2 * margin;
  margin_ = margin;
  pitch_ = side + 1;
  cells_.describe(image, box.scaled(static_cast<float>(side) / kBoxCells), side, planes_);

  const int area = side * side;
  for (int x = 0; x < pitch_; ++x) brightness_[x] = 0;
  for (int y = 0; y < side; ++y) {
    int32_t row_sum = brightness_[(y + 1) * pitch_] = 0;
    for (int x = 0; x < side; ++x) {
      const float* const cell = planes_ + y * side + x;
      const int corner = (y + 1) * pitch_ + x + 1;
      const int grey = math::round_to_int(cell[Cells::kDirections * area]);
      row_sum += grey;
      brightness_[corner] = brightness_[corner - pitch_] + row_sum;
      // A cell is shared between the two nearest levels.
      const int level = grey * (kBins - 1) * 128 / 256;
      levels_[corner] = {};
      levels_[corner].bins[level / 128] = kFull - level % 128;
      levels_[corner].bins[level / 128 + 1] = level % 128;
      for (int bin = 0; bin < kBins; ++bin) {
        directions_[corner].bins[bin] = static_cast<uint16_t>(cell[bin * area] * kFull);
      }
    }
  }
  integrate(levels_);
  integrate(directions_);
}

void FeatureMap::integrate(Sums* sums) const {
  for (int i = 0; i < pitch_; ++i) sums[i] = sums[i * pitch_] = {};
  for (int y = 1; y < pitch_; ++y) {
    Sums row{};
    for (int corner = y * pitch_ + 1; corner < (y + 1) * pitch_; ++corner) {
      Sums total = sums[corner - pitch_];
      for (int bin = 0; bin < kBins; ++bin) {
        row.bins[bin] += sums[corner].bins[bin];
        total.bins[bin] += row.bins[bin];
      }
      sums[corner] = total;
    }
  }
}

void FeatureMap::read(int dx, int dy, uint8_t* out) const {
  const int corner = (margin_ + dy) * pitch_ + margin_ + dx;
  for (int i = 0; i < layout_.count; ++i) {
    uint8_t* const part = out + layout_.parts[i].offset;
    switch (layout_.parts[i].kind) {
      case FeaturePart::Kind::kRaw:
        read_raw(corner, part);
        break;
      case FeaturePart::Kind::kHaar:
        read_haar(corner, part);
        break;
      case FeaturePart::Kind::kHistogram:
        read_histogram(corner, part);
        break;
      case FeaturePart::Kind::kGradient:
        read_gradient(corner, part);
        break;
    }
  }
}

void FeatureMap::read_raw(int corner, uint8_t* __restrict out) const {
  for (int y = 0; y < kBoxCells; ++y, out += kBoxCells) {
    const int32_t* const above = brightness_ + corner + y * pitch_;
    const int32_t* const below = above + pitch_;
    for (int x = 0; x < kBoxCells; ++x) {
      out[x] = static_cast<uint8_t>((below[x + 1] - below[x] - above[x + 1] + above[x]) >> 1);
    }
  }
}

void FeatureMap::read_haar(int corner, uint8_t* __restrict out) const {
  const int pitch = pitch_;
  int16_t responses[192];
  int16_t* next = responses;
  for (const int y : kHaarCentres) {
    for (const int x : kHaarCentres) {
      const int32_t* const centre = brightness_ + corner + y * pitch + x;
      for (int half = 2; half <= 4; half += 2) {
        const auto sum = [&](int left, int top, int right, int bottom) {
          return centre[bottom * pitch + right] - centre[bottom * pitch + left] -
                 centre[top * pitch + right] + centre[top * pitch + left];
        };
        const int quarter = half / 2;
        const int all = sum(-half, -half, half, half);
        // Each pattern is half of the square minus the other half.
        const auto contrast = [&](int half_sum) {
          *next++ = (2 * half_sum - all) >> (half / 2 * 2);
        };
        contrast(sum(-half, -half, half, 0));
        contrast(sum(-half, -half, 0, half));
        contrast(sum(-half, -quarter, half, quarter));
        contrast(sum(-quarter, -half, quarter, half));
        contrast(sum(-half, -half, 0, 0) + sum(0, 0, half, half));
        contrast(2 * sum(-quarter, -quarter, quarter, quarter));
      }
    }
  }
  for (int i = 0; i < 192; ++i) out[i] = math::clamp<int16_t>(64 + (responses[i] >> 2), 0, kFull);
}

namespace {

// The mean of each bin over a rectangle of cells.
template <class Sums>
void read_means(const Sums* corner, int across, int down, int cells, uint8_t* __restrict out) {
  const auto reciprocal = static_cast<uint16_t>(65536 / cells);
  for (int bin = 0; bin < kBins; ++bin) {
    const auto sum =
        static_cast<uint16_t>(corner[down + across].bins[bin] - corner[down].bins[bin] -
                              corner[across].bins[bin] + corner[0].bins[bin] + cells / 2);
    out[bin] = static_cast<uint8_t>((uint32_t{sum} * reciprocal) >> 16);
  }
}

}  // namespace

void FeatureMap::read_histogram(int corner, uint8_t* __restrict out) const {
#pragma GCC unroll 4
  for (int grid = 1; grid <= 4; ++grid) {
    const int size = kBoxCells / grid;
    for (int y = 0; y < grid; ++y) {
      for (int x = 0; x < grid; ++x, out += kBins) {
        read_means(levels_ + corner + (y * pitch_ + x) * size, size, size * pitch_, size * size,
                   out);
      }
    }
  }
}

void FeatureMap::read_gradient(int corner, uint8_t* __restrict out) const {
  for (int y = 0; y < kBoxCells; y += 2) {
    for (int x = 0; x < kBoxCells; x += 2, out += kBins) {
      read_means(directions_ + corner + y * pitch_ + x, 2, 2 * pitch_, 4, out);
    }
  }
}

}  // namespace tagalong
