#include "core/follow/person_perceiver.hpp"

#include "core/follow/geometry.hpp"

namespace tagalong {
namespace {

using network::Mark;

// Work is rationed, in millions of Cortex-M4 instructions, so that no scene can slow the frame
// rate.
constexpr float kAllowance = 3.4F;  // for each frame
constexpr float kMostSaved = 7.2F;
constexpr float kFinderCost = 3.1F;
constexpr float kRefinerCost = 1.8F;
constexpr float kLockCost = 2.3F;
constexpr float kLearningCost = 1.5F;
constexpr float kStartCost = 4.9F;

// The two networks err differently about size, so the finder has a say in it too.
constexpr float kFindersShare = 0.3F;

// In frames.
constexpr int kSurveyEvery = 3;
constexpr int kBoxSurveyEvery = 10;
constexpr int kLearnEvery = 6;
constexpr int kSettled = 10;       // of detections, before which a lost person is forgotten at once
constexpr int kLockPatience = 20;  // without a detection, for which the lock holds on alone
constexpr int kSuspicion = 25;     // after a crossing, for which the wrong person may be held
constexpr int kBlink = 5;  // without a detection, in which nobody can take the person's place
constexpr int kMostCounted = 1000;

// Evidence, in log-odds.
constexpr float kEnoughForAFrame = -3;
constexpr float kEnoughToKeep = -0.7F;  // of both networks, smoothed
constexpr float kEnoughToPick = 1.5F;

// Differences of outfit that still pass as the same person.
constexpr float kAlikeAlone = 0.55F;   // from one frame to the next
constexpr float kAlikeNearby = 0.32F;  // beside a bystander, or back at once where they should be
constexpr float kAlikeAnywhere = 0.25F;

constexpr float kSameSize =
    0.15F;  // the logarithm of a change of scale, from one frame to the next

// The lock's box runs from the hair to the waist.
constexpr float kLockWidth = 0.5F;  // m
constexpr float kLockHeight = 0.9F;
constexpr float kLockDrop = 0.28F;

Box lock_box(const Mark& mark) {
  return Box::around(mark.head.x, mark.head.y + kLockDrop * mark.scale, kLockWidth * mark.scale,
                     kLockHeight * mark.scale);
}

Mark placed_in(const Box& box, Mark mark) {
  mark.scale = box.height / kLockHeight;
  mark.head = {box.centre_x(), box.centre_y() - kLockDrop * mark.scale};
  return mark;
}

Vector3 scaled(Vector3 point, float factor) {
  return {factor * point.x, factor * point.y, factor * point.z};
}

void count(int& frames) { frames = math::min(frames + 1, kMostCounted); }

}  // namespace

Status PersonPerceiver::init(const network::PersonModel& model, const Camera& camera,
                             const PersonSettings& settings, Arena& arena) {
  camera_ = {};
  settings_ = settings;
  state_ = {};
  state_.credit = kMostSaved;
  if (!math::within(settings.forget_after, 0.0F, 1e4F))
    return Status::refused("the time to forget must be up to 10000 s");
  network::Scratch scratch;
  const network::DetectorSettings detecting{settings.person_height, settings.parallel, &scratch};
  scratch.bytes = arena.take<uint8_t>(math::max(
      network::PersonDetector::scratch_bytes(model, camera, detecting), Lock::scratch_bytes()));
  LockSettings locking;
  locking.scratch = &scratch;
  RangeSettings range = settings.range;
  range.detected_height = Mark::kBoxHeight * settings.person_height / network::kNominalHeight;
  const Status parts[] = {detector_.init(model, camera, detecting, arena),
                          lock_.init(locking, arena),
                          box_perceiver_.init(&lock_, camera, range, arena)};
  for (const Status& status : parts) {
    if (!status.ok()) return status;
  }
  camera_ = camera;
  return {};
}

Status PersonPerceiver::start(const GreyView& image, const Box& box) {
  state_ = {};
  state_.credit = kMostSaved;
  // Even after a refusal, so that it never goes back to picking someone unasked.
  state_.phase = Phase::kFollowingBox;
  return box_perceiver_.start(image, box);
}

bool PersonPerceiver::spend(float cost) {
  if (state_.credit < cost) return false;
  state_.credit -= cost;
  return true;
}

void PersonPerceiver::begin_frame(const Frame& frame) {
  State& now = state_;
  const float elapsed = now.has_frame ? seconds_between(now.time_us, frame.time_us) : 0;
  now.lost_for += elapsed > 0 ? elapsed : 1 / 30.0F;
  now.has_frame = true;
  now.time_us = frame.time_us;
  now.credit = math::min(now.credit + kAllowance, kMostSaved);
  now.surveyed = false;
  count(now.since_survey);
  const Attitude& attitude = frame.attitude;
  const bool has_attitude =
      frame.has_attitude && math::is_finite(attitude.roll + attitude.pitch + attitude.yaw);
  if (has_attitude && now.has_attitude) turn_with(attitude);
  const Vector3 down = to_body({0, 0, -1}, has_attitude ? attitude : Attitude());

  now.lean = -down.y / math::max(-down.z, 0.5F);
  now.has_attitude = has_attitude;
  now.attitude = attitude;
}

// Moves everything that is remembered in pixels to where the camera's turn has put it.
void PersonPerceiver::turn_with(const Attitude& attitude) {
  const auto turned = [&](Pixel pixel) {
    // The lens is known only within its picture.
    const Pixel inside{math::clamp<float>(pixel.x, 0, camera_.width),
                       math::clamp<float>(pixel.y, 0, camera_.height)};
    Vector3 ray = to_body(to_world(camera_.ray(inside), state_.attitude), attitude);
    ray.x = math::max(ray.x, 0.5F);
    const Pixel moved = camera_.project(ray);
    return Pixel{pixel.x + moved.x - inside.x, pixel.y + moved.y - inside.y};
  };
  for (Bystander& bystander : state_.crowd) {
    bystander.mark.head = turned(bystander.mark.head);
    bystander.refined.head = turned(bystander.refined.head);
  }
  const Pixel before = state_.person.head;
  const Pixel after = state_.person.head = turned(before);
  if (state_.phase != Phase::kSearching)
    lock_.shift_scene({after.x - before.x, after.y - before.y});
}

Sighting PersonPerceiver::perceive(const Frame& frame) {
  const GreyView& image = frame.image;
  if (!image.valid() || image.width != camera_.width || image.height != camera_.height) return {};
  begin_frame(frame);
  Sighting sighting =
      state_.phase == Phase::kFollowingBox ? follow_box(frame) : follow_person(frame);
  if (!state_.surveyed) return sighting;
  for (const Bystander& other : state_.crowd) {
    if (other.missed > 0 || !other.is_person()) continue;
    // When there are too many, the furthest gives way.
    const Vector3 position = detector_.position_of(other.best_mark());
    Vector3* place = sighting.others + sighting.other_count;
    if (sighting.other_count == kMaxOthers) {
      place = sighting.others;
      for (Vector3& listed : sighting.others) place = listed.x > place->x ? &listed : place;
      if (place->x <= position.x) continue;
    } else {
      ++sighting.other_count;
    }
    *place = position;
  }
  return sighting;
}

Sighting PersonPerceiver::follow_box(const Frame& frame) {
  constexpr float kLikely = 0;  // the finder's evidence, as there is no time for the refiner
  State& now = state_;
  Sighting sighting = box_perceiver_.perceive(frame);
  const Box& box = sighting.box;
  if (sighting.found) now.person.head = {box.centre_x(), box.centre_y()};
  now.surveyed = now.since_survey >= kBoxSurveyEvery;
  if (now.surveyed) {
    now.since_survey = 0;
    now.crowd = {};
    for (const Mark& mark : detector_.propose(frame.image)) {
      if (mark.evidence < kLikely) break;
      const float height = box.height / mark.scale;  // m
      const bool own_head =
          sighting.found && math::within(height, 0.12F, 2.3F) &&
          math::within(mark.head.x, box.x, box.x + box.width) &&
          math::within(mark.head.y - box.y, -0.1F * mark.scale, 0.4F * mark.scale);
      if (own_head) {
        const float factor = detector_.position_of(mark).x / sighting.position.x;
        now.range_factor += (factor - now.range_factor) * (now.range_factor > 0 ? 0.25F : 1);
      } else {
        now.crowd.add(mark, false);
      }
    }
    for (Bystander& other : now.crowd) other = {other.mark, other.mark, other.mark.evidence, 0, 1};
  }
  if (now.range_factor > 0 && !settings_.range_is_given &&
      sighting.range_source == RangeSource::kBoxHeight) {
    sighting.position = scaled(sighting.position, now.range_factor);
  }
  return sighting;
}

Sighting PersonPerceiver::follow_person(const Frame& frame) {
  State& now = state_;
  const GreyView& image = frame.image;
  const bool following = now.phase == Phase::kFollowing;
  Track track;
  bool detected = false;
  if (now.undetected >= kLockPatience) now.locked = false;
  if (following && (now.locked || now.undetected == 0)) {
    // While detections come the lock only predicts. Between them it searches.
    const bool saves_for_survey = now.undetected > 0 && now.since_survey >= kSurveyEvery;
    const bool searches = now.undetected > 0 && !saves_for_survey && spend(kLockCost);
    if (searches) track = lock_.update(image);
    const Box box = searches ? track.box : now.locked ? lock_.coast(image) : lock_box(now.person);
    if ((track.found || !searches) && !saves_for_survey && spend(kRefinerCost)) {
      const Mark guess = placed_in(box, now.person);
      now.mirrored = !now.mirrored;
      Mark mark = detector_.refine(image, guess, now.mirrored);
      now.refiner_support += 0.3F * (mark.evidence - now.refiner_support);
      mark.scale *= math::exp(kFindersShare * now.finder_growth);
      detected = continues(image, guess, mark);
      if (detected) hold(image, mark);
    }
  }
  // Until the lock has started, it has first call on the credit.
  if (!detected || (now.locked && now.since_survey >= kSurveyEvery)) survey(image, detected);
  Bystander* const owner = detected ? true_owner() : nullptr;
  if (owner != nullptr) now.phase = Phase::kSearching;
  if (Bystander* picked = owner != nullptr ? owner
                          : detected       ? better_match()
                                           : pick_from_crowd()) {
    const Mark mark = picked->best_mark();
    now.refiner_support = now.finder_support = picked->evidence;
    now.finder_growth = 0;
    now.difference = picked->difference;
    now.crowd.remove(picked);
    hold(image, mark);
    detected = true;
  }
  if (detected)
    return sighting_of(frame, now.person,
                       Mark{math::max(now.support() + 1, 0.3F), {}}.confidence());

  count(now.undetected);
  if (following &&
      (now.lost_for > settings_.forget_after || (now.held < kSettled && now.undetected > 3))) {
    now.phase = Phase::kSearching;
  }
  if (!track.found) return {};
  // The lock alone can have slipped onto the background, or onto somebody else.
  const Mark mark = placed_in(track.box, now.person);
  if (now.wardrobe.difference(Outfit(image, mark, state_.lean)) > kAlikeAnywhere ||
      now.crowd.anyone_near(mark, 0.3F))
    return {};
  Sighting sighting = sighting_of(frame, mark, kDoubtfulConfidence * track.confidence);
  sighting.has_facing = false;
  return sighting;
}

// Whether the refiner has found the followed person again, and not whoever passes in front.
bool PersonPerceiver::continues(const GreyView& image, const Mark& guess, const Mark& mark) const {
  if (mark.evidence < kEnoughForAFrame || state_.support() < kEnoughToKeep) return false;
  const bool contested = state_.crowd.anyone_near(mark, 0.7F);
  const float growth = math::abs(math::log(mark.scale / state_.person.scale));
  const float most_growth = contested ? kSameSize + 0.02F * state_.undetected : 2 * kSameSize;
  if (separation(guess, mark) > (contested ? 0.3F : 0.5F) || growth > most_growth) return false;
  // A back can look nothing like a front, so when it can be nobody else the outfit has no say.
  if (!contested && mark.evidence > kEnoughToPick && state_.undetected <= kBlink) return true;
  const bool doubtful = contested || state_.undetected > 0 || mark.evidence < 0;
  return state_.wardrobe.difference(Outfit(image, mark, state_.lean)) <
         (doubtful ? kAlikeNearby : kAlikeAlone);
}

// Runs the finder, and then the refiner on whoever needs it most.
void PersonPerceiver::survey(const GreyView& image, bool holding) {
  constexpr int kRecheck = 8;  // surveys
  State& now = state_;
  if (now.credit < kFinderCost + kRefinerCost || !spend(kFinderCost)) return;
  now.surveyed = true;
  now.since_survey = 0;
  now.crowd.begin_survey();
  Mark own{kEnoughForAFrame, {}, now.person.scale};
  for (const Mark& mark : detector_.propose(image)) {
    const float apart = holding ? now.person.distance_to(mark.head) : 0;
    if (holding && separation(now.person, mark) < 0.5F && apart < 0.25F) {
      own = mark.evidence > own.evidence ? mark : own;
    } else if (!holding || !now.person.covers(mark.head) ||
               mark.evidence > math::min(now.support(), network::kSureEvidence)) {
      now.crowd.add(mark, apart > 0.5F);
    }
  }
  if (holding) now.finder_support += 0.4F * (own.evidence - now.finder_support);
  if (holding && own.evidence > 0)
    now.finder_growth += 0.3F * (math::log(own.scale / now.person.scale) - now.finder_growth);
  // Someone who blends into the room may never be proposed, so their last place is checked too.
  const Mark last{0, now.person.head, now.person.scale};
  if (!holding && now.phase == Phase::kFollowing && shared_area(last.box(), bounds_of(image)) > 0) {
    now.crowd.suspect(last);
  }
  for (;;) {
    Bystander* neediest = nullptr;
    float most = 0;
    for (Bystander& other : now.crowd) {
      const bool candidate = !holding && other.is_person() && !other.is_stranger();
      const bool due = other.checks == 0 || other.unchecked >= (candidate ? 1 : kRecheck);
      const float need = other.mark.confidence() * (other.checks == 0 ? kRecheck : other.unchecked);
      if (other.missed > 0 || !due || need <= most) continue;
      most = need;
      neediest = &other;
    }
    if (neediest == nullptr || !spend(kRefinerCost)) return;
    check(image, *neediest);
  }
}

void PersonPerceiver::check(const GreyView& image, Bystander& bystander) {
  const Mark mark = detector_.refine(image, bystander.best_mark(), bystander.checks % 2 != 0);
  const float rate = math::max(1.0F / (bystander.checks + 1), 0.3F);
  bystander.evidence += rate * (network::joint_evidence(bystander.mark, mark) - bystander.evidence);
  bystander.difference +=
      rate * (state_.wardrobe.difference(Outfit(image, mark, state_.lean)) - bystander.difference);
  bystander.refined = mark;
  count(bystander.checks);
  bystander.unchecked = 0;
}

// Whoever is clearly a person, and has the supposed head of the followed one on their body.
Bystander* PersonPerceiver::true_owner() {
  for (Bystander& other : state_.crowd) {
    if (state_.held < 3 * kSettled && other.missed == 0 && other.checks > 0 &&
        other.evidence > state_.support() + 1 && other.best_mark().covers(state_.person.head))
      return &other;
  }
  return nullptr;
}

// Just after a crossing: somebody who is more like the followed person than the one being held.
Bystander* PersonPerceiver::better_match() {
  constexpr float kClearly = 0.06F;
  for (Bystander& other : state_.crowd) {
    if (state_.alone < kSuspicion && other.unchecked == 0 && other.is_person() &&
        other.difference + kClearly < state_.difference)
      return &other;
  }
  return nullptr;
}

// The nearest person if nobody is being followed, and otherwise the one most like them.
Bystander* PersonPerceiver::pick_from_crowd() {
  State& now = state_;
  Bystander* best = nullptr;
  float best_merit = 0;
  for (Bystander& other : now.crowd) {
    if (!now.surveyed || other.missed > 0 || other.checks == 0) continue;
    float merit = other.evidence > kEnoughToPick
                      ? other.mark.scale * math::min(other.evidence, network::kSureEvidence)
                      : 0;
    if (now.phase == Phase::kFollowing) {
      const bool expected = now.lost_for < 1 &&
                            separation(now.person, other.mark) < 0.4F + now.lost_for &&
                            math::abs(math::log(other.best_mark().scale / now.person.scale)) <
                                1.5F * kSameSize + 0.3F * now.lost_for;
      const bool eligible =
          other.unchecked == 0 && !other.is_stranger() &&
          (expected ? other.evidence > -0.5F : other.evidence > 0.7F && other.checks >= 3);
      const bool blinked =
          now.undetected <= 2 * kBlink && other.beside == 0 && other.evidence > kEnoughToPick;
      const float allowed = !expected ? kAlikeAnywhere : blinked ? kAlikeAlone : kAlikeNearby;
      merit = eligible ? allowed - other.difference : 0;
    }
    if (merit <= best_merit) continue;
    best_merit = merit;
    best = &other;
  }
  return best;
}

void PersonPerceiver::hold(const GreyView& image, const Mark& mark) {
  State& now = state_;
  const bool afresh = now.phase == Phase::kSearching;
  if (afresh) {
    now.phase = Phase::kFollowing;
    now.wardrobe = {};
    now.held = 0;
    now.locked = false;
    for (Bystander& other : now.crowd) other.beside = 0;
  }
  if (now.locked) {
    (void)lock_.correct(image, lock_box(mark));
  } else if (spend(kStartCost)) {
    now.locked = lock_.start_unframed(image, lock_box(mark)).ok();
  }
  now.person = mark;
  now.undetected = 0;
  now.lost_for = 0;
  count(now.held);
  count(now.unlearnt);
  count(now.alone);
  if (now.crowd.anyone_near(mark, 0.5F)) now.alone = 0;
  const Outfit outfit(image, mark, now.lean);
  now.difference = afresh ? 0 : (now.difference + now.wardrobe.difference(outfit)) / 2;
  if (!afresh && (mark.evidence < 0 || now.alone < kSuspicion)) return;
  now.wardrobe.learn(outfit);
  if (!now.locked || now.unlearnt < kLearnEvery || now.since_survey != 1 || !spend(kLearningCost))
    return;
  lock_.learn(image);
  now.unlearnt = 0;
}

Sighting PersonPerceiver::sighting_of(const Frame& frame, const Mark& mark, float confidence) {
  Sighting sighting = detector_.sighting_of(mark);
  sighting.confidence = confidence;
  if (settings_.range.rig.baseline == 0) return sighting;
  const Sighting by_box = box_perceiver_.sighting_of(frame, {true, sighting.box, confidence});
  if (by_box.range_source == RangeSource::kStereo) {
    sighting.position = scaled(sighting.position, by_box.position.x / sighting.position.x);
    sighting.range_source = RangeSource::kStereo;
  }
  return sighting;
}

}  // namespace tagalong
