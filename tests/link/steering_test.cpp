#include "host/link/crtp.hpp"
#include "host/link/paparazzi.hpp"
#include "host/link/preflight.hpp"
#include "tests/link/rig.hpp"

namespace tagalong::link::test {
namespace {

using testing::HasSubstr;

const std::map<std::string, const char*> kPlatforms{{"Px4", kPx4},
                                                    {"ArduPilot", kArduPilot},
                                                    {"Paparazzi", kPaparazzi},
                                                    {"Crazyflie", kCrazyflie},
                                                    {"OldCrazyflie", kOldCrazyflie}};

struct EachPlatform : testing::TestWithParam<std::string> {
  Rig rig{kPlatforms.at(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(Links, EachPlatform,
                         testing::Values("Px4", "ArduPilot", "Paparazzi", "Crazyflie",
                                         "OldCrazyflie"),
                         [](const auto& platform) { return platform.param; });

TEST_P(EachPlatform, APersonAheadAndToTheLeftDrawsItForwardAndTurnsItLeft) {
  rig.engage();
  rig.run(12);
  EXPECT_GT(rig.drone.position.x, 1) << rig.said;
  EXPECT_GT(rig.drone.attitude.yaw, 0.2);
  EXPECT_NEAR(rig.range(), 2, 0.2);
  EXPECT_NEAR(rig.drone.position.z, 1.6, 0.1);
  EXPECT_GT(rig.nearest, 1.5);
}

TEST_P(EachPlatform, ItWorksOnAnyHeading) {
  rig.drone.attitude.yaw = 3;
  rig.person = to_world(rig.person, rig.drone.attitude);
  rig.engage();
  rig.run(12);
  EXPECT_NEAR(rig.range(), 2, 0.2) << rig.said;
  EXPECT_GT(wrapped(rig.drone.attitude.yaw - 3), 0.2);
}

TEST_P(EachPlatform, ItKeepsUpWithAWalker) {
  rig.get_moving();
  rig.run(15);
  EXPECT_NEAR(rig.speed(), 0.8, 0.1);
  EXPECT_NEAR(rig.range(), 2, 0.35);
}

TEST_P(EachPlatform, ACutEndsInAHoverAndFollowingCanResume) {
  rig.get_moving();
  rig.up.cut = rig.down.cut = true;
  rig.run(7);
  rig.person_speed = 0;
  rig.expect_hover();
  rig.up.cut = rig.down.cut = false;
  rig.run(4);
  if (displaces_pilot(rig.url.platform)) {
    rig.expect_hover();
    rig.steering.press('f', rig.time);
  }
  rig.run(15);
  EXPECT_NEAR(rig.range(), 2, 0.2) << rig.said;
}

TEST_P(EachPlatform, LosingOnlyTheTelemetryStopsItAtOnce) {
  rig.get_moving();
  rig.down.cut = true;
  const float from = rig.drone.position.x;
  rig.run(4);
  EXPECT_LT(rig.drone.position.x - from, 0.9);
  rig.expect_hover();
}

TEST_P(EachPlatform, CommandsThatArriveAfterAStallDoNotRunItIntoThePerson) {
  rig.get_moving();
  rig.up.stalled = rig.down.stalled = true;
  rig.run(4);
  rig.person_speed = 0;
  rig.up.stalled = rig.down.stalled = false;
  rig.run(15);
  rig.expect_hover();
  EXPECT_GT(rig.nearest, 1.5);
}

TEST_P(EachPlatform, ReorderedRepeatedAndDamagedStreamsEndInAHover) {
  rig.get_moving();
  rig.down.jitter = 0.3;
  rig.down.repeats = rig.down.damage = 0.2;
  // Toward a Crazyflie only TCP guards the bytes, so they cannot arrive damaged or out of order.
  if (!displaces_pilot(rig.url.platform)) {
    rig.up.jitter = 0.3;
    rig.up.repeats = rig.up.damage = 0.2;
  }
  rig.run(20);
  rig.person_speed = 0;
  rig.run(10);
  EXPECT_GT(rig.nearest, 1);
  rig.steering.end(rig.time);
  rig.run(6);
  rig.expect_hover();
}

TEST_P(EachPlatform, AStalledCameraTheStopKeyAndTheEndEachStopIt) {
  const std::function<void(Rig&)> causes[] = {
      [](Rig& flight) { flight.camera_works = false; },
      [](Rig& flight) { flight.steering.press(' ', flight.time); },
      [](Rig& flight) {
        flight.steering.end(flight.time);
        flight.camera_works = flight.companion_runs = false;
      }};
  for (const auto& cause : causes) {
    Rig flight(kPlatforms.at(GetParam()));
    flight.get_moving();
    const float from = flight.drone.position.x;
    cause(flight);
    flight.run(4);
    EXPECT_LT(flight.drone.position.x - from, 0.9);
    flight.expect_hover();
  }
}

TEST_P(EachPlatform, ThePreflightCheckPassesAndNamesWhatIsWrong) {
  rig.visible = false;
  rig.run(3);
  const Autopilot& autopilot = rig.steering.autopilot();
  Preflight good(autopilot, rig.time), slow(autopilot, rig.time);
  rig.run(2);
  for (int i = 0; i < 60; ++i) good.add_frame(0.05);
  for (int i = 0; i < 4; ++i) slow.add_frame(0.5);
  const Preflight::Report passed = good.report(autopilot, {}, rig.time, {});
  EXPECT_TRUE(passed.passed) << passed.text;
  EXPECT_THAT(passed.text, HasSubstr("20 ms to the drone and back; 50 ms from capture"));
  EXPECT_THAT(passed.text, HasSubstr("1.50 m up"));
  EXPECT_FALSE(good.report(autopilot, {.ceiling = 1.2F}, rig.time, {}).passed);
  const Preflight::Report failed = slow.report(autopilot, {}, rig.time, {});
  EXPECT_THAT(failed.text, HasSubstr("FAULT      following needs 5 frames"));
  EXPECT_THAT(failed.text, HasSubstr("FAULT      commands reach the drone 510 ms"));
}

TEST_P(EachPlatform, ASlowRoundTripIsMeasuredAgain) {
  rig.up.stalled = true;
  rig.run(0.9);
  rig.up.stalled = false;
  rig.run(0.08);
  EXPECT_GT(rig.steering.autopilot().condition().round_trip, 0.5);
  rig.run(3);
  EXPECT_LT(rig.steering.autopilot().condition().round_trip.value_or(1), 0.05);
}

// How far a drone that follows at 0.8 m/s goes on when the companion dies.
float distance_after_death(const char* platform) {
  Rig rig(platform);
  rig.get_moving();
  rig.run(10);
  const float from = rig.drone.position.x;
  rig.up.cut = true;
  rig.run(12);
  return rig.drone.position.x - from;
}

TEST(Silence, EachPlatformStopsAsDocumented) {
  EXPECT_NEAR(distance_after_death(kPx4), 1.0, 0.15);
  EXPECT_NEAR(distance_after_death(kArduPilot), 2.6, 0.15);
  EXPECT_NEAR(distance_after_death(kPaparazzi), 1.0, 0.25);
  EXPECT_NEAR(distance_after_death(kCrazyflie), 0.4, 0.15);
}

TEST(Silence, PaparazziWouldKeepAVelocityForEver) {
  Rig rig(kPaparazzi);
  rig.companion_runs = rig.camera_works = false;
  rig.up.put(pprz_packet(0, 43, pprz::GuidedSetpoint{43, 0xE2, 1, 0, 0, 0}), 0);
  rig.run(60);
  EXPECT_NEAR(rig.speed(), 1, 0.01);
}

TEST(Silence, AStreamedSetpointWouldCutTheCrazyfliesMotors) {
  Rig rig(kCrazyflie);
  rig.run(1);
  const Buffer hover = packed(uint8_t{10}, 0.5F, 0.0F, 0.0F, 1.5F);
  rig.up.put(crtp::encode(cpx::Node::kStm32, crtp::Topic::kSetpoint, hover), rig.time);
  rig.run(1.9);
  EXPECT_EQ(rig.stand_in->mode(), "streamed");
  rig.run(0.2);
  EXPECT_EQ(rig.stand_in->mode(), "locked");
}

TEST(Pilot, TakingOverSilencesTheLinkUntilTheyHandBack) {
  for (const char* platform : {kPx4, kArduPilot, kPaparazzi}) {
    Rig rig(platform);
    rig.get_moving();
    rig.person_speed = 0.3F;
    rig.stand_in->pilot_has_control = true;
    rig.run(2);
    EXPECT_THAT(rig.said, HasSubstr("the pilot has control"));
    rig.up.sent.clear();
    rig.run(5);
    // PX4 still needs its stream, of zeros, for the pilot to be able to switch back.
    for (const Buffer& packet : rig.up.sent) {
      const bool heartbeat = packet[0] == 0xFD && packet[7] == 0;
      const bool zeros = platform == kPx4 && packet[7] == 84 &&
                         std::count(packet.begin() + 14, packet.begin() + 58, 0) == 44;
      EXPECT_TRUE(heartbeat || zeros) << platform;
    }
    rig.stand_in->pilot_has_control = false;
    rig.run(4);
    EXPECT_GT(rig.speed(), 0.25) << platform << rig.said;
  }
}

TEST(Pilot, AfterTheFollowerGivesUpItStaysOutUntilAskedAgain) {
  Rig rig(kArduPilot, {.lost_timeout = 2});
  rig.get_moving();
  rig.visible = false;
  rig.person_speed = 0;
  rig.run(4);
  EXPECT_THAT(rig.said, HasSubstr("TAKE OVER: the person has been lost"));
  rig.person.x += 2;
  rig.visible = true;
  rig.expect_hover();
  rig.steering.press('f', rig.time);
  rig.run(2);
  EXPECT_GT(rig.speed(), 0.3) << rig.said;
}

TEST(OtherSystems, AreNeitherHeardNorSteered) {
  for (const char* platform :
       {"mavlink+udpin://127.0.0.1:1?id=7", "paparazzi+udpin://127.0.0.1:1?id=7"}) {
    Rig rig(platform);
    Url other = rig.url;
    other.id = 9;
    rig.stand_in =
        make_stand_in(other, [&](Bytes bytes, Delivery) { rig.down.put(bytes, rig.time); });
    rig.run(5);
    const Condition& drone = rig.steering.autopilot().condition();
    EXPECT_EQ(drone.states, 0);
    EXPECT_THAT(drone.stranger, HasSubstr("?id=9"));
    EXPECT_FALSE(rig.stand_in->was_steered());
  }
}

TEST(Crazyflie, StaysOnTheGroundUntilAskedAndThenFliesAWholeFlight) {
  for (const char* platform : {kCrazyflie, kOldCrazyflie}) {
    Rig rig(platform, {}, 0);
    rig.engage();
    rig.steering.press('l', rig.time);
    rig.run(5);
    EXPECT_EQ(rig.stand_in->mode(), "motors off");
    rig.steering.press('t', rig.time);
    rig.run(6);
    EXPECT_NEAR(rig.drone.position.z, 1, 0.05) << rig.said;
    EXPECT_NEAR(rig.drone.position.x, 0, 0.01);
    rig.steering.press('f', rig.time);
    rig.run(2);
    EXPECT_GT(rig.speed(), 0.3);

    rig.steering.press('l', rig.time);
    // No key may restart the motors of a drone that is landing, or has just landed.
    for (int i = 0; i < 40; ++i) {
      rig.run(0.25);
      rig.steering.press('f', rig.time);
      EXPECT_NE(rig.stand_in->mode(), "flying");
    }
    EXPECT_LT(rig.drone.position.z, 0.01);
    EXPECT_THAT(rig.said, HasSubstr("Landed."));
    EXPECT_FALSE(rig.steering.autopilot().flies_unpiloted());
  }
}

TEST(Crazyflie, TheMotorKeyWorksBeforeSetUpAndThroughACut) {
  for (const char* platform : {kCrazyflie, kOldCrazyflie}) {
    Rig early(platform);
    early.down.cut = true;
    early.steering.press('x', 0);
    early.run(0.02);
    EXPECT_EQ(early.stand_in->mode(), "locked");

    for (const auto& [key, mode] : {std::pair('x', "locked"), std::pair('l', "motors off")}) {
      Rig rig(platform);
      rig.get_moving();
      rig.up.cut = rig.down.cut = true;
      rig.run(1);
      rig.steering.press(key, rig.time);
      rig.run(5);
      EXPECT_EQ(rig.stand_in->mode(), "flying");
      rig.stand_in->opened();
      rig.up.cut = rig.down.cut = false;
      rig.run(10);
      EXPECT_EQ(rig.stand_in->mode(), mode);
    }
  }
}

TEST(Crazyflie, LandsOnALowBatteryWhereOthersTellThePilot) {
  Rig crazyflie(kCrazyflie), px4(kPx4);
  for (Rig* rig : {&crazyflie, &px4}) {
    rig->get_moving();
    rig->drone.battery = 0.1F;
    rig->run(10);
    EXPECT_THAT(rig->said, HasSubstr("LAND NOW: the battery is low"));
  }
  EXPECT_EQ(crazyflie.stand_in->mode(), "motors off");
  px4.expect_hover();
}

TEST(Stereocam, DrawsItForwardAndLeftAndNeverEndsLeaningTowardThePerson) {
  Rig rig(kStereocam);
  rig.run(8);
  EXPECT_GT(rig.drone.position.x, 1) << rig.said;
  EXPECT_GT(rig.drone.attitude.yaw, 0.2);
  EXPECT_NEAR(rig.range(), 2, 0.3);
  rig.visible = false;
  rig.run(2);
  const float from = rig.drone.position.x;
  rig.run(10);
  EXPECT_NEAR(rig.drone.position.x, from, 0.5);
  rig.steering.end(rig.time);
  rig.run(3);
  EXPECT_GT(rig.range(), 2.5);
}

}  // namespace
}  // namespace tagalong::link::test
