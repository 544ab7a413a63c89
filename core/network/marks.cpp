#include "core/network/marks.hpp"

#include "core/image/resample.hpp"

namespace tagalong::network {
namespace {

// Three times as steep in the shadows, where a face in dark clothes would otherwise vanish.
struct ShadowCurve {
  constexpr ShadowCurve() {
    for (int i = 0; i < 256; ++i) levels[i] = static_cast<uint8_t>((383 * i + 64) / (i + 128));
  }
  uint8_t levels[256] = {};
};
constexpr ShadowCurve kCurve;

}  // namespace

float Mark::distance_to(Pixel pixel) const {
  const float across = pixel.x - head.x;
  const float down = pixel.y - head.y;
  return math::sqrt(across * across + down * down) / scale;
}

Mark Anchor::mark(const float* values) const {
  // The bounds keep the marks of any model finite.
  const auto value = [values](MarkValue name) { return math::clamp(values[name], -30.0F, 30.0F); };
  return {value(kEvidence),
          {at.x + offset_unit * value(kOffsetX), at.y + offset_unit * value(kOffsetY)},
          scale * math::exp(math::clamp(log_scale_unit * value(kLogScale), -2.0F, 2.0F)),
          value(kToward),
          value(kRightward)};
}

void Anchor::values(const Mark& mark, float* out) const {
  out[kEvidence] = mark.evidence;
  out[kOffsetX] = (mark.head.x - at.x) / offset_unit;
  out[kOffsetY] = (mark.head.y - at.y) / offset_unit;
  out[kLogScale] = math::log(mark.scale / scale) / log_scale_unit;
  out[kToward] = mark.toward;
  out[kRightward] = mark.rightward;
}

void crop_around(const GreyView& image, const Mark& guess, float aspect, uint8_t* out) {
  constexpr float kPixelsPerMetre = 44;
  constexpr float kRowsAboveHead = 13;
  const float step = guess.scale / kPixelsPerMetre;
  const float width = kCropWidth * step * aspect;
  resample(
      image,
      {guess.head.x - width / 2, guess.head.y - kRowsAboveHead * step, width, kCropHeight * step},
      kCropWidth, kCropHeight, out);
  normalise(out, kCropWidth * kCropHeight);
}

void normalise(uint8_t* pixels, int count) {
  constexpr int kSkip = 7;        // shares no factor with a usual width, so it visits every column
  constexpr int kContrast = 44;   // the mean deviation to reach
  constexpr int kNoiseFloor = 3;  // grey levels; keeps a blank image from becoming loud noise
  const int samples = (count + kSkip - 1) / kSkip;
  int sum = 0;
  for (int i = 0; i < count; i += kSkip) sum += kCurve.levels[pixels[i]];
  const int mean = sum / samples;
  int deviation = 0;
  for (int i = 0; i < count; i += kSkip) deviation += math::abs(kCurve.levels[pixels[i]] - mean);
  const int gain = (kContrast << 12) / (16 * deviation / samples + 16 * kNoiseFloor);
  uint8_t levels[256];
  for (int i = 0; i < 256; ++i) {
    levels[i] = static_cast<uint8_t>(
        math::clamp((kCurve.levels[i] - mean) * gain + (257 << 7), 0, 0xFFFF) >> 8);
  }
#pragma GCC unroll 8
  for (int i = 0; i < count; ++i) pixels[i] = levels[pixels[i]];
}

}  // namespace tagalong::network
