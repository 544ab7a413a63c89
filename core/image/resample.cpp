#include "core/image/resample.hpp"

#include "core/kernels/interpolate.hpp"

namespace tagalong {
namespace {

constexpr int32_t kOne = 1 << 16;
constexpr int kMaxTaps = 4;

// Bounds every position to what 32 bits hold; NaN becomes the lower bound.
int32_t to_fixed(float pixels, float low, float high) {
  return math::round_to_int((pixels > low ? math::min(pixels, high) : low) * kOne);
}

int taps_for(int32_t step) { return math::min<int>((step + kOne - 1) / kOne, kMaxTaps); }

// Where one of `taps` points, spread evenly over a sample's footprint, lies from its centre. Half a
// pixel is added, so that truncating gives the nearest.
int32_t tap_offset(int32_t step, int tap, int taps) {
  return step / (2 * taps) * (2 * tap + 1 - taps) + kOne / 2;
}

int pixel_at(int32_t position, int size) { return math::clamp<int>(position >> 16, 0, size - 1); }

template <bool NearEdge>
[[gnu::always_inline]] inline int sum_taps(const GreyView& image, const uint8_t* const* rows,
                                           int down, int across, int32_t position, int32_t apart) {
  int sum = 0;
  for (int tap = 0; tap < across; ++tap, position += apart) {
    const ptrdiff_t column =
        (NearEdge ? pixel_at(position, image.width) : position >> 16) * image.step;
    for (int line = 0; line < down; ++line) sum += rows[line][column];
  }
  return sum;
}

// `Taps` of 0 takes the counts at run time; the usual square cases are unrolled.
template <int Taps>
void average(const GreyView image, const uint8_t* const* first_rows, int down, int32_t position,
             int32_t step, int count, uint8_t* out) {
  const int across = Taps > 0 ? Taps : taps_for(step);
  if (Taps > 0) down = Taps;
  const uint8_t* rows[kMaxTaps] = {};
  for (int line = 0; line < down; ++line) rows[line] = first_rows[line];
  const int32_t apart = step / (2 * across) * 2;
  const int reciprocal = kOne / (across * down);
  position += tap_offset(step, 0, across);
  for (int x = 0; x < count; ++x, position += step) {
    const int sum = position >= 0 && position + step < image.width * kOne
                        ? sum_taps<false>(image, rows, down, across, position, apart)
                        : sum_taps<true>(image, rows, down, across, position, apart);
    out[x] = static_cast<uint8_t>((sum * reciprocal + kOne / 2) >> 16);
  }
}

}  // namespace

Resampler::Axis::Axis(float start, float length, int samples) {
  constexpr float kReach = kMaxFrameSide;
  step = math::max<int32_t>(to_fixed(length / samples, 0, 1.9F * kReach / samples), 1);
  first = to_fixed(start, -1.9F * kReach, kReach) + (step - kOne) / 2;
}

Resampler::Resampler(const GreyView& image, const Box& region, int width, int height)
    : image_(image),
      x_(region.x, region.width, width),
      y_(region.y, region.height, height),
      width_(width) {
  const auto samples_before = [this](int32_t position) {
    return position > x_.first ? math::min<int>((position - x_.first - 1) / x_.step + 1, width_)
                               : 0;
  };
  inside_begin_ = samples_before(0);
  inside_end_ = samples_before((image.width - 1) * kOne);
}

void Resampler::row(int y, uint8_t* out) const {
  if (math::max(x_.step, y_.step) > 2 * kOne) {
    averaged_row(y, out);
  } else {
    interpolated_row(y, out);
  }
}

void Resampler::interpolated_row(int y, uint8_t* out) const {
  const int32_t position = math::clamp<int32_t>(y_.at(y), 0, (image_.height - 1) * kOne);
  const int above = position >> 16;
  const kernels::RowPair rows{image_.row(above),
                              image_.row(math::min(above + 1, image_.height - 1)), image_.step,
                              kernels::interpolation_weight(position)};
  const auto repeat_column = [&](int x, int begin, int end) {
    if (begin == end) return;
    const uint8_t value = kernels::interpolate(rows, x * image_.step, 0, 0);
    __builtin_memset(out + begin, value, end - begin);
  };
  repeat_column(0, 0, inside_begin_);
  kernels::fast::interpolate_row(rows, x_.at(inside_begin_), x_.step, inside_end_ - inside_begin_,
                                 out + inside_begin_);
  repeat_column(image_.width - 1, inside_end_, width_);
}

void Resampler::averaged_row(int y, uint8_t* out) const {
  const int down = taps_for(y_.step);
  const uint8_t* rows[kMaxTaps];
  for (int tap = 0; tap < down; ++tap) {
    rows[tap] = image_.row(pixel_at(y_.at(y) + tap_offset(y_.step, tap, down), image_.height));
  }
  const int square = taps_for(x_.step) == down ? down : 0;
  const auto form = square == 3 ? average<3> : square == 4 ? average<4> : average<0>;
  form(image_, rows, down, x_.first, x_.step, width_, out);
}

void resample(const GreyView& image, const Box& region, int width, int height, uint8_t* out) {
  const Resampler resampler(image, region, width, height);
  for (int y = 0; y < height; ++y) resampler.row(y, out + y * width);
}

}  // namespace tagalong
