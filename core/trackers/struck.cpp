#include "core/trackers/struck.hpp"

namespace tagalong {
namespace {

constexpr int kBox = FeatureMap::kBoxCells;
constexpr int kReach = kBox;  // the furthest shift, in cells
constexpr int kShifts = 2 * kReach + 1;
constexpr float kNearPreference = 0.2F;  // score lost by a shift of the box's mean side
constexpr float kScaleStep = 0.12F;      // as a logarithm
constexpr float kScaleGain = 0.5F;  // share of the measured change that is followed in one frame

struct Shift {
  int x;
  int y;
};

// A pattern's candidates: the true box, rings round it, and other sizes of it.
// clang-format off
constexpr Shift kRings[] = {
    {0, 0},
    {3, 0}, {2, 2}, {0, 3}, {-2, 2}, {-3, 0}, {-2, -2}, {0, -3}, {2, -2},
    {6, 0}, {6, 3}, {3, 6}, {0, 6}, {-3, 6}, {-6, 3}, {-6, 0}, {-6, -3}, {-3, -6}, {0, -6}, {3, -6}, {6, -3},
    {11, 3}, {8, 8}, {3, 11}, {-3, 11}, {-8, 8}, {-11, 3}, {-11, -3}, {-8, -8}, {-3, -11}, {3, -11}, {8, -8}, {11, -3},
    {16, 0}, {14, 8}, {8, 14}, {0, 16}, {-8, 14}, {-14, 8}, {-16, 0}, {-14, -8}, {-8, -14}, {0, -16}, {8, -14}, {14, -8}};
// clang-format on
constexpr float kSizeSteps[] = {-1, 1, -3, 3};
constexpr int kRingCandidates = sizeof kRings / sizeof *kRings;
constexpr int kOuterRing = 12;

// Looks for the shift with the best score: on a coarse grid, then uphill from its best few points.
template <class Score>
class ShiftSearch {
 public:
  ShiftSearch(Score score, float* memo, float aspect)
      : score_(score), memo_(memo), aspect_(aspect) {
    for (int i = 0; i < kShifts * kShifts; ++i) memo[i] = kUnknown;
  }

  float score(int x, int y) {
    x = math::clamp(x, -kReach, kReach);
    y = math::clamp(y, -kReach, kReach);
    float& known = memo_[(y + kReach) * kShifts + x + kReach];
    if (known == kUnknown) known = score_(x, y);
    return known;
  }

  Shift best() {
    Shift seeds[kSeeds] = {};
    float sum = 0;
    int count = 0;
    for (int y = -kReach / kStride * kStride; y <= kReach; y += kStride) {
      for (int x = -kReach / kStride * kStride; x <= kReach; x += kStride) {
        if (x * x + y * y > kReach * kReach || squared_distance({x, y}) > 1.2F) continue;
        sum += score(x, y);
        rank({x, y}, seeds, count++);
      }
    }
    mean_ = sum / count;
    Shift best{};
    for (const Shift seed : seeds) best = better(best, climb(seed));
    return best;
  }

  float mean() const { return mean_; }

 private:
  static constexpr float kUnknown = 1e30F;
  static constexpr int kStride = 3;
  static constexpr int kSeeds = 3;

  // In geometric means of the box's sides, so that near means the same along both axes.
  float squared_distance(Shift shift) const {
    return (shift.x * shift.x * aspect_ + shift.y * shift.y / aspect_) / (kBox * kBox);
  }
  float merit(Shift shift) {
    return score(shift.x, shift.y) - kNearPreference * squared_distance(shift);
  }
  Shift better(Shift a, Shift b) { return merit(b) > merit(a) ? b : a; }

  // Keeps `seeds` as the best of the shifts seen, in order.
  void rank(Shift shift, Shift* seeds, int seen) {
    int place = math::min(seen, kSeeds - 1);
    if (seen >= kSeeds && merit(shift) <= merit(seeds[place])) return;
    for (; place > 0 && merit(shift) > merit(seeds[place - 1]); --place)
      seeds[place] = seeds[place - 1];
    seeds[place] = shift;
  }

  Shift climb(Shift at) {
    for (int steps = 0; steps < 2 * kStride; ++steps) {
      const Shift across = better({at.x - 1, at.y}, {at.x + 1, at.y});
      at = better(at, better(across, better({at.x, at.y - 1}, {at.x, at.y + 1})));
    }
    return at;
  }

  Score score_;
  float* memo_;
  float aspect_;
  float mean_ = 0;
};

Box resized(const Box& box, float steps) { return box.scaled(math::exp(kScaleStep * steps)); }

Box shifted(const Box& box, float x, float y) {
  return {box.x + x * box.width / kBox, box.y + y * box.height / kBox, box.width, box.height};
}

}  // namespace

Status Struck::init(const StruckSettings& settings, Arena& arena) {
  settings_ = settings;
  return finish_init(lay_out(arena), settings.loss);
}

Status Struck::lay_out(Arena& arena) {
  const FeatureLayout layout(settings_.features);
  if (layout.count == 0) return Status::refused("choose at least one feature");
  if (!math::within(settings_.budget, 4, 500)) return Status::refused("budget must be 4 to 500");
  if (!math::within(settings_.slack_cost, 0.01F, 1e4F)) {
    return Status::refused("slack_cost must be 0.01 to 10000");
  }
  if (!math::within(settings_.revisits, 0, 100))
    return Status::refused("revisits must be 0 to 100");
  length_ = layout.length;
  features_ = arena.take<uint8_t>(length_);
  losses_ = arena.take<float>(candidates());
  scores_ = arena.take<float>(kShifts * kShifts);
  map_.reserve(layout, kReach, arena);
  svm_.reserve({layout, losses_, candidates(), settings_.budget, settings_.slack_cost}, arena);
  const Box truth{0, 0, 1, 1};
  for (int i = 0; arena.status().ok() && i < candidates(); ++i) {
    losses_[i] =
        1 - overlap(truth, i < kRingCandidates ? shifted(truth, kRings[i].x, kRings[i].y)
                                               : resized(truth, kSizeSteps[i - kRingCandidates]));
  }
  return arena.status();
}

int Struck::candidates() const {
  return kRingCandidates + (settings_.estimate_scale ? sizeof kSizeSteps / sizeof *kSizeSteps : 0);
}

// Only differences between scores mean anything, and the loss makes a true box lead by about 1.
Struck::Match Struck::search(const GreyView& image, const Box& box) {
  map_.build(image, box, kReach);
  const auto score = [this](int x, int y) {
    map_.read(x, y, features_);
    return svm_.score(features_);
  };
  ShiftSearch<decltype(score)> shifts(score, scores_, box.width / box.height);
  const auto [x, y] = shifts.best();
  const float peak = shifts.score(x, y);
  return {shifted(box, x + math::peak_offset(shifts.score(x - 1, y), peak, shifts.score(x + 1, y)),
                  y + math::peak_offset(shifts.score(x, y - 1), peak, shifts.score(x, y + 1))),
          peak - math::max(shifts.mean(), background_score_)};
}

Struck::Match Struck::resize(const GreyView& image, const Match& match) {
  if (!settings_.estimate_scale) return match;
  const auto score = [&](float steps) {
    describe_resized(image, match.box, steps, features_);
    return svm_.score(features_);
  };
  const float steps = steps_to_peak(score(-1), score(0), score(1)) - size_bias_;
  return {resized(match.box, kScaleGain * steps), match.score};
}

void Struck::learn(const GreyView& image, const Box& box, bool afresh) {
  if (afresh) svm_.clear();
  uint8_t* const pattern = svm_.next_pattern();
  const auto candidate = [&](int i) { return pattern + i * length_; };
  map_.build(image, box, kReach);
  for (int i = 0; i < kRingCandidates; ++i) map_.read(kRings[i].x, kRings[i].y, candidate(i));
  for (int i = kRingCandidates; i < candidates(); ++i) {
    describe_resized(image, box, kSizeSteps[i - kRingCandidates], candidate(i));
  }
  svm_.learn(settings_.revisits * (afresh ? 3 : 1));

  const auto score = [&](int i) { return svm_.score(candidate(i)); };
  background_score_ = 0;
  for (int i = 1; i <= kOuterRing; ++i)
    background_score_ += score(kRingCandidates - i) / kOuterRing;
  // Scores fall faster to one side than the other. Left in, that would make a still target drift.
  if (settings_.estimate_scale) {
    size_bias_ = steps_to_peak(score(kRingCandidates), score(0), score(kRingCandidates + 1));
  }
}

void Struck::describe_resized(const GreyView& image, const Box& box, float steps, uint8_t* out) {
  constexpr int kMargin = 2;  // contrast is evened out over neighbouring cells
  map_.build(image, resized(box, steps), kMargin);
  map_.read(0, 0, out);
}

}  // namespace tagalong
