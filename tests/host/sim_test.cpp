#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/support/nanocockpit.hpp"
#include "bench/support/networks.hpp"
#include "host/follow/settings_file.hpp"
#include "host/io/text.hpp"
#include "host/network/frontnet.hpp"
#include "host/sim/suite.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using nlohmann::json;
using test::tagalong;
using testing::HasSubstr;

Scenario scenario_of(const std::string& text) {
  return read_scenario(TomlTable::parse(text, "s.toml"), "s");
}

class Sim : public testing::Test {
 protected:
  FlightScores fly_ideally(const std::string& text) const {
    return fly(scenario_of(text), assets, 1, {{.name = kIdealSensing}});
  }

  // With one command throughout, and no follower.
  FlightScores scored(const std::string& text, const FlightCommand& command = {}) const {
    Simulation simulation(scenario_of(text), assets, 1);
    Scorer scorer(simulation.scenario().follow);
    for (; simulation.time() < 6; simulation.step(command, 0.01)) scorer.watch(simulation);
    return scorer.scores();
  }

  Assets assets{Share::kHeldOut};
  test::Scratch folder;
};

TEST_F(Sim, IdealSensingClearsTheBarsOverTheSuite) {
  const json scores = json::parse(tagalong({"sim", "--suite", "--tracker", "ideal", "--json"}).out);
  EXPECT_GE(scores["flights"], 15 * 3);
  EXPECT_EQ(scores["contacts"], 0);
  EXPECT_GE(scores["min_distance_m"], 0.5);
  EXPECT_GE(scores["left_out"]["min_distance_m"], 0.5);
  EXPECT_LE(scores["walking"]["position_error_median_m"], 0.12);
  EXPECT_LE(scores["walking"]["heading_error_median_deg"], 3);
  EXPECT_GE(scores["in_view_share"], 0.95);
}

TEST_F(Sim, ARenderedFlightDependsOnItsSeedAlone) {
  write_file(folder / "s.toml", "duration = 1\n[[person]]\nat = [2.5, 0.5]\n");
  const auto log = [&](const char* seed) {
    EXPECT_EQ(tagalong({"sim", folder / "s.toml", "--seed", seed, "--log", folder / "log"}).status,
              0);
    return read_text(folder / "log");
  };
  const std::string first = log("4");
  EXPECT_EQ(std::ranges::count(first, '\n'), 30);
  EXPECT_EQ(first, log("4"));
  EXPECT_NE(first, log("5"));
}

TEST_F(Sim, APoseNetworkDoesNotFlyInAnEmptyRoom) {
  Scenario empty = load_scenario("empty_room");
  empty.duration = 3;
  const auto model =
      std::make_shared<network::PoseModel>(bench::random_model(network::frontnet_layers(160, 32)));
  int reports = 0;
  const auto count = [&](const Moment& now) { reports += now.sighting.found ? 1 : 0; };
  const FlightScores scores = fly(
      empty, assets, 1, {.perceiver = {.name = "pose", .pose_model = model}, .observer = count});
  EXPECT_GT(reports, 45);
  EXPECT_EQ(scores.engaged_flights, 0);
}

TEST_F(Sim, TheDroneTiltsToAccelerateAndLagsItsCommand) {
  for (const std::string& model : kDroneNames) {
    Simulation simulation(scenario_of(fmt::format("[drone]\nmodel = '{}'\ngusts = 0", model)),
                          assets, 1);
    simulation.step({.forward = 1, .left = 1}, 0.2);
    EXPECT_GT(simulation.viewpoint().attitude.pitch, 0.1) << "nose down";
    EXPECT_LT(simulation.viewpoint().attitude.roll, -0.1) << "left side down";
    EXPECT_LT(simulation.drone().velocity().x, 0.4);
    simulation.step({.forward = 1, .left = 1}, 2);
    EXPECT_NEAR(simulation.drone().velocity().x, 1, 0.12);
    EXPECT_NEAR(simulation.drone().velocity().y, 1, 0.12);
    simulation.step({.yaw_rate = 1}, 1);
    EXPECT_NEAR(simulation.odometry().attitude.yaw, 0.9, 0.05);
  }
}

TEST_F(Sim, ContactsCountUnlessThePersonCameUnseenOrTooFastAtADroneThatKeptStill) {
  const auto walker = [](float x, float speed) {
    return fmt::format("[[person]]\nat = [{}, 0]\nsteps = [{{at_drone = 8, speed = {}}}]", x,
                       speed);
  };
  const auto contacts = [](const FlightScores& of) {
    return std::pair(of.counted.contacts, of.left_out.contacts);
  };
  EXPECT_EQ(contacts(scored(walker(3, 1))), std::pair(1, 0));
  EXPECT_EQ(contacts(scored(walker(-3, 1))), std::pair(0, 1));
  EXPECT_EQ(contacts(scored(walker(4.5F, 3))), std::pair(0, 1));
  EXPECT_EQ(scored(walker(-3, 1), {.forward = -0.3F}).counted.contacts, 1);
  EXPECT_EQ(scored("", {.left = 1}).json()["contacts"], 1);
  EXPECT_EQ(scored("[room]\npillars = [{at = [1, 0]}]", {.forward = 0.3F}).room_contacts, 1);
  EXPECT_EQ(scored("").json()["contacts"], 0);
}

TEST_F(Sim, ErrorsAreMeasuredFromWhereTheModeWantsTheDrone) {
  Simulation simulation(
      scenario_of("[[person]]\nat = [3, 0]\nheading_deg = 90\n[[person]]\nat = [2, 1]"), assets, 1);
  const float rise = simulation.world().head(0).z - 1.5F;
  const auto error = [&](FollowMode mode) {
    return Scorer({.mode = mode}).score(simulation, {}, {})->position_error;
  };
  EXPECT_NEAR(error(FollowMode::kDistance), std::hypot(1.0F, rise), 1e-4);
  EXPECT_NEAR(error(FollowMode::kFront), std::hypot(3.0F, 2.0F, rise), 1e-4);

  Scorer scorer({});
  for (const Vector3 seen :
       {Vector3{3, 0, 0}, Vector3{4, 2, 0}, Vector3{2, -1, 0}, Vector3{1, 0, 0}})
    scorer.score(simulation, {true, 1, {}, seen, {}, false, 0, 0, {}},
                 {FollowState::kTracking, {}, {}, {}, {}, true, {}});
  EXPECT_EQ(scorer.scores().json()["wrong_person_share"], 0.25);
  EXPECT_EQ(scorer.scores().json()["no_person_share"], 0.25);
}

TEST_F(Sim, ItIsStableWithThreeTenthsOfASecondOfDelayAndHoldsBeyond) {
  const std::string walk =
      "duration = 10\n[[person]]\nat = [2, 0]\nsteps = [{to = [4, 2]}]\n[camera]\n";
  const FlightScores late = fly_ideally(walk + "delay = 0.3");
  EXPECT_LT(late.position_errors.back(), 0.1);
  EXPECT_GT(late.counted.min_distance, 1.2);
  EXPECT_EQ(fly_ideally(walk + "delay = 3").engaged_flights, 0);
}

TEST_F(Sim, ALowBatteryEndsInALanding) {
  const FlightScores scores = fly_ideally("[drone]\nbattery = 0.16\n[[person]]\nat = [2, 0]");
  EXPECT_NEAR(scores.frames, 8 * 30, 45);
  EXPECT_EQ(scores.room_contacts, 0);
}

TEST_F(Sim, TheOpenSystemsControllerReachesItsOwnGoal) {
  const Scenario turned =
      scenario_of("duration = 10\n[[person]]\nat = [2.5, 0]\nheading_deg = 150");
  EXPECT_LT(
      bench::fly_nanocockpit(turned, assets, 1, nullptr, FollowMode::kFront).position_errors.back(),
      0.1);
}

TEST(Scenario, AFaultIsRefusedWithItsLineAndReason) {
  const std::pair<const char*, const char*> faults[] = {
      {"\ndurration = 3", "s.toml:2: unknown key \"durration\""},
      {"\n\nduration = '3'", "s.toml:3: duration must be a number"},
      {"duration = nan", "s.toml:1: duration must be a number"},
      {"[room]\nwidth = = 3", "s.toml:2:"},
      {"[person]\nat = [2, 0]", "s.toml:1: person must be a list of tables"},
      {"[[person]]\nat = [20, 0]", "s.toml:2: at is outside the room"},
      {"[[person]]\nat = [0.2, 0]", "s.toml:2: the person starts within"},
      {"[[person]]\nat = [2, 0]\nsteps = [\n{wait = 1, to = [1, 1]}]", "s.toml:4: a step needs"},
      {"[camera]\nmodel = 'gopro'", "s.toml:2: model must be one of"},
      {"[follow]\ndistance = 0.3", "s.toml:2: distance must be a number from 0.8 to 30"},
      {"[follow]\n\nfloor = 2.1", "s.toml:3: ceiling must be"},
      {"[follow]\nmin_distance = 3", "s.toml:2: min_distance must not exceed"}};
  for (const auto& fault : faults) EXPECT_ERROR(scenario_of(fault.first), fault.second);
  std::string deep = "a";
  for (int level = 0; level < 100000; ++level) deep += ".a";
  EXPECT_ERROR(scenario_of(deep + " = 1"), "s.toml:1:");
}

TEST_F(Sim, OneSettingsFileServesFollowAndSim) {
  const fs::path file = folder / "settings.toml";
  write_file(
      file,
      "\xEF\xBB\xBFmode = 'Orbit'\r\n\r\ndistance = 3\r\nfence = {x = [-4, 4], y = [-3, 3]}\r\n");
  const FollowSettings settings = read_follow_settings(file);
  EXPECT_EQ(settings.mode, FollowMode::kOrbit);
  EXPECT_EQ(settings.distance, 3);
  EXPECT_EQ(settings.fence.y_min, -3);

  write_file(folder / "1.pgm", "P5 128 96 255\n" + std::string(128 * 96, 'x'));
  const json line =
      json::parse(tagalong({"follow", folder / "1.pgm", "--fov", "60", "--settings", file}).out);
  EXPECT_EQ(line["reason"], "needs_position");

  write_file(file, "\nmode = 'front'");
  for (const char* command : {"follow", "sim"}) {
    const test::Outcome outcome = tagalong({command, folder / "1.pgm", "--settings", file});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("settings.toml:2: mode flies over ground"));
  }
}

}  // namespace
}  // namespace tagalong
