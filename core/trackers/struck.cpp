#include "core/trackers/struck.hpp"

#include "core/trackers/struck_search.hpp"

namespace tagalong {
namespace {

constexpr int kBox = FeatureMap::kBoxCells;
constexpr int kReach = Shift::kReach;
constexpr float kScaleStep = 0.12F;  // as a logarithm
// Shares of the change of size that are followed in one frame, as each source measures it.
constexpr float kSvmGain = 0.3F;
constexpr float kSizeModelGain = 0.2F;
constexpr float kSizeModelRate = 0.02F;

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
  if (!math::within(settings_.learning_interval, 1, 100)) {
    return Status::refused("learning_interval must be 1 to 100");
  }
  length_ = layout.length;
  features_ = arena.take<uint8_t>(length_);
  losses_ = arena.take<float>(candidates());
  scores_ = arena.take<float>(Shift::kCount);
  map_.reserve(layout, kReach, arena);
  svm_.reserve({layout, losses_, candidates(), settings_.budget, settings_.slack_cost}, arena);
  size_.reserve(SizeModel::kMaxSide, arena);
  size_cells_.reserve(SizeModel::kMaxSide, 4, arena);
  size_scratch_ = arena.take<float>(SizeModel::kScratch);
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

// The SVM takes each box that it learns as true, so alone it would keep every error of size. The
// size model forgets slowly, and pulls such errors back.
Struck::Match Struck::resize(const GreyView& image, const Match& match) {
  const SizeModel::Fit fit = size_.fit(size_cells_, image, match.box, size_scratch_);
  const float lead = math::max(match.score, 0.0F);
  const float evidence = math::sqrt(lead * math::sqrt(lead * math::max(fit.likeness, 0.0F)));
  if (!settings_.estimate_scale) return {match.box, evidence};
  const auto score = [&](float steps) {
    describe_resized(image, match.box, steps, features_);
    return svm_.score(features_);
  };
  const float growth = kScaleStep * (steps_to_peak(score(-1), score(0), score(1)) - size_bias_);
  return {match.box.scaled(math::exp(kSvmGain * growth + kSizeModelGain * fit.growth)), evidence};
}

void Struck::learn(const GreyView& image, const Box& box, bool afresh) {
  size_.learn(size_cells_, image, box, size_scratch_, afresh ? 1 : kSizeModelRate);
  frames_skipped_ = afresh ? 0 : (frames_skipped_ + 1) % settings_.learning_interval;
  if (frames_skipped_ > 0) return;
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
