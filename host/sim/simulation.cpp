#include "host/sim/simulation.hpp"

#include <algorithm>

#include "host/io/error.hpp"
#include "host/pose/random.hpp"

namespace tagalong {
namespace {

enum Stream : uint64_t { kRoom, kBody, kWalk, kDrone, kCamera, kDrops, kNoise };

// Each scenario has its own rooms and people, or a suite would meet only a few.
cv::RNG stream(const Scenario& scenario, uint64_t seed, Stream which, uint64_t index = 0) {
  uint64_t name = 0;
  for (const unsigned char letter : scenario.name) name = name * 131 + letter;
  return random_for({name, seed, which, index});
}

RoomPlan room_of(const Scenario& scenario, uint64_t seed) {
  RoomPlan room = scenario.room;
  room.seed = stream(scenario, seed, kRoom).next();
  return room;
}

std::vector<PersonChoice> cast_of(const Scenario& scenario, uint64_t seed) {
  std::vector<PersonChoice> cast;
  cast.reserve(scenario.people.size());
  for (const PersonPlan& person : scenario.people)
    cast.push_back({stream(scenario, seed, kBody, cast.size()).next(), person.height});
  return cast;
}

}  // namespace

Simulation::Simulation(Scenario scenario, const Assets& assets, uint64_t seed)
    : scenario_(std::move(scenario)),
      drone_(scenario_.drone, stream(scenario_, seed, kDrone)),
      world_(assets, room_of(scenario_, seed), cast_of(scenario_, seed)),
      camera_(scenario_.camera.model, stream(scenario_, seed, kCamera).next()),
      drops_(stream(scenario_, seed, kDrops)),
      noise_(stream(scenario_, seed, kNoise)) {
  for (const PersonPlan& person : scenario_.people)
    people_.emplace_back(person, scenario_.room, stream(scenario_, seed, kWalk, people_.size()));
  arrange();
}

void Simulation::step(const FlightCommand& command, double elapsed) {
  constexpr double kLongestStep = 0.005;  // s
  if (!math::within(elapsed, 0.0, 3600.0)) throw Error("a step must last 0 to 3600 s");
  if (!(std::abs(command.forward) + std::abs(command.left) + std::abs(command.up) +
            std::abs(command.yaw_rate) <
        1000))
    throw Error("a command must hold finite speeds, under 1000 in all");
  const int steps = static_cast<int>(std::ceil(elapsed / kLongestStep - 1e-6));
  for (int done = 0; done < steps; ++done) {
    const auto part = static_cast<float>(elapsed / steps);
    drone_.advance(command, part);
    for (Walker& person : people_) person.advance(part, level(drone_.pose().position));
  }
  time_ += elapsed;
  arrange();
}

void Simulation::arrange() {
  constexpr float kDark = 0.02F;
  for (size_t index = 0; index < people_.size(); ++index)
    world_.place(index, people_[index].state());
  world_.set_light(during(Event::Kind::kDark) ? kDark : 1);
  camera_.set_covered(during(Event::Kind::kCovered));
}

bool Simulation::during(Event::Kind kind) const {
  return std::ranges::any_of(scenario_.events, [&](const Event& event) {
    return event.kind == kind && time_ >= event.start && time_ < event.start + event.duration;
  });
}

DroneState Simulation::odometry() const {
  DroneState state = drone_.odometry();
  state.time_us = time_us();
  return state;
}

Viewpoint Simulation::viewpoint() const {
  Viewpoint view = drone_.pose();
  view.position.z = std::max(view.position.z, 0.03F);
  const Attitude mount{0, scenario_.follow.camera_pitch, 0};
  const auto axis = [&](Vector3 own) { return to_world(to_world(own, mount), view.attitude); };
  const Vector3 ahead = axis({1, 0, 0});
  view.attitude = {std::atan2(axis({0, 1, 0}).z, axis({0, 0, 1}).z),
                   std::atan2(-ahead.z, length(level(ahead))), angle_of(level(ahead))};
  return view;
}

bool Simulation::delivers_frame() {
  return drops_.uniform(0.0F, 1.0F) >= scenario_.camera.drops && !during(Event::Kind::kStalled);
}

Capture Simulation::capture() {
  if (picture_.empty() || !during(Event::Kind::kFrozen))
    picture_ = camera_.capture(world_, viewpoint(), time_);
  Frame frame = view_frame(picture_.data, camera_.lens().width, picture_.rows,
                           static_cast<ptrdiff_t>(picture_.step), camera_.format());
  frame.time_us = time_us();
  const size_t index = frames_++;
  return {frame, picture_, std::to_string(index), index, time_};
}

bool Simulation::in_frame(Vector3 seen) const {
  // By the rays at its edges, since far outside them the lens's polynomial folds back.
  const Camera& lens = camera_.lens();
  const Vector3 top_left{1, lens.ray({0, lens.cy}).y, lens.ray({lens.cx, 0}).z};
  const Vector3 bottom_right{1, lens.ray({1.0F * lens.width, lens.cy}).y,
                             lens.ray({lens.cx, 1.0F * lens.height}).z};
  return seen.x > 0.1F && math::within(seen.y / seen.x, bottom_right.y, top_left.y) &&
         math::within(seen.z / seen.x, bottom_right.z, top_left.z);
}

bool Simulation::could_see(size_t person) {
  using Kind = Event::Kind;
  return !during(Kind::kDark) && !during(Kind::kCovered) && !during(Kind::kStalled) &&
         !during(Kind::kFrozen) && world_.head_visible(person, viewpoint().position);
}

Sighting Simulation::ideal_sighting(float noise) {
  constexpr float kHeadAndShoulders = 0.5F;  // m
  if (during(Event::Kind::kFrozen)) return sighting_;
  const auto error = [&](double spread) {
    return static_cast<float>(noise_.gaussian(noise * spread));
  };
  const Camera& lens = camera_.lens();
  sighting_ = {};
  sighting_.range_source = RangeSource::kNetwork;
  std::vector<Vector3> others;
  for (size_t person = 0; person < people_.size(); ++person) {
    const Vector3 head = head_seen(person);
    if (!in_frame(head) || !could_see(person)) continue;
    const float depth = head.x * std::exp(error(0.04));
    const Vector3 seen{depth, depth * (head.y / head.x + error(0.008)),
                       depth * (head.z / head.x + error(0.008))};
    if (person > 0) {
      others.push_back(seen);
      continue;
    }
    const Pixel centre = lens.project(seen);
    const float side = lens.fx * kHeadAndShoulders / depth;
    sighting_.found = sighting_.has_facing = true;
    sighting_.confidence = 1;
    sighting_.box = Box::around(centre.x, centre.y, side, side);
    sighting_.position = seen;
    sighting_.facing =
        wrapped(people_[0].state().heading - viewpoint().attitude.yaw - math::kPi + error(0.25));
  }
  std::ranges::sort(others, {}, [](Vector3 head) { return length(level(head)); });
  sighting_.other_count = std::min(static_cast<int>(others.size()), kMaxOthers);
  std::copy_n(others.begin(), sighting_.other_count, sighting_.others);
  return sighting_;
}

bool Simulation::touches_room() const {
  const RoomPlan& room = scenario_.room;
  const Vector3 at = drone_.pose().position;
  const float radius = drone_.airframe().radius;
  return std::abs(at.x) + radius > room.length / 2 || std::abs(at.y) + radius > room.width / 2 ||
         at.z + radius > room.height || at.z <= 0 ||
         std::ranges::any_of(room.pillars, [&](const Pillar& pillar) {
           return length(level(at) - Vector2{pillar.x, pillar.y}) < pillar.radius + radius;
         });
}

float Simulation::nearest_person() const {
  float nearest = INFINITY;
  for (const Walker& person : people_) {
    if (person.state().present)
      nearest = std::min(nearest, length(person.place() - level(drone_.pose().position)));
  }
  return nearest;
}

}  // namespace tagalong
