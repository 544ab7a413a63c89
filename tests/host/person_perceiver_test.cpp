#include "bench/support/person_footage.hpp"
#include "host/follow/person_tracker.hpp"
#include "tests/support/host.hpp"
#include "tests/support/stage.hpp"

namespace tagalong::test {
namespace {

// Person 0 has been followed for a second, and person 1 has yet to come.
class Followed : public testing::TestWithParam<uint64_t> {
 protected:
  void SetUp() override {
    stage.place(0, 2, 0);
    ASSERT_GE(frames_on(0, 30), 27);
  }

  // Of so many frames, those that report the person.
  int frames_on(size_t person, int frames, const std::function<void(float)>& act = {}) {
    int count = 0;
    for (int i = 0; i < frames; ++i) {
      if (act) act(1.0F * i / frames);
      seen = perceiver.perceive(stage.shoot());
      others += seen.other_count;
      const Vector3 head = stage.head(person);
      if (seen.found && std::abs(seen.position.y / seen.position.x - head.y / head.x) < 0.1F &&
          std::abs(seen.position.x / head.x - 1) < 0.22F)
        ++count;
    }
    return count;
  }

  Stage stage{{{GetParam(), 1.71F}, {GetParam() + 100, 1.71F}}, GetParam()};
  OwnedPersonPerceiver perceiver{network::PersonFile::open({}), stage.camera.lens(), {}};
  Sighting seen;
  int others = 0;
};

TEST_P(Followed, TurnsRound) {
  EXPECT_GE(frames_on(0, 60, [&](float part) { stage.place(0, 2, 0, 2 * math::kPi * part); }), 54);
}

TEST_P(Followed, IsKeptWhileAStrangerCrossesWhoIsReportedToo) {
  frames_on(0, 70, [&](float part) { stage.place(1, 1.2F, 1.4F - 2.2F * part, 1.57F); });
  EXPECT_GE(frames_on(0, 15), 7);
  EXPECT_EQ(frames_on(1, 15), 0);
  EXPECT_GT(others, 5);
}

TEST_P(Followed, IsLostAndPreferredToSomeoneNearerOnReturning) {
  stage.remove(0);
  frames_on(0, 6);
  EXPECT_LE(seen.confidence, kDoubtfulConfidence);
  frames_on(0, 37);
  EXPECT_FALSE(seen.found);
  stage.place(1, 1.4F, -0.6F);
  EXPECT_EQ(frames_on(1, 30), 0);
  stage.place(0, 2.2F, 0.8F);
  EXPECT_GE(frames_on(0, 30), 20);
}

TEST_P(Followed, StaysFoundThroughAJerkOfTheCameraAndADimmedLight) {
  EXPECT_GE(
      frames_on(0, 20,
                [&](float part) { stage.viewpoint.attitude.yaw = 0.4F * std::sin(9 * part); }),
      16);
  stage.world.set_light(0.4F);
  EXPECT_GE(frames_on(0, 20), 16);
}

INSTANTIATE_TEST_SUITE_P(Person, Followed, testing::Values(1, 2, 3));

TEST(PersonPerceiver, TakesAGivenBoxAndItsRangeFromTheNetwork) {
  Stage stage({{1, 1.71F}, {2}});
  stage.place(0, 3, 1);
  stage.place(1, 1.3F, -0.5F);
  OwnedPersonPerceiver perceiver(network::PersonFile::open({}), stage.camera.lens(), {});
  const Pixel head = stage.camera.lens().project(stage.head(0));
  ASSERT_TRUE(perceiver.start(stage.shoot().image, {head.x - 8, head.y - 4, 16, 51}).ok());
  Sighting seen;
  for (int i = 0; i < 30; ++i) seen = perceiver.perceive(stage.shoot());
  ASSERT_TRUE(seen.found);
  EXPECT_NEAR(seen.position.x, 3, 0.9) << "the finder alone is rough, but the guess was 2 m";
  EXPECT_NEAR(seen.bearing(), std::atan2(1, 3), 0.05);
}

TEST(PersonFirmware, AgreesWithTheHostAndFitsTheChip) {
  SKIP_WITHOUT_EMULATOR(bench::Chip::kCortexM4);
  for (const bench::PersonFootage& footage : bench::person_footage()) {
    SCOPED_TRACE(footage.name);
    const bench::FirmwareRun run = footage.run_on(bench::Chip::kCortexM4);
    const auto on_chip = run.results<workload::PersonResult>(), on_host = footage.run_on_host();
    ASSERT_EQ(on_chip.size(), on_host.size());
    // The two C libraries round exp and log differently in the last place, which can tip a
    // threshold.
    size_t agreeing = 0, found = 0;
    for (size_t i = 0; i < on_host.size(); ++i) {
      found += on_host[i].found;
      agreeing +=
          on_chip[i].found == on_host[i].found && std::abs(on_chip[i].box.x - on_host[i].box.x) < 2
              ? 1
              : 0;
    }
    EXPECT_GE(agreeing, on_host.size() * 9 / 10);
    EXPECT_TRUE(found > 10 || !bench::real_data(""));
    const auto figures = bench::summarise(run);
    EXPECT_LE(figures["instructions_mean"], 3'700'000);
    EXPECT_LE(figures["instructions_max"], 8'000'000);
    EXPECT_LE(figures["ram_bytes"], 96 * 1024);
    EXPECT_LE(figures["flash_bytes"], 256 * 1024);
  }
}

}  // namespace
}  // namespace tagalong::test
