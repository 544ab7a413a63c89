#include "core/trackers/kcf_size.hpp"

#include "core/trackers/adaptive.hpp"
#include "core/trackers/planes.hpp"

namespace tagalong {
namespace {

enum View { kSmaller, kSame, kLarger, kViews };

constexpr float kStep = 0.08F;    // between views, as a logarithm
constexpr float kContext = 1.1F;  // takes in the outline from both sides
constexpr float kGain = 0.4F;     // share of the measured change that is followed in one frame
constexpr float kBrightnessWeight = 0.006F;

// Tapered features with no mean and unit energy.
void describe(Cells& cells, const GreyView& image, const Box& box, int view, float* out) {
  constexpr int kArea = KcfSize::kSide * KcfSize::kSide;
  cells.describe(image, box.scaled(kContext * math::exp(kStep * (view - kSame))), KcfSize::kSide,
                 out);
  planes::scale(out + Cells::kDirections * kArea, kBrightnessWeight, kArea);
  float taper[kArea];
  const auto arch = [](float offset) { return 1 - 2 * offset * offset; };
  planes::fill_separable(taper, KcfSize::kSide, arch, arch);
  for (float* plane = out; plane < out + KcfSize::kLength; plane += kArea) {
    const float mean = planes::sum(kArea, [=](int i) { return plane[i]; }) / kArea;
    for (int i = 0; i < kArea; ++i) plane[i] = (plane[i] - mean) * taper[i];
  }
  const float energy = planes::dot(out, out, KcfSize::kLength);
  planes::scale(out, 1 / math::sqrt(energy + 0.01F), KcfSize::kLength);
}

}  // namespace

void KcfSize::reserve(Arena& arena) { averages_ = arena.take<float>(kViews * kLength); }

void KcfSize::learn(Cells& cells, const GreyView& image, const Box& box, float* scratch,
                    float rate) {
  for (int view = 0; view < kViews; ++view) {
    describe(cells, image, box, view, scratch);
    planes::blend(averages_ + view * kLength, scratch, rate, kLength);
  }
}

KcfSize::Fit KcfSize::fit(Cells& cells, const GreyView& image, const Box& box,
                          float* scratch) const {
  float match[kViews][kViews];  // of a view now, with an average
  for (int view = 0; view < kViews; ++view) {
    describe(cells, image, box, view, scratch);
    for (int known = 0; known < kViews; ++known)
      match[view][known] = planes::dot(scratch, average(known), kLength);
  }
  const float shrunk = match[kSmaller][kSame] + match[kSame][kLarger];
  const float grown = match[kLarger][kSame] + match[kSame][kSmaller];
  const float same =
      match[kSame][kSame] + (match[kSmaller][kSmaller] + match[kLarger][kLarger]) / 2;
  const float energy = planes::dot(average(kSame), average(kSame), kLength);
  return {math::exp(kGain * kStep * steps_to_peak(shrunk, same, grown)),
          match[kSame][kSame] / math::sqrt(energy + 1e-6F)};
}

}  // namespace tagalong
