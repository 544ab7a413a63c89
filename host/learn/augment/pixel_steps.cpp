#include "host/learn/augment/pixel_steps.hpp"

#include <cmath>
#include <cstring>

#include "host/pose/pose_set.hpp"
#include "host/pose/random.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/learn/augment/pixel_steps.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagalong::pixel_steps::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int kPixels = kPoseWidth * kPoseHeight;
constexpr int kNoiseSamples = 1 << 15;
constexpr int kNoiseUnit = 1 << 11;  // one standard deviation
constexpr int kFractionBits = 4;     // of a grey level, kept from the blur to the last rounding

// A row of 160 pixels is a whole number of these vectors.
constexpr hn::CappedTag<int16_t, 32> kWords;
constexpr hn::Rebind<uint8_t, decltype(kWords)> kWordBytes;
constexpr int kLanes = hn::MaxLanes(kWords);

template <class D>
HWY_INLINE void blend(D words, const uint8_t* front, const uint8_t* mask, const uint8_t* back,
                      uint8_t* out) {
  const hn::Rebind<uint8_t, D> bytes;
  const auto alpha = hn::LoadU(bytes, mask);
  const auto wide = [&](auto pixels) HWY_ATTR { return hn::PromoteTo(words, pixels); };
  const auto sum = hn::MulAdd(
      wide(hn::LoadU(bytes, front)), wide(alpha),
      hn::MulAdd(wide(hn::LoadU(bytes, back)), wide(hn::Not(alpha)), hn::Set(words, 128)));
  // Times 257 / 65536 divides by 255 exactly over this range.
  hn::StoreU(hn::TruncateTo(bytes, hn::MulHigh(sum, hn::Set(words, 257))), bytes, out);
}

void composite(const GreyView& front, const GreyView& mask, const GreyView& back, uint8_t* out) {
  const int width = front.width;
  for (int y = 0; y < front.height; ++y, out += width) {
    const uint8_t *person = front.row(y), *alpha = mask.row(y), *room = back.row(y);
    int x = 0;
    for (; x + kLanes <= width; x += kLanes) {
      blend(hn::RebindToUnsigned<decltype(kWords)>(), person + x, alpha + x, room + x, out + x);
    }
    for (; x < width; ++x) {
      blend(hn::CappedTag<uint16_t, 1>(), person + x, alpha + x, room + x, out + x);
    }
  }
}

void map_tones(const std::array<uint8_t, 256>& curve, const uint8_t* image, uint8_t* out) {
  const hn::CappedTag<uint8_t, 64> d;
  constexpr int kStep = hn::MaxLanes(d);
  if constexpr (kStep == 64) {  // The curve fits in four registers.
    const auto a = hn::LoadU(d, curve.data()), b = hn::LoadU(d, &curve[64]);
    const auto c = hn::LoadU(d, &curve[128]), e = hn::LoadU(d, &curve[192]);
    for (int i = 0; i < kPixels; i += kStep) {
      const auto pixels = hn::LoadU(d, image + i);
      const auto index = hn::IndicesFromVec(d, hn::And(pixels, hn::Set(d, 127)));
      hn::StoreU(hn::IfThenElse(hn::TestBit(pixels, hn::Set(d, 128)),
                                hn::TwoTablesLookupLanes(d, c, e, index),
                                hn::TwoTablesLookupLanes(d, a, b, index)),
                 d, out + i);
    }
  } else if constexpr (HWY_TARGET == HWY_SSE2) {  // It has no byte shuffle.
    for (int i = 0; i < kPixels; ++i) out[i] = curve[image[i]];
  } else {
    for (int i = 0; i < kPixels; i += kStep) {
      auto pixels = hn::LoadU(d, image + i);
      auto mapped = hn::Zero(d);
      HWY_UNROLL(16)
      for (int first = 0; first < 256; first += 16) {
        // Pixels outside this sixteenth of the curve get the top bit, which selects zero.
        const auto index = hn::SaturatedAdd(pixels, hn::Set(d, 0x70));
        const auto part = hn::LoadDup128(d, &curve[first]);
        mapped = hn::Or(mapped, hn::TableLookupBytesOr0(part, hn::And(index, hn::Set(d, 0x8F))));
        pixels = hn::Sub(pixels, hn::Set(d, 16));
      }
      hn::StoreU(mapped, d, out + i);
    }
  }
}

// Each row of each sample takes its noise from a random place in this.
const int16_t* gaussian_noise() {
  static const cv::Mat samples = [] {
    cv::Mat drawn(1, kNoiseSamples + kPoseWidth, CV_16S);
    random_for({0}).fill(drawn, cv::RNG::NORMAL, 0, kNoiseUnit);
    return drawn;
  }();
  return samples.ptr<int16_t>();
}

// A Gaussian about the middle of the pixels, in 1/32767.
template <int Pixels>
std::array<int16_t, Pixels> falloff(float sigma, float peak) {
  std::array<int16_t, Pixels> gains;
  // From each pixel to the next, the ratio itself changes by a constant ratio.
  const double change = std::exp(-1.0 / (sigma * sigma));
  double gain = 32767.0 * peak * std::pow(change, 1.0 / 8), ratio = change;
  for (int i = 0; i < Pixels / 2; ++i, gain *= ratio, ratio *= change) {
    gains[Pixels / 2 + i] = gains[Pixels / 2 - 1 - i] = static_cast<int16_t>(gain);
  }
  return gains;
}

HWY_INLINE hn::Vec<decltype(kWords)> load_words(const uint8_t* pixels) {
  return hn::PromoteTo(kWords, hn::LoadU(kWordBytes, pixels));
}

// The sums of three pixels across, with the edge repeated.
HWY_INLINE void sum_across(const uint8_t* row, int16_t* sums) {
  for (int x = 0; x < kPoseWidth; x += kLanes) {
    auto left = load_words(row + x - 1), right = load_words(row + x + 1);
    const auto middle = load_words(row + x);
    if (x == 0) left = hn::IfThenElse(hn::FirstN(kWords, 1), middle, left);
    if (x + kLanes == kPoseWidth)
      right = hn::IfThenElse(hn::FirstN(kWords, kLanes - 1), right, middle);
    hn::Store(hn::Add(hn::Add(left, right), middle), kWords, sums + x);
  }
}

// Blur, noise, vignette and mirror in one pass. One byte on each side of `image` must be readable.
template <bool Blur, bool Noise>
void finish(const Look& look, const uint8_t* image, uint8_t* out) {
  const auto across = falloff<kPoseWidth>(look.vignette_sigma, 1);
  const auto down = falloff<kPoseHeight>(look.vignette_sigma, look.vignette);
  const auto least_gain = hn::Set(kWords, static_cast<int16_t>(32767 * (1.0 - look.vignette)));
  const auto noise_gain =
      hn::Set(kWords, static_cast<int16_t>(look.noise * (32768 << kFractionBits) / kNoiseUnit));
  const auto ninth = hn::Set(kWords, 65536 / 9 + 1);
  const auto white = hn::Set(kWords, 255 << kFractionBits);
  const auto to_whole = hn::Set(kWords, 32768 >> kFractionBits);
  const int16_t* const noise = gaussian_noise();
  const bool mirror = look.mirror;
  cv::RNG random(look.noise_seed);
  HWY_ALIGN int16_t sums[4][kPoseWidth];  // of the last rows
  if (Blur) sum_across(image, sums[0]);
  for (int y = 0; y < kPoseHeight; ++y, image += kPoseWidth, out += kPoseWidth) {
    const int above = std::max(y - 1, 0), below = std::min(y + 1, kPoseHeight - 1);
    if (Blur && below > y) sum_across(image + kPoseWidth, sums[below % 4]);
    const int16_t* const row_noise = noise + random.next() % kNoiseSamples;
    const auto row_gain = hn::Set(kWords, down[y]);
    for (int x = 0; x < kPoseWidth; x += kLanes) {
      const auto sum = [&](int row) HWY_ATTR { return hn::Load(kWords, sums[row % 4] + x); };
      auto level = hn::ShiftLeft<kFractionBits>(
          Blur ? hn::Add(hn::Add(sum(above), sum(below)), sum(y)) : load_words(image + x));
      if (Blur) {
        const hn::RebindToUnsigned<decltype(kWords)> du;
        level = hn::BitCast(kWords, hn::MulHigh(hn::BitCast(du, level), hn::BitCast(du, ninth)));
      }
      if (Noise) {
        level = hn::Add(level, hn::MulFixedPoint15(hn::LoadU(kWords, row_noise + x), noise_gain));
        level = hn::Min(level, white);
      }
      const auto gain =
          hn::Add(least_gain, hn::MulFixedPoint15(hn::LoadU(kWords, &across[x]), row_gain));
      level = hn::MulFixedPoint15(hn::MulFixedPoint15(level, gain), to_whole);
      if (mirror) level = hn::Reverse(kWords, level);
      hn::StoreU(hn::DemoteTo(kWordBytes, level), kWordBytes,
                 out + (mirror ? kPoseWidth - kLanes - x : x));
    }
  }
}

void apply_look(const Look& look, const uint8_t* image, uint8_t* out) {
  constexpr int kMargin = 64;
  HWY_ALIGN uint8_t padded[kMargin + kPixels + kMargin];
  uint8_t* const toned = padded + kMargin;
  toned[-1] = toned[kPixels] = 0;
  if (look.changes_tones()) {
    map_tones(look.tone_curve(), image, toned);
  } else {
    std::memcpy(toned, image, kPixels);
  }
  const auto sharp = look.noise > 0 ? finish<false, true> : finish<false, false>;
  const auto blurred = look.noise > 0 ? finish<true, true> : finish<true, false>;
  (look.blur ? blurred : sharp)(look, toned, out);
}

}  // namespace tagalong::pixel_steps::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagalong::pixel_steps {
HWY_EXPORT(composite);
HWY_EXPORT(apply_look);

void composite(const GreyView& front, const GreyView& mask, const GreyView& back, uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(composite)(front, mask, back, out);
}

void apply_look(const Look& look, const uint8_t* image, uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(apply_look)(look, image, out);
}
}  // namespace tagalong::pixel_steps
#endif
