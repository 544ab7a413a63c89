#include "core/trackers/lock.hpp"

namespace tagalong {
namespace {

constexpr int kMostFrames = 1 << 20;

constexpr int kUseScene = 1;
constexpr float kVelocityRate = 0.2F;
constexpr float kCoasting = 0.95F;
constexpr float kSpread = 0.7F;
constexpr float kWandering = 0.15F;
constexpr float kLeastSize = 4;
constexpr float kSweepGrowth = 0.3F;
constexpr int kSweepAfter = 3;
constexpr int kSweeps = 2;
constexpr float kWorthFraming = 0.4F;

constexpr float kFirstUsualScore = 0.7F;
constexpr float kLeastUsualScore = 0.3F;
constexpr float kUsualRate = 0.03F;
constexpr float kLoseBelow = 0.4F;
constexpr float kRegainAbove = 0.6F;
constexpr float kLongLoss = 5;
constexpr float kLearnAbove = 0.5F;
constexpr int kLearnEvery = 1;

constexpr float kFramesAbove = 0.3F;
constexpr int kFrameEvery = 2;
constexpr float kSureAbove = 0.7F;
constexpr float kHabitKept = 0.4F;
constexpr float kHeadHabitKept = 0.4F;
constexpr float kUsualError = 0.12F;
constexpr float kPlaceGain = 0.5F;
constexpr float kSizeGain = 0.2F;
constexpr float kShapeGain = 0.1F;
constexpr float kShapePull = 0;
constexpr float kMostGrowth = 1;
constexpr float kNobodyWeight = 0.5F;
constexpr float kPresenceRate = 0.01F;
constexpr float kGrowthGain = 0.5F;
constexpr float kFramedGrowthGain = 0;
constexpr float kDoubtRate = 0.1F;
constexpr float kDoubtAbove = 2;

float part_way(float from, float to, float part) { return from + (to - from) * math::min(part, 1.0F); }

Box centred_in(const GreyView& image, const Box& box, float x, float y) {
  return Box::around(math::clamp<float>(x, 0, image.width), math::clamp<float>(y, 0, image.height),
                     box.width, box.height);
}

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
  if (status.ok()) choose_kind(image);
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

void Lock::choose_kind(const GreyView& image) {
  State& now = state_;
  framer_.look(image, now.box);
  const bool head = framer_.opinion(Framer::kHead).presence > framer_.opinion(Framer::kBody).presence;
  now.kind = head ? Framer::kHead : Framer::kBody;
  const Framer::Opinion first = framer_.opinion(now.kind);
  now.framing = first.presence > kFramesAbove;
  if (!now.framing) return;
  now.presence = now.usual_presence = first.presence;
  const float kept = head ? kHeadHabitKept : kHabitKept;
  now.habit = {kept * first.change.x, kept * first.change.y, kept * first.change.width,
               kept * first.change.height};
  now.shape = math::log(now.box.height / now.box.width);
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
  } else if (kUseScene) {
    shift_scene(scene_.measure(image));
  }
  now.shifted = false;
  now.frames = now.frames < kMostFrames ? now.frames + 1 : kMostFrames / 2 + 1;
  now.box = centred_in(image, now.box, now.box.centre_x() + now.velocity.x,
                       now.box.centre_y() + now.velocity.y);
  look_.meter(image);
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
    if (!now.framing) {
      fitted = fitted.scaled(math::exp(kGrowthGain * look_.growth(image, fitted)));
    } else if (was_lost || sure < kSureAbove || now.frames % kFrameEvery == 0) {
      fitted = framed(image, fitted);
    } else if (kFramedGrowthGain > 0) {
      fitted = fitted.scaled(math::exp(kFramedGrowthGain * look_.growth(image, fitted)));
    }
    sure *= part_way(kNobodyWeight, 1, now.presence / now.usual_presence);
  }
  sure = math::min(sure, 1.0F);
  const float doubt = part_way(now.doubt, 1 - math::min(now.presence / now.usual_presence, 1.0F), kDoubtRate);
  if (sure < needed || (doubt > kDoubtAbove && now.presence < 0.5F * now.usual_presence)) {
    now.velocity = {kCoasting * now.velocity.x, kCoasting * now.velocity.y};
    now.frames_lost = math::min(now.frames_lost + 1, kMostFrames);
    return {false, {}, sure};
  }
  now.doubt = doubt;
  move_to(image, match.box, fitted, sure);
  const float rate = math::max<float>(kUsualRate, 1.0F / (now.frames + 1));
  now.usual_score = math::max<float>(part_way(now.usual_score, match.score, rate), kLeastUsualScore);
  now.usual_presence = math::max<float>(part_way(now.usual_presence, now.presence, kPresenceRate), kFramesAbove);
  // A target that has just come back is often still partly hidden.
  if (sure > kLearnAbove && !was_lost && now.frames % kLearnEvery == kLearnEvery - 1) look_.learn(image, now.box);
  return {true, now.box, sure};
}

Lock::Match Lock::search(const GreyView& image, const Expectation& expected) {
  Match best = look_.search(image, expected.box, expected, LockLook::Reach::kHome);
  const auto also = [&](const Box& box, LockLook::Reach reach) {
    const Match other = look_.search(image, box, expected, reach);
    if (other.weighted > best.weighted) best = other;
  };
  if (state_.frames_lost < kSweepAfter) return best;
  for (int i = 0; i < kSweeps; ++i) also(next_window(image), LockLook::Reach::kAbroad);
  // It may have changed its size meanwhile.
  if (state_.framing && best.score > kWorthFraming * state_.usual_score) {
    framer_.look(image, best.box);
    const Framer::Opinion opinion = framer_.opinion(state_.kind);
    const BoxChange& a = opinion.change;
    const BoxChange& h = state_.habit;
    const float larger = (a.width - h.width + 2 * (a.height - h.height)) / 3;
    if (opinion.presence > 0.5F) also(BoxChange{a.x - h.x, a.y - h.y, larger, larger}.applied_to(best.box), LockLook::Reach::kClose);
  }
  return best;
}

Box Lock::next_window(const GreyView& image) {
  const Box& box = state_.box;
  const float reach = math::sqrt(box.area()) * (1.5F + kSweepGrowth * state_.frames_lost);
  const uint32_t index = ++state_.windows_swept;
  const auto place = [&](float centre, int size, uint32_t step) {
    return part_way(math::max(centre - reach, 0.0F), math::min<float>(centre + reach, size),
                    static_cast<float>(index * step) / 4294967296.0F);
  };
  return centred_in(image, box, place(box.centre_x(), image.width, 3242174889U),
                    place(box.centre_y(), image.height, 2447445414U));
}

// Follows the framer part of the way, and further the surer it is.
Box Lock::framed(const GreyView& image, const Box& box) {
  State& now = state_;
  framer_.look(image, box);
  const Framer::Opinion opinion = framer_.opinion(now.kind);
  now.presence = opinion.presence;
  const auto trust = [&](float error) {
    const float unusual = error / kUsualError;
    return 2 * opinion.presence / (1 + unusual * unusual);
  };
  const float across = trust(opinion.error_across);
  const float down = trust(opinion.error_down);
  const float wider = across * (opinion.change.width - now.habit.width);
  const float taller = down * (opinion.change.height - now.habit.height);
  const float larger = (wider + 2 * taller) / 3;
  const float growth = math::clamp<float>(kSizeGain * larger, -kMostGrowth, kMostGrowth);
  const float pull = kShapePull * (now.shape - math::log(box.height / box.width));
  return BoxChange{kPlaceGain * across * (opinion.change.x - now.habit.x),
                   kPlaceGain * down * (opinion.change.y - now.habit.y),
                   growth + kShapeGain * (wider - larger) - pull * 2 / 3,
                   growth + kShapeGain * (taller - larger) + pull / 3}
      .applied_to(box);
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
  const bool too_large = fitted.height > now.box.height && fitted.area() > 4 * bounds_of(image).area();
  const bool resize = settings_.estimate_scale && !too_large && check_start(image, fitted).ok();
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
  state_.coasted = false;
  return {};
}

void Lock::learn(const GreyView& image) {
  if (!state_.started || !image.valid() || state_.frames_lost > 0) return;
  look_.search(image, state_.box, {state_.box, kMaxFrameSide}, LockLook::Reach::kHome);
  look_.learn(image, state_.box);
}

}  // namespace tagalong
