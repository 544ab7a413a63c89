#include "core/follow/follower.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <random>

namespace tagalong {
namespace {

constexpr int64_t kTickUs = 20000;
constexpr float kTick = 0.02F;

Sighting person_at(Vector3 position, float confidence = 1) {
  return {true, confidence, {}, position, RangeSource::kNetwork, false, 0, 0, {}};
}

float speed_of(const FlightCommand& command) { return std::hypot(command.forward, command.left); }

bool hovers(const FlightCommand& command) {
  return speed_of(command) == 0 && command.up == 0 && command.yaw_rate == 0;
}

// A drone that does as it is told after a lag, and sees 100 degrees across at every tick.
class Flying : public testing::Test {
 protected:
  void start() {
    ASSERT_STREQ(follower.init(settings).reason(), nullptr);
    follower.engage_when_ready();
  }
  void SetUp() override { start(); }

  Vector2 offset() const { return person - level(drone.position); }
  float heading_error() const { return wrapped(angle_of(offset()) - drone.attitude.yaw); }

  void tick() {
    drone.time_us += kTickUs;
    DroneState reported = drone;
    spoil_state(reported);
    follower.add_state(reported);
    Sighting sighting =
        person_at(to_body({offset().x, offset().y, head - drone.position.z}, drone.attitude));
    sighting.found = visible && std::abs(heading_error()) < 0.87F;
    sighting.position.x += 1e-4F * static_cast<float>(drone.time_us / kTickUs % 7);
    sighting.has_facing = true;
    sighting.facing = wrapped(facing - drone.attitude.yaw - math::kPi);
    int64_t stamp = drone.time_us;
    spoil(sighting, stamp);
    if (camera_works) under_way.emplace_back(sighting, stamp);
    for (; under_way.size() > delay_ticks; under_way.pop_front())
      follower.add_sighting(under_way.front().first, under_way.front().second);
    before = guidance.command;
    guidance = follower.tick(drone.time_us);

    const FlightCommand& command = guidance.command;
    const Vector2 wanted = turned({command.forward, command.left}, drone.attitude.yaw);
    const Vector2 velocity =
        level(drone.velocity) + kTick / 0.3F * (wanted - level(drone.velocity));
    const Vector2 place = level(drone.position) + kTick * velocity;
    drone.velocity = {velocity.x, velocity.y, command.up};
    drone.position = {place.x, place.y, drone.position.z + kTick * command.up};
    drone.attitude.yaw = wrapped(drone.attitude.yaw + kTick * command.yaw_rate);
    person = person + kTick * pace;
    nearest = std::min(nearest, length(offset()));
  }

  void fly(float seconds, const std::function<void()>& each = [] {}) {
    for (int ticks = 0; ticks < std::lround(seconds / kTick) && !HasFatalFailure(); ++ticks) {
      tick();
      each();
    }
  }

  void walk_off() {
    pace = {1, 0};
    fly(4);
    ASSERT_NEAR(guidance.command.forward, 1, 0.1);
  }

  void expect_hover_within_half_a_second(Reason reason) {
    fly(0.48F);
    fly(2, [&] { ASSERT_TRUE(hovers(guidance.command)) << name_of(guidance.reason); });
    EXPECT_STREQ(name_of(guidance.reason), name_of(reason));
  }

  FollowSettings settings;
  Follower follower;
  DroneState drone{0, {}, true, {0, 0, 1.6F}, true, {}, 1};
  Vector2 person{2, 0};
  Vector2 pace;
  float head = 1.6F;
  float facing = math::kPi;
  bool visible = true;
  bool camera_works = true;
  size_t delay_ticks = 0;
  std::function<void(Sighting&, int64_t&)> spoil = [](Sighting&, int64_t&) {};
  std::function<void(DroneState&)> spoil_state = [](DroneState&) {};
  std::deque<std::pair<Sighting, int64_t>> under_way;
  Guidance guidance;
  FlightCommand before;
  float nearest = 100;
};

TEST_F(Flying, KeepsItsDistanceThroughADelayOfATenthOrThreeTenthsOfASecond) {
  for (const size_t ticks : {5, 15}) {
    delay_ticks = ticks;
    pace = {1, 0.3F};
    fly(6);
    fly(2, [&] {
      ASSERT_NEAR(length(offset()), 2, 0.06);
      ASSERT_NEAR(heading_error(), 0, 0.02);
    });
  }
}

TEST_F(Flying, HoldsWhenFramesAreThreeSecondsOld) {
  delay_ticks = 150;
  person = {4, 1};
  fly(8, [&] { ASSERT_TRUE(hovers(guidance.command)); });
  EXPECT_EQ(guidance.reason, Reason::kStaleFrames);
}

TEST_F(Flying, HoversWhenFramesStop) {
  walk_off();
  camera_works = false;
  expect_hover_within_half_a_second(Reason::kStaleFrames);
}

TEST_F(Flying, HoversWhenOneStampRepeats) {
  walk_off();
  spoil = [stuck = drone.time_us](Sighting&, int64_t& stamp) { stamp = stuck; };
  expect_hover_within_half_a_second(Reason::kStaleFrames);
}

TEST_F(Flying, HoversWhenOneSightingRepeats) {
  walk_off();
  spoil = [](Sighting& sighting, int64_t&) { sighting = person_at({2.1F, 0, 0}); };
  expect_hover_within_half_a_second(Reason::kFrozenFrames);
}

TEST_F(Flying, HoversOnSightingsThatAreNotNumbers) {
  walk_off();
  spoil = [](Sighting& sighting, int64_t& stamp) { sighting.position = {NAN, 1.0F * stamp, 0}; };
  expect_hover_within_half_a_second(Reason::kWildSighting);
}

TEST_F(Flying, HoversWhenOdometryStops) {
  walk_off();
  spoil_state = [stuck = drone](DroneState& state) { state = stuck; };
  expect_hover_within_half_a_second(Reason::kStaleState);
}

TEST_F(Flying, HoversWhenOdometryIsNotANumber) {
  walk_off();
  spoil_state = [](DroneState& state) { state.position.y = NAN; };
  expect_hover_within_half_a_second(Reason::kWildState);
}

TEST_F(Flying, AJumpOfOdometryMovesTheDroneNowhere) {
  fly(2);
  spoil_state = [](DroneState& state) { state.position.x += 30; };
  fly(3, [&] { ASSERT_LT(speed_of(guidance.command), 0.05); });
  EXPECT_EQ(guidance.state, FollowState::kTracking);
}

TEST_F(Flying, OneStampFromTheFarFutureDoesNotBlockLaterFrames) {
  fly(1);
  follower.add_sighting(person_at({2, 0, 0}), INT64_MAX);
  EXPECT_EQ(follower.tick(drone.time_us + 1).reason, Reason::kClock);
  fly(0.3F);
  EXPECT_EQ(guidance.state, FollowState::kTracking);
}

TEST_F(Flying, RefusesToEngageWithoutAConfirmedPerson) {
  follower.disengage();
  EXPECT_EQ(follower.engage(), Reason::kNobody);
  person = {4, 0};
  tick();
  EXPECT_EQ(follower.engage(), Reason::kUnconfirmed);
  fly(1, [&] { ASSERT_TRUE(hovers(guidance.command)); });
  EXPECT_EQ(guidance.reason, Reason::kDisengaged);
  EXPECT_EQ(follower.engage(), Reason::kNone);
  fly(0.5F);
  EXPECT_GT(guidance.command.forward, 0.5);
}

TEST_F(Flying, RejectsWildEstimatesAndKeepsNoGoalAcrossADisengagement) {
  fly(1);
  for (const float range : {200.0F, NAN, 9.0F}) {
    spoil = [=](Sighting& sighting, int64_t&) { sighting.position.x = range; };
    tick();
    EXPECT_EQ(guidance.state, FollowState::kCoasting);
    spoil = [](Sighting&, int64_t&) {};
    fly(0.5F, [&] { ASSERT_LT(speed_of(guidance.command), 0.02); });
  }
  walk_off();
  follower.disengage();
  visible = false;
  follower.engage_when_ready();
  fly(2, [&] { ASSERT_TRUE(hovers(guidance.command)); });
}

TEST_F(Flying, EngagesWithinItsLimitsFarFromTheGoalAndGoesRoundThePerson) {
  settings.mode = FollowMode::kFront;
  settings.fence = {-20, 20, -20, 20};
  start();
  person = {3, 0};
  facing = 0.17F;  // the goal is 5 m away, and 170 degrees round them
  Vector2 last;
  fly(12, [&] {
    const FlightCommand& command = guidance.command;
    const Vector2 now =
        turned({command.forward, command.left}, drone.attitude.yaw - kTick * command.yaw_rate);
    ASSERT_LE(length(now), settings.max_speed + 1e-4F);
    ASSERT_LE(length(now - last), settings.max_acceleration * kTick + 1e-4F);
    ASSERT_LE(std::abs(command.yaw_rate), settings.max_yaw_rate);
    last = now;
  });
  EXPECT_GT(nearest, 1.7);
  EXPECT_LT(length(person + 2 * direction(facing) - level(drone.position)), 0.05);
}

TEST_F(Flying, TurnsSmoothlyAsThePersonCirclesTwiceEachWay) {
  fly(1);
  for (const float sense : {1.0F, -1.0F}) {
    const auto circle = [&] { pace = sense * left_of(unit(person)); };
    fly(3, circle);
    fly(8 * math::kPi, [&] {
      circle();
      ASSERT_NEAR(guidance.command.yaw_rate, 0.5F * sense, 0.25);
      ASSERT_NEAR(heading_error(), 0, 0.03);
    });
  }
}

TEST_F(Flying, FacesAMotionlessPersonThirtyDegreesOffItsAxis) {
  person = 2 * direction(math::kPi / 6);
  fly(3);
  EXPECT_NEAR(heading_error(), 0, 0.005);
  EXPECT_LT(length(level(drone.position)), 0.02);
}

TEST_F(Flying, ReachesTheSideThatEachModeWants) {
  facing = 2;
  for (const auto& [mode, side] :
       {std::pair{FollowMode::kBehind, math::kPi}, {FollowMode::kFront, 0.0F}}) {
    settings.mode = mode;
    settings.fence = {-9, 9, -9, 9};
    start();
    fly(10);
    EXPECT_NEAR(wrapped(angle_of(-1 * offset()) - facing - side), 0, 0.02);
  }
  settings.mode = FollowMode::kBeside;
  start();
  fly(8);
  EXPECT_NEAR(dot(offset(), direction(facing)), 0, 0.05);
  settings.mode = FollowMode::kOrbit;
  start();
  fly(4);
  EXPECT_NEAR(dot(level(drone.velocity), left_of(unit(-1 * offset()))), 0.5, 0.03);
  EXPECT_NEAR(length(offset()), 2, 0.1);
}

TEST_F(Flying, TurningOnTheSpotGoesNowhere) {
  settings.mode = FollowMode::kTurn;
  start();
  pace = {0.5F, 1};
  fly(5, [&] { ASSERT_EQ(speed_of(guidance.command), 0); });
  EXPECT_NEAR(heading_error(), 0, 0.02);
}

TEST_F(Flying, StepsAsideFromSomebodyWhoKeepsComingAndStaysNearKnownGround) {
  fly(1);
  pace = {-1.2F, 0};
  fly(3.2F, [&] {
    const Vector2 crossed{std::clamp(drone.position.x, std::min(person.x, 0.0F), 2.0F), 0};
    ASSERT_LT(length(level(drone.position) - crossed), settings.max_blind + 0.2F);
  });
  EXPECT_GT(nearest, 0.75);
  EXPECT_LT(person.x, -1.5);
}

TEST_F(Flying, BacksOffAlongItsOwnPathBeforeItStepsAside) {
  walk_off();
  fly(3);
  pace = {};
  fly(2);
  pace = {-0.8F, 0};
  fly(4, [&] { ASSERT_NEAR(drone.position.y, 0, 0.05); });
  EXPECT_NEAR(length(offset()), 2, 0.1);
}

TEST_F(Flying, KeepsAwayFromAStrangerWhoStandsInTheWay) {
  const Vector2 stranger{4, 0.3F};
  spoil = [&](Sighting& sighting, int64_t&) {
    const Vector2 to = stranger - level(drone.position);
    sighting.others[sighting.other_count++] = to_body({to.x, to.y, 0}, drone.attitude);
  };
  pace = {1, 0};
  fly(10, [&] { ASSERT_GT(length(stranger - level(drone.position)), 0.9); });
}

TEST_F(Flying, BrakesHarderThanItsAccelerationLimit) {
  settings.max_acceleration = 0.2F;
  start();
  person = {12, 0};
  fly(20);
  EXPECT_GT(nearest, 0.9);
}

TEST_F(Flying, StopsAtTheFenceTheCeilingAndTheFloor) {
  settings.fence = {-2, 3, -2, 2};
  start();
  pace = {1.5F, 0};
  fly(6, [&] { ASSERT_LT(drone.position.x, 3); });
  EXPECT_EQ(guidance.reason, Reason::kFence);
  pace = {};
  fly(8, [&] {
    head += 0.005F;
    ASSERT_LE(drone.position.z, settings.ceiling);
  });
  EXPECT_NEAR(drone.position.z, settings.ceiling, 0.02);
  fly(14, [&] {
    head = std::max(head - 0.01F, 0.1F);
    ASSERT_GE(drone.position.z, settings.floor);
  });
  EXPECT_NEAR(drone.position.z, settings.floor, 0.02);
}

TEST_F(Flying, HoversThenLooksWhereThePersonLeftThenHandsBack) {
  pace = {0, 1};
  fly(2);
  visible = false;
  fly(0.48F);
  const float yaw = drone.attitude.yaw;
  fly(0.4F, [&] { ASSERT_TRUE(hovers(guidance.command)); });
  fly(3, [&] { ASSERT_EQ(speed_of(guidance.command), 0); });
  EXPECT_GT(drone.attitude.yaw, yaw + 0.1F);
  EXPECT_EQ(guidance.request, Request::kNone);
  fly(settings.lost_timeout);
  EXPECT_EQ(guidance.request, Request::kHandBack);

  visible = true;
  person = level(drone.position) + 4 * direction(drone.attitude.yaw);
  fly(1, [&] { ASSERT_TRUE(hovers(guidance.command)); });
  EXPECT_EQ(guidance.reason, Reason::kLostTooLong);
}

TEST_F(Flying, AsksToLandOnALowBatteryButNotOnASag) {
  walk_off();
  drone.battery = 0.1F;
  fly(0.5F);
  drone.battery = 0.3F;
  fly(1, [&] { ASSERT_EQ(guidance.request, Request::kNone); });
  drone.battery = 0.1F;
  fly(1.1F);
  EXPECT_EQ(guidance.request, Request::kLand);
  EXPECT_EQ(follower.engage(), Reason::kLowBattery);
}

TEST_F(Flying, WithAttitudeAloneItKeepsDistanceAndRefusesWhatNeedsPosition) {
  spoil_state = [](DroneState& state) { state.has_position = state.has_velocity = false; };
  person = {4, 1};
  fly(8);
  EXPECT_NEAR(length(offset()), 2, 0.05);
  EXPECT_NEAR(heading_error(), 0, 0.02);
  person = person + 0.5F * offset();
  for (int kind = 0; kind < 3; ++kind) {
    settings = {};
    if (kind == 0) settings.mode = FollowMode::kBehind;
    if (kind == 1) settings.fence = {-9, 9, -9, 9};
    if (kind == 2) settings.ceiling = 2;
    start();
    fly(1, [&] { ASSERT_TRUE(hovers(guidance.command)); });
    EXPECT_EQ(guidance.reason, Reason::kNeedsPosition);
  }
}

TEST_F(Flying, DoubtfulSightingsStartNoFlightAndSoonEndOne) {
  const auto doubt = [](Sighting& sighting, int64_t&) { sighting.confidence = 0.5F; };
  spoil = doubt;
  person = {3, 0.5F};
  fly(3, [&] { ASSERT_TRUE(hovers(guidance.command)); });
  EXPECT_EQ(guidance.reason, Reason::kDoubtful);
  spoil = [](Sighting&, int64_t&) {};
  walk_off();
  spoil = doubt;
  fly(1.6F);
  EXPECT_LT(guidance.command.forward, 0.05);
  fly(4);
  EXPECT_EQ(guidance.state, FollowState::kLost);
}

TEST_F(Flying, TiltAtTheCaptureIsNotTakenForTheirMotion) {
  fly(3, [&] {
    drone.attitude.pitch = 0.3F * std::sin(1e-5F * drone.time_us);
    drone.attitude.roll = 0.3F * std::cos(7e-6F * drone.time_us);
    delay_ticks = 5;
    ASSERT_LT(speed_of(guidance.command) + std::abs(guidance.command.up), 0.01);
  });
  EXPECT_EQ(guidance.state, FollowState::kTracking);
}

TEST(Follower, WithoutStateItConfirmsThenMovesAndHoversAtOnceWithoutThem) {
  Follower follower;
  int64_t time = 0;
  const auto step = [&](Vector3 place) {
    time += 33333;
    return follower.update(person_at(place, 0.9F + 1e-8F * time), time);
  };
  const Vector3 ahead_left_above{4, 1, 0.3F};
  EXPECT_TRUE(hovers(step(ahead_left_above).command));
  EXPECT_EQ(step(ahead_left_above).state, FollowState::kSearching);
  Guidance guidance;
  for (int i = 0; i < 60; ++i) guidance = step(ahead_left_above);
  EXPECT_FLOAT_EQ(guidance.command.forward, follower.settings().max_speed);
  EXPECT_EQ(guidance.command.left, 0);
  EXPECT_GT(guidance.command.up, 0.2);
  EXPECT_GT(guidance.command.yaw_rate, 0.4);
  EXPECT_NEAR(guidance.references.forward, std::hypot(4.0F, 1.0F) - 2, 1e-4);

  EXPECT_TRUE(hovers(follower.update(person_at(ahead_left_above), time).command))
      << "a repeated time";
  EXPECT_EQ(step({}).state, FollowState::kLost);
  for (int i = 0; i < 10; ++i) guidance = step({1, 0, 0});
  EXPECT_LT(guidance.command.forward, 0);
  EXPECT_TRUE(hovers(step({1, 0.9F, 0}).command)) << "a jump to someone else";
}

// Plausible inputs with every kind of fault mixed in.
class Mischief {
 public:
  explicit Mischief(unsigned seed) : random_(seed) {}

  bool one_in(unsigned count) { return random_() % count == 0; }
  float between(float low, float high) { return low + (high - low) * (random_() % 10001) / 1e4F; }
  float spoilt(float value) {
    constexpr float kWild[] = {NAN, INFINITY, -INFINITY, -1, 0, 200, 3e38F, 1e-40F};
    return one_in(1500) ? kWild[random_() % 8] : value;
  }
  Vector3 spoilt(Vector3 of) { return {spoilt(of.x), spoilt(of.y), spoilt(of.z)}; }
  int64_t spoilt(int64_t time_us) {
    const int64_t wild[] = {0, time_us - 5000, time_us + 700000, INT64_MAX, INT64_MIN};
    return one_in(400) ? wild[random_() % 5] : time_us;
  }
  Vector3 strayed(Vector3 at) {
    return {math::clamp(at.x + between(-0.06F, 0.06F), 0.2F, 6.0F),
            0.995F * at.y + between(-0.04F, 0.04F), 0.99F * at.z + between(-0.03F, 0.03F)};
  }

  FollowSettings settings() {
    FollowSettings chosen;
    for (const FollowNumber& number : kFollowNumbers) {
      if (one_in(4))
        chosen.*number.member = one_in(3) ? number.least : between(number.least, number.most);
    }
    chosen.mode = static_cast<FollowMode>(one_in(2) ? 0 : random_() % 6);
    if (chosen.roams() || one_in(4)) chosen.fence = {-3, 3, -2, 2};
    return chosen.check().ok() ? chosen : settings();
  }

 private:
  std::mt19937 random_;
};

TEST(Follower, NoInputsTakeACommandPastTheLimits) {
  int moving = 0;
  int dodging = 0;
  for (unsigned seed = 0; seed < 120; ++seed) {
    Mischief random(seed);
    const FollowSettings limits = random.settings();
    Follower follower;
    ASSERT_TRUE(follower.init(limits).ok());
    Vector3 at{3, 0, 0}, other{2, 1, 0};
    DroneState drone{0, {}, seed % 6 > 1, {0, 0, 1.5F}, seed % 2 == 0};
    FlightCommand before;
    int64_t ticked_us = 0;
    for (int64_t time = kTickUs; time < 600 * kTickUs; time += kTickUs) {
      drone.attitude.yaw += random.between(-0.02F, 0.02F);
      drone.position.x += random.between(-0.02F, 0.02F);
      if (seed % 6 != 0) {
        follower.add_state(
            {random.spoilt(time),
             {random.spoilt(0.0F), random.spoilt(0.1F), random.spoilt(drone.attitude.yaw)},
             drone.has_position,
             random.spoilt(drone.position),
             drone.has_velocity,
             random.spoilt(Vector3()),
             random.spoilt(1.0F)});
      }
      Sighting sighting = person_at(random.spoilt(at = random.strayed(at)), random.spoilt(1.0F));
      sighting.found = !random.one_in(30);
      sighting.range_source = static_cast<RangeSource>(seed / 6 % 3);
      sighting.has_facing = true;
      sighting.facing = random.spoilt(random.between(-3, 3));
      sighting.others[0] = random.spoilt(other = random.strayed(other));
      sighting.other_count = random.one_in(100) ? 99 : static_cast<int>(seed % 2);
      follower.add_sighting(sighting, random.spoilt(time));
      if (random.one_in(500)) follower.disengage();
      follower.engage_when_ready();
      const int64_t now_us = random.spoilt(time);
      const Guidance guidance = follower.tick(now_us);

      SCOPED_TRACE(seed);
      const FlightCommand& command = guidance.command;
      ASSERT_LE(speed_of(command), limits.max_speed * 1.00001F);
      ASSERT_LE(std::abs(command.up), limits.max_climb);
      ASSERT_LE(std::abs(command.yaw_rate), limits.max_yaw_rate);
      const bool escapes =
          guidance.reason == Reason::kDodging || guidance.reason == Reason::kTooClose;
      const float acceleration =
          std::max(limits.max_acceleration, escapes ? limits.escape_acceleration : 0);
      ASSERT_LE(std::hypot(speed_of(command), command.up) - std::hypot(speed_of(before), before.up),
                acceleration * std::max(seconds_between(ticked_us, now_us), 0.0F) + 1e-4F);
      ASSERT_TRUE(guidance.engaged || hovers(command));
      ASSERT_TRUE(guidance.state == FollowState::kTracking || guidance.reason != Reason::kNone);
      moving += speed_of(command) > 0 ? 1 : 0;
      dodging += guidance.reason == Reason::kDodging ? 1 : 0;
      before = command;
      ticked_us = now_us;
    }
  }
  EXPECT_GT(moving, 25000);
  EXPECT_GT(dodging, 2000);
}

}  // namespace
}  // namespace tagalong
