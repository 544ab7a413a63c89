#include "core/trackers/size_model.hpp"

#include "core/trackers/planes.hpp"

namespace tagalong {
namespace {

enum View { kSmaller, kSame, kLarger, kViews };

constexpr float kStep = 0.08F;               // between views, as a logarithm
constexpr float kContext = 1.1F;             // takes in the outline from both sides
constexpr float kBrightnessWeight = 0.006F;  // of a grey level, beside directions of 0..1

}  // namespace

void SizeModel::reserve(int side, Arena& arena) {
  side_ = side;
  averages_ = arena.take<float>(kViews * length());
}

// Tapered features with no mean and unit energy.
void SizeModel::describe(Cells& cells, const GreyView& image, const Box& box, int view,
                         float* out) const {
  const int area = side_ * side_;
  cells.describe(image, box.scaled(kContext * math::exp(kStep * (view - kSame))), side_, out);
  planes::scale(out + Cells::kDirections * area, kBrightnessWeight, area);
  float taper[kMaxSide * kMaxSide];
  const auto arch = [](float offset) { return 1 - 2 * offset * offset; };
  planes::fill_separable(taper, side_, arch, arch);
  for (float* plane = out; plane < out + length(); plane += area) {
    const float mean = planes::sum(area, [=](int i) { return plane[i]; }) / area;
    for (int i = 0; i < area; ++i) plane[i] = (plane[i] - mean) * taper[i];
  }
  const float energy = planes::dot(out, out, length());
  planes::scale(out, 1 / math::sqrt(energy + 0.01F), length());
}

void SizeModel::learn(Cells& cells, const GreyView& image, const Box& box, float* scratch,
                      float rate) {
  for (int view = 0; view < kViews; ++view) {
    describe(cells, image, box, view, scratch);
    planes::blend(average(view), scratch, rate, length());
  }
}

SizeModel::Fit SizeModel::fit(Cells& cells, const GreyView& image, const Box& box,
                              float* scratch) const {
  float match[kViews][kViews];  // of a view now, with an average
  for (int view = 0; view < kViews; ++view) {
    describe(cells, image, box, view, scratch);
    for (int known = 0; known < kViews; ++known) {
      match[view][known] = planes::dot(scratch, average(known), length());
    }
  }
  const float shrunk = match[kSmaller][kSame] + match[kSame][kLarger];
  const float grown = match[kLarger][kSame] + match[kSame][kSmaller];
  const float same =
      match[kSame][kSame] + (match[kSmaller][kSmaller] + match[kLarger][kLarger]) / 2;
  const float energy = planes::dot(average(kSame), average(kSame), length());
  return {kStep * steps_to_peak(shrunk, same, grown),
          match[kSame][kSame] / math::sqrt(energy + 1e-6F)};
}

}  // namespace tagalong
