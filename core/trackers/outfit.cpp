#include "core/trackers/outfit.hpp"

#include "core/image/resample.hpp"

namespace tagalong {
namespace {

constexpr int kColumns = 6;
constexpr int kRows = 3;      // of a band
constexpr float kBlack = 12;  // grey levels; noise hides differences below it
constexpr float kUnknown = 1;

Outfit::Band measure(const GreyView& image, const Box& box) {
  if (shared_area(box, bounds_of(image)) < 0.8F * box.area()) return {};
  uint8_t levels[kRows * kColumns];
  resample(image, box, kColumns, kRows, levels);
  int sum = 0;
  for (const int level : levels) sum += level;
  const int mean = sum / (kRows * kColumns);
  int deviation = 0;
  for (const int level : levels) deviation += math::abs(level - mean);
  const float lifted = sum + kBlack * kRows * kColumns;
  return {true, math::log(lifted), deviation / lifted};
}

float difference_of(const Outfit& known, const Outfit& seen) {
  constexpr float kExposureExcused = 0.6F;  // of a shift that all bands share
  constexpr float kWorstBand = 0.7F;        // so that a bag or an arm cannot decide alone
  float gaps[Outfit::kBands];
  float patterns = 0;
  float shift = 0;
  int count = 0;
  for (int i = 0; i < Outfit::kBands; ++i) {
    // A face and the back of the same head have nothing in common.
    const bool face = i > 0 && i < Outfit::kHeadBands;
    if (!known.bands[i].seen || !seen.bands[i].seen || (face && known.view != seen.view)) continue;
    gaps[count] = seen.bands[i].brightness - known.bands[i].brightness;
    shift += gaps[count++];
    patterns += math::abs(seen.bands[i].pattern - known.bands[i].pattern);
  }
  if (count < 2) return kUnknown;
  float sum = patterns;
  for (int i = 0; i < count; ++i)
    sum += math::min(math::abs(gaps[i] - kExposureExcused * shift / count), kWorstBand);
  return sum / count;
}

}  // namespace

Outfit::Outfit(const GreyView& image, const network::Mark& person, float lean) {
  for (int i = 0; i < kBands; ++i) {
    // In m, and narrow enough to miss the background beside someone in profile.
    const bool head = i < kHeadBands;
    const float width = head ? 0.11F : 0.2F;
    const float height = head ? 0.07F : 0.125F;
    const float middle = head ? height * (i - 1) : 0.28F + height * (i - kHeadBands);
    bands[i] = measure(image, Box::around(person.head.x + lean * middle * person.scale,
                                          person.head.y + middle * person.scale,
                                          width * person.scale, height * person.scale));
  }
  const bool sideways = math::abs(person.rightward) > math::abs(person.toward);
  view = sideways ? (person.rightward > 0 ? 1 : 3) : (person.toward > 0 ? 0 : 2);
}

void Wardrobe::learn(const Outfit& outfit) {
  constexpr float kRate = 0.05F;
  Outfit& known = views_[outfit.view];
  known.view = outfit.view;
  for (int i = 0; i < Outfit::kBands; ++i) {
    Outfit::Band& band = known.bands[i];
    const Outfit::Band& now = outfit.bands[i];
    if (!now.seen) continue;
    const float rate = band.seen ? kRate : 1;
    band = {true, band.brightness + rate * (now.brightness - band.brightness),
            band.pattern + rate * (now.pattern - band.pattern)};
  }
}

float Wardrobe::difference(const Outfit& outfit) const {
  float least = kUnknown;
  for (const Outfit& known : views_) least = math::min(least, difference_of(known, outfit));
  return least;
}

}  // namespace tagalong
