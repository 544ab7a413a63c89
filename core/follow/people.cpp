#include "core/follow/people.hpp"

namespace tagalong {
namespace {

constexpr float kNearest = 0.1F;  // m
constexpr float kFurthest = 50;   // m
constexpr float kGate = 14;       // squared standard deviations
constexpr float kLongestGap = 1;  // s between frames that still belong to one run
constexpr float kLoyalty = 1;     // s after losing the person in which nobody else will do
constexpr int kPlenty = 1000;     // counts stop here

// How far each kind of range can be trusted.
struct RangeQuality {
  float share;         // error, as a share of the range
  float per_square;    // more error for each square metre of range
  float overestimate;  // a stranger's head can be much smaller than the detector takes it to be
};

RangeQuality quality_of(RangeSource source) {
  // A network's error is smaller than this, but lasts for many frames, and must not pass for
  // motion.
  if (source == RangeSource::kNetwork) return {0.06F, 0, 1};
  if (source == RangeSource::kStereo) return {0.02F, 0.03F, 1.1F};
  return {0.1F, 0, 1.35F};
}

bool plausible(Vector3 position) {
  return position.x > 0 && math::within(length(level(position)), kNearest, kFurthest) &&
         math::abs(position.z) < kFurthest;
}

float share_after(float elapsed, float time_constant) {
  return elapsed / (elapsed + time_constant);
}

}  // namespace

struct People::Head {
  Head(Vector3 position, RangeSource source, const Viewpoint& from) {
    const Vector3 offset =
        to_world(to_world(position, {0, from.camera_pitch, 0}), from.pose.attitude);
    const RangeQuality quality = quality_of(source);
    range = length(level(offset));
    fix = {level(from.pose.position) + level(offset), unit(level(offset)),
           0.02F + range * (quality.share + range * quality.per_square), 0.02F + 0.012F * range};
    height = from.pose.position.z + offset.z;
    overestimate = quality.overestimate;
  }

  Fix fix;
  float range;
  float height;
  float overestimate;
  bool sure = true;
  Vector2 heading;  // 0 if it is not seen
};

Vector2 Person::place_at(int64_t time_us) const {
  const float ahead = math::clamp(seconds_between(seen_us, time_us), 0.0F, People::kMemory);
  return filter.place() + ahead * filter.velocity();
}

// Gives the head to the person whom it fits, or else to a new one.
int People::assign(const Head& head, const Viewpoint& from, bool may_be_target) {
  const float agility = from.steady ? 1.0F : 4.0F;
  const float slack = from.steady ? 0.08F : 0.06F * (1 + head.range);
  int best = -1;
  int stalest = -1;
  float least = kGate;
  float longest = -1;
  for (int index = 0; index < kCapacity; ++index) {
    const Person& person = people_[index];
    const float gap = person.sightings > 0 ? seconds_between(person.seen_us, from.time_us) : 1e9F;
    if (index != target_ && gap > longest) {
      longest = gap;
      stalest = index;
    }
    if (gap <= 0 || gap > kMemory || (index == target_ && !may_be_target)) continue;
    if (math::abs(head.height - person.height) > 0.4F + 0.15F * head.range + gap) continue;
    WalkFilter predicted = person.filter;
    predicted.predict(gap, agility);
    float surprise = predicted.surprise(head.fix, slack);
    // The perceiver knows faces, so its word stands whenever it is possible.
    if (index == target_ && surprise < kGate) surprise = -1;
    if (surprise < least) {
      least = surprise;
      best = index;
    }
  }

  Person& person = people_[best < 0 ? stalest : best];
  const float gap = best < 0 ? kMemory : seconds_between(person.seen_us, from.time_us);
  if (best < 0) {
    person = {};
    person.filter.start(head.fix);
    person.height = head.height;
  } else {
    person.filter.predict(gap, agility);
    person.filter.correct(head.fix);
    person.height += share_after(gap, 0.2F) * (head.height - person.height);
  }
  // Without a view of their facing, people are taken to face the way they walk.
  const Vector2 velocity = person.filter.velocity();
  const Vector2 heading =
      length(head.heading) > 0 || length(velocity) < 0.6F ? head.heading : unit(velocity);
  if (length(heading) > 0)
    person.heading = person.heading + share_after(gap, 0.25F) * (heading - person.heading);
  if (gap > kLongestGap) person.run = 0;
  person.overestimate +=
      share_after(gap, best < 0 ? 0 : 0.5F) * (head.overestimate - person.overestimate);
  person.seen_us = from.time_us;
  person.sightings = math::min(person.sightings + 1, kPlenty);
  if (head.sure) {
    person.sure_us = from.time_us;
    person.sure_sightings = math::min(person.sure_sightings + 1, kPlenty);
  }
  return best < 0 ? stalest : best;
}

Reason People::judge(int index, const Viewpoint& from, int confirm_frames) {
  Person& person = people_[index];
  person.run = math::min(person.run + 1, kPlenty);
  const float doubt = seconds_between(person.sure_us, from.time_us);
  if (index == target_ && locked_) {
    if (doubt <= kLongestDoubt) return Reason::kNone;
    locked_ = false;
    person.sure_sightings = 0;
  }
  if (target_ >= 0 && index != target_ && from.steady &&
      seconds_between(people_[target_].seen_us, from.time_us) < kLoyalty)
    return Reason::kSomeoneElse;
  if (person.run < confirm_frames) return Reason::kUnconfirmed;
  if (person.sure_sightings < confirm_frames || doubt > 0) return Reason::kDoubtful;
  target_ = index;
  locked_ = true;
  return Reason::kNone;
}

Reason People::observe(const Sighting& sighting, const Viewpoint& from, int confirm_frames) {
  Reason verdict = sighting.found ? Reason::kWildSighting : Reason::kNobody;
  int claimed = -1;
  if (sighting.found && plausible(sighting.position) && math::is_finite(sighting.confidence)) {
    Head head(sighting.position, sighting.range_source, from);
    head.sure = sighting.confidence > kDoubtfulConfidence;
    if (sighting.has_facing && math::abs(sighting.facing) < 7)
      head.heading = direction(from.pose.attitude.yaw + math::kPi + sighting.facing);
    claimed = assign(head, from, true);
    verdict = judge(claimed, from, confirm_frames);
  }
  for (int index = 0; index < kCapacity; ++index) {
    if (index != claimed) people_[index].run = 0;
  }
  // Only a network reports others, so their range is its kind even when nobody is followed.
  for (int other = 0; other < math::min(sighting.other_count, kMaxOthers); ++other) {
    if (plausible(sighting.others[other]))
      assign(Head(sighting.others[other], RangeSource::kNetwork, from), from, false);
  }
  // With no attitude there is nothing to coast on.
  if (!from.steady && verdict != Reason::kNone) locked_ = false;
  return verdict;
}

void People::clear() {
  for (Person& person : people_) person = {};
  target_ = -1;
  locked_ = false;
}

void People::unlock() {
  if (locked_) people_[target_].run = 0;
  locked_ = false;
}

}  // namespace tagalong
