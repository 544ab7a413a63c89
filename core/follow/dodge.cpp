#include "core/follow/dodge.hpp"

namespace tagalong {
namespace {

constexpr float kApproach = 0.3F;        // m/s; anything slower may be noise
constexpr float kWarning = 3.2F;         // s ahead that a near miss starts a dodge
constexpr float kHorizon = 4;            // s ahead that a refuge must stay clear
constexpr float kWalk = 1.5F;            // m/s
constexpr float kBriskness = 1.2F;       // m/s^2: a hop's mean speed squared, over its length
constexpr float kSecondThoughts = 0.3F;  // s
constexpr float kReversal = 0.9F;        // s for each m/s
constexpr float kLinger = 0.3F;          // s

// How near somebody comes while the drone stops, flies to a goal and waits there.
struct Encounter {
  Encounter(const Situation& now, const Neighbour& person, Vector2 goal, float speed, float horizon)
      : offset_(person.offset), velocity_(person.velocity) {
    const Vector2 journey = goal - now.stopping_place();
    // It must start and stop, and first undo any motion the other way.
    speed = math::min(speed, math::sqrt(kBriskness * length(journey)) + 0.01F);
    const float turning = math::clamp(-kReversal * dot(now.velocity, unit(journey)), 0.0F, 0.5F);
    horizon -= Situation::kResponse + turning;
    const float flight = math::min(length(journey) / speed, horizon);
    nearest = leg(now.velocity, Situation::kResponse);
    nearest = math::min(nearest, leg({}, turning));
    nearest = math::min(nearest, leg(speed * unit(journey), flight));
    nearest_at_goal = leg({}, horizon - flight) / person.overestimate;
    nearest = math::min(nearest / person.overestimate, nearest_at_goal);
  }

  float nearest;
  float nearest_at_goal;

 private:
  float leg(Vector2 drone_velocity, float duration) {
    const Vector2 drift = velocity_ - drone_velocity;
    const Vector2 start = offset_;
    offset_ = start + duration * drift;
    const float time = -dot(start, drift) / (dot(drift, drift) + 1e-6F);
    return length(start + math::clamp(time, 0.0F, duration) * drift);
  }

  Vector2 offset_;
  Vector2 velocity_;
};

float escape_speed(const FollowSettings& settings) {
  return math::max(0.8F * settings.max_speed, 0.01F);
}

// How far the drone can back straight off over ground that it knows.
Vector2 end_of_retreat(const Situation& now, const Airspace& airspace) {
  const Vector2 step = -0.4F * unit(now.target.offset);
  Vector2 place = now.stopping_place();
  for (int steps = 0; steps < 12; ++steps) {
    const Vector2 next = place + step;
    if (airspace.blindness(next) > 0.4F * airspace.settings.max_blind ||
        length(airspace.inside_fence(next) - next) > 0.01F)
      break;
    place = next;
  }
  return place;
}

// Most rooms are convex, so the middle of where people have been is the likeliest to be clear.
Vector2 middle_of(const Airspace& airspace) {
  Vector2 sum;
  int count = 0;
  const Trail* const trails[] = {&airspace.ground.walked, &airspace.ground.flown};
  for (const Trail* trail : trails) {
    for (const Vector2 point : *trail) sum = sum + point;
    count += static_cast<int>(trail->end() - trail->begin());
  }
  return (1.0F / math::max(count, 1)) * sum;
}

struct Choice {
  Vector2 place;
  float merit;
};

float merit(const Situation& now, const Airspace& airspace, Vector2 place, Vector2 middle) {
  const float enough = clearance(airspace.settings) + 0.1F;
  float nearest = enough;
  float nearest_at_goal = enough;
  for (Neighbour person : now) {
    // Somebody who has set off toward the drone will probably get up to a walk.
    if (person.closing_speed() > kApproach)
      person.velocity =
          person.velocity - math::max(kWalk - length(person.velocity), 0.0F) * unit(person.offset);
    const Encounter encounter(now, person, place, escape_speed(airspace.settings), kHorizon);
    nearest = math::min(nearest, encounter.nearest);
    nearest_at_goal = math::min(nearest_at_goal, encounter.nearest_at_goal);
  }
  // The second term decides when somebody is already as near as they will get.
  return nearest + 0.4F * nearest_at_goal - 0.15F * airspace.blindness(place) -
         0.1F * length(place - middle) - 0.05F * length(place - now.stopping_place());
}

}  // namespace

const Neighbour* Dodge::threat(const Situation& now, const Airspace& airspace) const {
  const FollowSettings& settings = airspace.settings;
  const float too_near = 0.85F * clearance(settings);
  for (const Neighbour& person : now) {
    if (person.least_distance() < too_near) return &person;
    if (person.closing_speed() < kApproach * person.overestimate * person.overestimate) continue;
    if (active() && length(person.offset) < settings.distance) return &person;
    const bool backs_off = person.followed && !active() && now.task == Situation::Task::kFollow &&
                           settings.mode != FollowMode::kTurn;
    const Vector2 goal = backs_off ? end_of_retreat(now, airspace) : now.stopping_place();
    if (Encounter(now, person, goal, escape_speed(settings), kWarning).nearest < too_near)
      return &person;
  }
  return nullptr;
}

void Dodge::update(const Situation& now, const Airspace& airspace) {
  constexpr int kDirections = 12;
  constexpr float kReaches[] = {0.5F, 1.1F, 2.2F};  // m
  constexpr float kReluctance = 0.06F;              // to change its mind
  const Neighbour* person = threat(now, airspace);
  if (person == nullptr) {
    remaining_ = math::max(remaining_ - now.elapsed, 0.0F);
    return;
  }
  const Vector2 stop = now.stopping_place();
  const bool fresh = !active();
  if (fresh) refuge_ = airspace.nearest_allowed(stop);
  remaining_ = kLinger;

  const Vector2 middle = middle_of(airspace);
  const Vector2 across = left_of(unit(person->offset));
  const float side = dot(refuge_ - now.place, across);
  Choice same{refuge_, merit(now, airspace, refuge_, middle) + kReluctance};
  Choice other{refuge_, same.merit - 0.1F};
  for (int turn = 0; turn < kDirections; ++turn) {
    const Vector2 way = direction(turn * (2 * math::kPi / kDirections));
    for (const float reach : kReaches) {
      const Vector2 place = airspace.nearest_allowed(stop + reach * way);
      const Choice choice{place, merit(now, airspace, place, middle)};
      const bool crosses = math::abs(side) > 0.2F && side * dot(place - now.place, across) <= 0;
      Choice& best = crosses && !fresh ? other : same;
      if (choice.merit > best.merit) best = choice;
    }
  }
  // Head on, both sides look alike, and noise would swap them until it was too late for either.
  regret_ += now.elapsed / (now.elapsed + kSecondThoughts) * (other.merit - same.merit - regret_);
  const bool swaps = regret_ > 2 * kReluctance && other.merit > same.merit;
  refuge_ = swaps ? other.place : same.place;
  if (fresh || swaps) regret_ = 0;
}

}  // namespace tagalong
