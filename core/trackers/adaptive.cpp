#include "core/trackers/adaptive.hpp"

#include "core/trackers/sweep.hpp"

namespace tagalong {
namespace {

constexpr float kVelocityRate = 0.3F;
constexpr float kCoasting = 0.9F;  // share of the velocity left after a frame without the target
// Confidence is a score over the running mean of accepted scores, which differs between targets.
constexpr float kFirstUsualScore = 0.7F;
constexpr float kLeastUsualScore = 0.25F;
constexpr float kUsualRate = 0.02F;
constexpr float kLearnAbove = 0.4F;
constexpr float kLookTwiceBelow = 0.8F;
constexpr float kLeastVisible = 0.25F;
constexpr float kLeavingBelow = 0.9F;  // of the share that is usually visible
// A match counts as far at this many box sizes from where it was expected, and then needs
// kFarAbove.
constexpr float kFar = 2;
constexpr float kFarAbove = 0.8F;
constexpr float kWandering = 0.05F;  // growth of that distance for each frame lost
constexpr float kLongLoss = 5;       // frames

// Of as much of the box as the frame could show.
float visible_share(const GreyView& image, const Box& box) {
  return shared_area(box, bounds_of(image)) /
         (math::min<float>(box.width, image.width) * math::min<float>(box.height, image.height));
}

}  // namespace

Status AdaptiveTracker::finish_init(Status status, const LossSettings& settings) {
  if (!math::within(settings.lose_below, 0.0F, 1.0F) ||
      !math::within(settings.regain_above, settings.lose_below, 1.0F)) {
    status = Status::refused("lose_below and regain_above must be 0 to 1, and in that order");
  } else if (!math::within(settings.extra_searches, 0, 16)) {
    status = Status::refused("extra_searches must be 0 to 16");
  }
  settings_ = settings;
  ready_ = status.ok();
  state_ = {};
  return status;
}

Status AdaptiveTracker::start(const GreyView& image, const Box& box) {
  state_ = {};
  if (!ready_) return Status::refused("the tracker is not initialised");
  if (const Status status = check_start(image, box); !status.ok()) return status;
  state_.started = true;
  state_.box = box;
  state_.usual_score = kFirstUsualScore;
  state_.usual_visible = math::max<float>(visible_share(image, box), kLeastVisible);
  learn(image, box, true);
  return {};
}

Track AdaptiveTracker::update(const GreyView& image) {
  if (!state_.started || !image.valid()) return {};
  const bool was_lost = state_.frames_lost > 0;
  const Box expected = centred_in(image, state_.box, state_.box.centre_x() + state_.velocity_x,
                                  state_.box.centre_y() + state_.velocity_y);
  Match match = search(image, expected);
  // A target that has jumped to the edge of the window shows weakly and too near the middle.
  const bool jumped =
      overlap(match.box, expected) < 0.8F && match.score < kLookTwiceBelow * state_.usual_score;
  if (was_lost) {
    match = search_wide(image, match);
  } else if (jumped) {
    const Match centred = search(image, match.box);
    if (centred.score > match.score) match = centred;
  }
  match = resize(image, match);
  const float sure = confidence(image, match);
  if (sure <= 0 || sure < confidence_needed(match.box, expected)) {
    state_.box = expected;
    state_.velocity_x *= kCoasting;
    state_.velocity_y *= kCoasting;
    state_.frames_lost = math::min(state_.frames_lost + 1, kMostFrames);
    return {false, {}, sure};
  }
  accept(image, match);
  // A target that has just come back is often still partly hidden, and one that jumped is blurred.
  const bool leaving = visible_share(image, state_.box) < kLeavingBelow * state_.usual_visible;
  if (sure >= kLearnAbove && !was_lost && !jumped && !leaving) learn(image, state_.box, false);
  return {true, state_.box, sure};
}

AdaptiveTracker::Match AdaptiveTracker::search_wide(const GreyView& image, Match best) {
  for (int i = 0; i < settings_.extra_searches; ++i) {
    const Match other =
        search(image, swept_window(image, state_.box, state_.frames_lost, ++state_.windows_swept));
    if (other.score > best.score) best = other;
  }
  return best.score > 0 ? search(image, best.box) : best;
}

float AdaptiveTracker::confidence(const GreyView& image, const Match& match) const {
  const float visible = visible_share(image, match.box);
  if (visible < kLeastVisible || !(match.score > 0)) return 0;
  // Beyond the edge its last pixels are repeated, and such streaks match each other all too well.
  const float leaving = math::min(visible / (kLeavingBelow * state_.usual_visible), 1.0F);
  return leaving * math::min(match.score / state_.usual_score, 1.0F);
}

// The longer the loss and the further the match, the likelier it is to be somebody else.
float AdaptiveTracker::confidence_needed(const Box& box, const Box& expected) const {
  const auto frames = static_cast<float>(state_.frames_lost);
  const float dx = box.centre_x() - expected.centre_x();
  const float dy = box.centre_y() - expected.centre_y();
  const float sizes_away = math::sqrt((dx * dx + dy * dy) / expected.area());
  const float nearby = part_way(settings_.lose_below, settings_.regain_above, frames / kLongLoss);
  return part_way(nearby, math::max<float>(nearby, kFarAbove),
                  sizes_away / (kFar * (1 + kWandering * frames)));
}

void AdaptiveTracker::accept(const GreyView& image, const Match& match) {
  State& now = state_;
  const Box& box = match.box;
  if (now.frames_lost == 0) {
    now.velocity_x = part_way(now.velocity_x, box.centre_x() - now.box.centre_x(), kVelocityRate);
    now.velocity_y = part_way(now.velocity_y, box.centre_y() - now.box.centre_y(), kVelocityRate);
  }
  const bool resize = may_resize(image, now.box, box);
  now.box = resize ? box : centred_in(image, now.box, box.centre_x(), box.centre_y());
  now.frames_found = math::min(now.frames_found + 1, kMostFrames);
  const float rate = math::max<float>(kUsualRate, 1.0F / (now.frames_found + 1));
  now.usual_score =
      math::max<float>(part_way(now.usual_score, match.score, rate), kLeastUsualScore);
  now.usual_visible = part_way(now.usual_visible, visible_share(image, now.box), kUsualRate);
  now.frames_lost = 0;
}

}  // namespace tagalong
