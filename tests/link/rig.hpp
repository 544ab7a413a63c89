#pragma once

#include <gmock/gmock.h>

#include <map>
#include <random>

#include "host/link/stand_in.hpp"
#include "host/link/steering.hpp"

namespace tagalong::link::test {

// One direction of a line, with what can go wrong on it.
class Wire {
 public:
  bool cut = false;
  bool stalled = false;  // everything arrives afterward
  double jitter = 0;     // s; it reorders
  double repeats = 0;    // share of messages
  double damage = 0;     // share of messages
  std::vector<Buffer> sent;

  void put(Bytes bytes, double time) {
    Buffer message(bytes.begin(), bytes.end());
    sent.push_back(message);
    if (cut) return;
    if (chance() < damage) {
      const size_t at = random_() % message.size();
      message[at] = static_cast<uint8_t>(random_());
      if (chance() < 0.3) message.resize(at + 1);
    }
    for (int copies = chance() < repeats ? 2 : 1; copies > 0; --copies)
      under_way_.emplace(time + 0.005 + jitter * chance(), message);
  }

  template <class End>
  void deliver(End& end, double time) {
    while (!stalled && !under_way_.empty() && under_way_.begin()->first <= time)
      end.receive(under_way_.extract(under_way_.begin()).mapped(), time);
  }

 private:
  double chance() { return std::uniform_real_distribution<>()(random_); }

  std::mt19937 random_ = std::mt19937(7 + GTEST_FLAG_GET(random_seed));
  std::multimap<double, Buffer> under_way_;
};

// A Steering and a stand-in in simulated time, with a drone that lags and a camera that sees truly.
struct Rig {
  static constexpr float kStep = 0.01F;

  // `name` is a stand-in's URL.
  explicit Rig(const std::string& name, const FollowSettings& settings = {}, float height = 1.5F)
      : url(parse_url(name, Side::kDrone)),
        steering({.url = url,
                  .settings = settings,
                  .send = [this](Bytes bytes, Delivery) { up.put(bytes, time); },
                  .say = [this](const std::string& words) { said += words + '\n'; }}),
        stand_in(make_stand_in(url, [this](Bytes bytes, Delivery) { down.put(bytes, time); })) {
    drone.position.z = height;
    steering.begin();
  }

  void run(double duration) {
    for (const double end = time + duration; time < end;) {
      time += kStep;
      move(stand_in->fly(drone, time));
      up.deliver(*stand_in, time);
      down.deliver(steering.autopilot(), time);
      if (camera_works && frames_.due(time))
        steering.see(sighting(), {{}, {}, microseconds(time)}, time);
      if (companion_runs) steering.tick(time + 1e-4);
    }
  }

  // Connects with nobody in view, and then shows the person.
  void engage() {
    visible = false;
    run(3);
    steering.press('f', time);
    visible = true;
  }

  // Has it follow a person who walks away, and checks that it does.
  void get_moving() {
    engage();
    person_speed = 0.8F;
    run(6);
    ASSERT_GT(speed(), 0.5) << said;
  }

  void expect_hover() {
    const Vector3 before = drone.position;
    const float heading = drone.attitude.yaw;
    run(3);
    EXPECT_LT(length(level(drone.position) - level(before)), 0.08) << said;
    EXPECT_NEAR(drone.attitude.yaw, heading, 0.02);
    EXPECT_NEAR(drone.position.z, 1.5, 0.4);
  }

  float speed() const { return length(level(drone.velocity)); }
  float range() const { return length(level(person) - level(drone.position)); }

  Url url;
  double time = 0;
  Wire up, down;
  std::string said;
  Steering steering;
  std::unique_ptr<StandIn> stand_in;
  DroneState drone{.has_position = true, .has_velocity = true};
  Vector3 person{3.5F, 1.2F, 1.6F};  // ahead and to the left
  float person_speed = 0;            // along x
  bool visible = true;
  bool camera_works = true;
  bool companion_runs = true;
  float nearest = 100;

 private:
  void move(const FlightCommand& command) {
    constexpr float kShare = kStep / 0.25F;
    const Vector2 wanted = turned({command.forward, command.left}, drone.attitude.yaw);
    Vector3 &speed = drone.velocity, &at = drone.position;
    speed = {std::lerp(speed.x, wanted.x, kShare), std::lerp(speed.y, wanted.y, kShare),
             std::lerp(speed.z, stand_in->motors_run() ? command.up : -3, kShare)};
    at = {at.x + kStep * speed.x, at.y + kStep * speed.y, std::max(0.0F, at.z + kStep * speed.z)};
    if (at.z == 0) speed.z = std::max(speed.z, 0.0F);
    drone.attitude.yaw = wrapped(drone.attitude.yaw + kStep * command.yaw_rate);
    person.x += kStep * person_speed;
    nearest = std::min(nearest, range());
  }

  Sighting sighting() {
    const Vector3 at = drone.position;
    const float noise = 0.001F * static_cast<float>(std::sin(1000 * time));
    Sighting seen;
    seen.position =
        to_body({person.x - at.x + noise, person.y - at.y, person.z - at.z}, drone.attitude);
    seen.found = visible && std::abs(seen.bearing()) < 0.8F;
    seen.confidence = 1;
    return seen;
  }

  Every frames_{1 / 30.0};
};

constexpr const char* kPx4 = "mavlink+udpin://127.0.0.1:1";
constexpr const char* kArduPilot = "mavlink+udpin://127.0.0.1:1?autopilot=ardupilot";
constexpr const char* kPaparazzi = "paparazzi+udpin://127.0.0.1:1?id=43";
constexpr const char* kStereocam = "stereocam+udpin://127.0.0.1:1";
constexpr const char* kCrazyflie = "crazyflie+tcpin://127.0.0.1:1";
constexpr const char* kOldCrazyflie = "crazyflie+tcpin://127.0.0.1:1?protocol=7";

}  // namespace tagalong::link::test
