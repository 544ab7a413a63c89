#include "core/trackers/kcf.hpp"

#include "core/kernels/fourier.hpp"
#include "core/trackers/planes.hpp"

namespace tagalong {
namespace {

constexpr float kScaleGain = 0.3F;   // share of the measured change that is followed in one frame
constexpr int kLevels = 4;           // channels of brightness beside the directions
constexpr float kLevelSpacing = 50;  // grey levels
constexpr float kFocus = 0.42F;      // deviation of the learning taper, in sizes of the box
constexpr float kLabelSpread = 0.085F;  // deviation of the wanted peak, likewise
constexpr float kLeastPadding = 22;     // pixels; small targets move further for their size

}  // namespace

Status Kcf::init(const KcfSettings& settings, Arena& arena) {
  settings_ = settings;
  return finish_init(lay_out(arena), settings.loss);
}

Status Kcf::lay_out(Arena& arena) {
  const int side = settings_.cells;
  if (!kernels::is_fourier_side(side)) return Status::refused("cells must be 16, 24 or 32");
  if (settings_.cell_pixels != 2 && settings_.cell_pixels != 4) {
    return Status::refused("cell_pixels must be 2 or 4");
  }
  if (!math::within(settings_.padding, 0.5F, 4.0F))
    return Status::refused("padding must be 0.5 to 4");
  if (!math::within(settings_.learning_rate, 0.0F, 0.5F)) {
    return Status::refused("learning_rate must be 0 to 0.5");
  }
  static_assert(SizeModel::kScratch <= Cells::kPlanes * 16 * 16, "its scratch is sample_");
  const int area = side * side;
  cells_.reserve(side, settings_.cell_pixels, arena);
  sample_ = arena.take<float>(math::max(channels(), Cells::kPlanes) * area);
  cosine_ = arena.take<float>(area);
  focus_ = arena.take<float>(area);
  filter_.reserve(settings_.kernel, side, channels(), arena);
  size_.reserve(side == 32 ? 12 : 8, arena);
  if (arena.status().ok()) {
    const auto cosine = [](float offset) { return math::cos(math::kPi * offset); };
    planes::fill_separable(cosine_, side, cosine, cosine);
  }
  return arena.status();
}

// The filter takes channels in pairs, so raw pixels come with an empty one.
int Kcf::channels() const {
  return settings_.features == KcfFeatures::kRaw ? 2 : Cells::kDirections + kLevels;
}

Box Kcf::window_around(const Box& box) const {
  const float padding = math::max<float>(settings_.padding * math::sqrt(box.area()), kLeastPadding);
  return Box::around(box.centre_x(), box.centre_y(), box.width + padding, box.height + padding);
}

Kcf::Match Kcf::search(const GreyView& image, const Box& box) {
  sample(image, box, cosine_);
  const KcfFilter::Peak peak = filter_.locate(sample_);
  const Box window = window_around(box);
  return {{box.x + peak.x * window.width, box.y + peak.y * window.height, box.width, box.height},
          peak.height};
}

// The peak also answers to the background, so the score takes in how the box itself looks.
Kcf::Match Kcf::resize(const GreyView& image, const Match& match) {
  const SizeModel::Fit fit = size_.fit(cells_, image, match.box, sample_);
  return {
      settings_.estimate_scale ? match.box.scaled(math::exp(kScaleGain * fit.growth)) : match.box,
      math::sqrt(math::max(match.score, 0.0F) * math::max(fit.likeness, 0.0F))};
}

void Kcf::learn(const GreyView& image, const Box& box, bool afresh) {
  const float rate = afresh ? 1 : settings_.learning_rate;
  focus_on(box);
  sample(image, box, focus_);
  const float box_cells = settings_.cells * math::sqrt(box.area() / window_around(box).area());
  filter_.train(sample_, kLabelSpread * box_cells, rate);
  size_.learn(cells_, image, box, sample_, rate);
}

void Kcf::focus_on(const Box& box) {
  const Box window = window_around(box);
  const auto bell = [this](float share) {
    const float deviation = math::max<float>(kFocus * share, 1.0F / settings_.cells);
    return [deviation](float offset) {
      return math::cos(math::kPi * offset) *
             math::exp(-0.5F * offset * offset / (deviation * deviation));
    };
  };
  planes::fill_separable(focus_, settings_.cells, bell(box.width / window.width),
                         bell(box.height / window.height));
}

// Fills sample_ with tapered features that have no mean and unit energy about the target.
void Kcf::sample(const GreyView& image, const Box& box, const float* taper) {
  const int area = settings_.cells * settings_.cells;
  cells_.describe(image, window_around(box), settings_.cells, sample_);
  if (settings_.features == KcfFeatures::kRaw) {
    planes::blend(sample_, sample_ + Cells::kDirections * area, 1, area);
    planes::clear(sample_ + area, area);
  } else {
    split_brightness();
  }
  const float* const focus = focus_;
  const float weight = planes::sum(area, [=](int i) { return focus[i]; });
  float energy = 1e-3F * weight;  // so that a blank window stays blank
  for (int channel = 0; channel < channels(); ++channel) {
    float* __restrict const plane = sample_ + channel * area;
    const float mean = planes::dot(plane, focus, area) / weight;
    energy += planes::sum(
        area, [=](int i) { return (plane[i] - mean) * (plane[i] - mean) * focus[i] * taper[i]; });
    for (int i = 0; i < area; ++i) plane[i] = (plane[i] - mean) * taper[i];
  }
  planes::scale(sample_, 1 / math::sqrt(energy), channels() * area);
}

// Shares each cell between the two nearest of kLevels levels about the window's mean. That lets a
// linear filter prefer mid-grey clothes to both darker and brighter ones.
void Kcf::split_brightness() {
  const int area = settings_.cells * settings_.cells;
  float* const first = sample_ + Cells::kDirections * area;
  const float mean = planes::sum(area, [=](int i) { return first[i]; }) / area;
  const float per_grey = 1.0F / kLevelSpacing;
  const float offset = 0.5F * (kLevels - 1) - mean * per_grey;
  for (int i = 0; i < area; ++i) first[i] = first[i] * per_grey + offset;
  for (int i = 0; i < area; ++i) first[i] = math::clamp(first[i], 0.0F, kLevels - 1.0F);
  for (int level = kLevels - 1; level >= 0; --level) {
    float* const plane = first + level * area;
    for (int i = 0; i < area; ++i)
      plane[i] = math::max(1 - __builtin_fabsf(first[i] - level), 0.0F);
  }
}

}  // namespace tagalong
