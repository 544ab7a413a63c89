#include "core/trackers/lock.hpp"

#include "core/trackers/sweep.hpp"

namespace tagalong {
namespace {

constexpr float kVelocityRate = 0.12F;
constexpr float kCoasting = 0.95F;   // share of the velocity left after a frame without the target
constexpr float kSpread = 0.7F;      // box sizes by which a match may miss the expected place
constexpr float kWandering = 0.15F;  // growth of that for each frame lost
constexpr float kLeastSize = 4;      // px; small targets move further for their size
constexpr int kSweepAfter = 3;       // frames lost
constexpr int kSweeps = 2;           // windows a frame

// Confidence is a score over the running mean of accepted scores, which differs between targets.
constexpr float kFirstUsualScore = 0.7F;
constexpr float kLeastUsualScore = 0.3F;
constexpr float kUsualRate = 0.03F;
constexpr float kLoseBelow = 0.4F;
constexpr float kRegainAbove = 0.6F;
constexpr float kLongLoss = 5;  // frames
constexpr float kLearnAbove = 0.5F;
// A match that stays poor is often no longer the target. It is followed, but reported as a loss.
constexpr float kQualityRate = 0.15F;
constexpr float kPoorBelow = 0.5F;
constexpr float kPlainlyRight = 0.7F;

constexpr float kGrowthGain = 0.6F;    // share of the measured growth that is followed in one frame
constexpr float kSureAbove = 0.7F;     // confidence at which the framer rests on every other frame
constexpr float kNobodyWeight = 0.5F;  // share of the confidence left when the framer sees nobody

}  // namespace

// Returns the bytes of scratch memory. All that lasts only through one step shares its end.
size_t Lock::lay_out(Arena& kept, Arena& scratch, network::Scratch& passing) {
  Arena counted;
  const size_t bytes = math::max(math::max<size_t>(Framer::scratch_bytes(), SceneMotion::kBytes),
                                 look_.reserve(counted, counted, Arena()));
  passing.bytes = scratch.take<uint8_t>(bytes);
  look_.reserve(kept, scratch, Arena(passing.bytes, bytes));
  scene_.reserve(kept, Arena(passing.bytes, bytes));
  return scratch.needed();
}

size_t Lock::scratch_bytes() {
  Arena kept;
  Arena scratch;
  network::Scratch passing;
  return Lock().lay_out(kept, scratch, passing);
}

Status Lock::init(const LockSettings& settings, Arena& arena) {
  settings_ = settings;
  state_ = {};
  const size_t bytes = scratch_bytes();
  Arena scratch(settings.scratch != nullptr ? settings.scratch->bytes : arena.take<uint8_t>(bytes),
                bytes);
  network::Scratch passing;
  lay_out(arena, scratch, passing);
  Status status = framer_.init(passing, arena);
  if (status.ok()) status = scratch.status();
  ready_ = status.ok();
  return status;
}

Status Lock::start(const GreyView& image, const Box& box) {
  const Status status = start_unframed(image, box);
  if (status.ok()) state_.framing.start(framer_, image, box);
  return status;
}

Status Lock::start_unframed(const GreyView& image, const Box& box) {
  state_ = {};
  if (!ready_) return Status::refused("the tracker is not initialised");
  if (const Status status = check_start(image, box); !status.ok()) return status;
  state_.started = true;
  state_.box = box;
  state_.usual_score = kFirstUsualScore;
  scene_.forget();
  scene_.measure(image);
  look_.start(image, box);
  return {};
}

void Lock::shift_scene(const Shift& shift) {
  if (!math::is_finite(shift.x + shift.y)) return;
  state_.box.x += math::clamp<float>(shift.x, -kMaxFrameSide, kMaxFrameSide);
  state_.box.y += math::clamp<float>(shift.y, -kMaxFrameSide, kMaxFrameSide);
  state_.shifted = true;
}

Expectation Lock::predict(const GreyView& image) {
  State& now = state_;
  if (now.shifted) {
    scene_.forget();
  } else {
    shift_scene(scene_.measure(image));
  }
  now.shifted = false;
  now.frames = now.frames < kMostFrames ? now.frames + 1 : kMostFrames / 2 + 1;
  now.box = centred_in(image, now.box, now.box.centre_x() + now.velocity.x,
                       now.box.centre_y() + now.velocity.y);
  look_.meter(image, now.frames_lost > 0);
  const float size = math::sqrt(now.box.area()) + kLeastSize;
  return {now.box, size * (kSpread + kWandering * now.frames_lost)};
}

Box Lock::coast(const GreyView& image) {
  if (!state_.started || !image.valid()) return {};
  state_.coasted = true;
  return predict(image).box;
}

Track Lock::update(const GreyView& image) {
  State& now = state_;
  if (!now.started || !image.valid()) return {};
  now.coasted = false;
  const bool was_lost = now.frames_lost > 0;
  const Match match = search(image, predict(image));
  const float needed = part_way(kLoseBelow, kRegainAbove, now.frames_lost / kLongLoss);
  float sure = match.weighted / now.usual_score;
  Box fitted = match.box;
  if (sure >= needed) {
    fitted = fit(image, fitted, was_lost || sure < kSureAbove);
    sure *= part_way(kNobodyWeight, 1, now.framing.presence());
  }
  sure = math::min(sure, 1.0F);
  if (sure < needed) {
    now.velocity = {kCoasting * now.velocity.x, kCoasting * now.velocity.y};
    now.frames_lost = math::min(now.frames_lost + 1, kMostFrames);
    return {false, {}, sure};
  }
  move_to(image, match.box, fitted, sure);
  const float rate = math::max<float>(kUsualRate, 1.0F / (now.frames + 1));
  now.usual_score =
      math::max<float>(part_way(now.usual_score, match.score, rate), kLeastUsualScore);
  now.framing.accept();
  // A target that has just come back is often still partly hidden.
  if (sure > kLearnAbove && !was_lost) look_.learn(image, now.box);
  const float quality = match.score * now.framing.presence();
  now.quality = part_way(now.quality, quality, kQualityRate);
  if (now.quality < kPoorBelow && quality < kPlainlyRight)
    return {false, {}, math::min<float>(sure, kLoseBelow)};
  return {true, now.box, sure};
}

Lock::Match Lock::search(const GreyView& image, const Expectation& expected) {
  State& now = state_;
  const auto reach = now.frames_lost > 0 ? LockLook::Reach::kAbroad : LockLook::Reach::kHome;
  Match best = look_.search(image, expected.box, expected, reach);
  for (int i = 0; i < kSweeps && now.frames_lost >= kSweepAfter; ++i) {
    const Box window = swept_window(image, now.box, now.frames_lost, ++now.windows_swept);
    const Match other = look_.search(image, window, expected, LockLook::Reach::kAbroad);
    if (other.weighted > best.weighted) best = other;
  }
  return best;
}

// The filter measures the size only where the framer cannot.
Box Lock::fit(const GreyView& image, Box box, bool doubtful) {
  Framing& framing = state_.framing;
  if (framing.active() && (doubtful || state_.frames % 2 == 0)) {
    box = framing.fitted(framer_, image, box);
  }
  if (framing.clear() || !settings_.estimate_scale) return box;
  return box.scaled(math::exp(kGrowthGain * look_.growth(image, box)));
}

// The velocity learns from where the target was `found`, since fitting the box is not motion.
void Lock::move_to(const GreyView& image, const Box& found, const Box& fitted, float trust) {
  State& now = state_;
  if (now.frames_lost == 0) {
    const float rate = trust * math::max<float>(kVelocityRate, 1.0F / (now.frames + 1));
    now.velocity.x += rate * (found.centre_x() - now.box.centre_x());
    now.velocity.y += rate * (found.centre_y() - now.box.centre_y());
  }
  now.frames_lost = 0;
  const bool resize = settings_.estimate_scale && may_resize(image, now.box, fitted);
  now.box = centred_in(image, resize ? fitted : now.box, fitted.centre_x(), fitted.centre_y());
}

float Lock::likeness(const GreyView& image, const Box& box) {
  if (!state_.started || !check_start(image, box).ok()) return 0;
  const Match match = look_.search(image, box, {box, kMaxFrameSide}, LockLook::Reach::kClose);
  return math::min(match.score / state_.usual_score, 1.0F);
}

Status Lock::correct(const GreyView& image, const Box& box) {
  if (!state_.started) return Status::refused("the tracker has not started");
  if (const Status status = check_start(image, box); !status.ok()) return status;
  move_to(image, box, box, state_.coasted ? 1 : 0);
  state_.box = box;
  state_.quality = 1;
  state_.coasted = false;
  return {};
}

void Lock::learn(const GreyView& image) {
  if (!state_.started || !image.valid() || state_.frames_lost > 0) return;
  look_.search(image, state_.box, {state_.box, kMaxFrameSide}, LockLook::Reach::kHome);
  look_.learn(image, state_.box);
}

}  // namespace tagalong
