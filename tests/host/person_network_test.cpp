#include <cstring>
#include <opencv2/imgproc.hpp>

#include "bench/support/networks.hpp"
#include "bench/support/person_scores.hpp"
#include "core/base/checksum.hpp"
#include "core/follow/geometry.hpp"
#include "host/io/csv.hpp"
#include "host/network/pose_model.hpp"
#include "tests/support/host.hpp"
#include "tests/support/stage.hpp"

namespace tagalong::test {
namespace {

using network::OwnedPersonDetector;
using network::PersonFile;

const PersonFile& shipped() {
  static const PersonFile file = PersonFile::open({});
  return file;
}

TEST(PersonNetwork, PlacesPeopleNearAndFarAndTellsWhichWayTheyFace) {
  std::vector<float> misplaced, misturned;
  for (uint64_t seed = 1; seed <= 6; ++seed) {
    Stage stage({{seed, network::kNominalHeight}}, seed);
    OwnedPersonDetector detector(shipped(), stage.camera.lens());
    for (int view = 0; view < 8; ++view) {
      const float range = 0.8F + 0.4F * view, turn = 0.8F * (view + seed);
      stage.place(0, range, range * (view % 3 - 1) / 3, turn);
      const Sighting seen = detector.perceive(stage.shoot());
      misplaced.push_back(seen.found ? distance(seen.position, stage.head(0)) / range : 1);
      misturned.push_back(seen.found ? std::abs(wrapped(seen.facing - turn)) : 3);
    }
  }
  std::ranges::sort(misplaced);
  std::ranges::sort(misturned);
  EXPECT_LT(misplaced[misplaced.size() * 3 / 4], 0.12F);
  EXPECT_LT(misturned[misturned.size() / 2], 0.5F);
}

TEST(PersonNetwork, MarksEveryoneAndReportsTheNearest) {
  Stage stage({{1}, {2}});
  stage.place(0, 2.4F, 0.9F);
  stage.place(1, 1.5F, -0.5F);
  const Sighting seen = OwnedPersonDetector(shipped(), stage.camera.lens()).perceive(stage.shoot());
  ASSERT_TRUE(seen.found);
  EXPECT_LT(distance(seen.position, stage.head(1)), 0.35F);
  ASSERT_EQ(seen.other_count, 1);
  EXPECT_LT(distance(seen.others[0], stage.head(0)), 0.55F);
}

TEST(PersonNetwork, GivesTheSamePlaceAtAnyImageSizeAndScalesWithAStatedHeight) {
  Stage stage({{3}});
  stage.place(0, 1.6F, 0.3F);
  const Frame frame = stage.shoot();
  const Camera small = network::frontnet_camera(160, 96);
  const Vector3 expected = OwnedPersonDetector(shipped(), small).perceive(frame).position;
  ASSERT_GT(expected.x, 1);
  for (const cv::Size size : {cv::Size(320, 192), {1920, 1152}, {320, 96}}) {
    cv::Mat large;
    cv::resize(stage.picture, large, size);
    const Camera camera{
        size.width,        size.height,       90.0F * size.width / 160, 90.0F * size.height / 96,
        size.width / 2.0F, size.height / 2.0F};
    EXPECT_LT(
        distance(OwnedPersonDetector(shipped(), camera).perceive({view_of(large), {}}).position,
                 expected),
        0.1F)
        << size;
  }
  const float taller = OwnedPersonDetector(shipped(), small, {1.9F}).perceive(frame).position.x;
  EXPECT_NEAR(taller / expected.x, 1.9F / network::kNominalHeight, 1e-3F);
}

TEST(PersonNetwork, KeepsItsDocumentedFiguresOnRealFrames) {
  SKIP_WITHOUT_DATA();
  EXPECT_LE(bench::score_on_florence(shipped(), data("")).position_error, 0.18);
  EXPECT_LE(bench::score_facing(shipped(), data(""), 1.5F), 0.6);
  EXPECT_GE(bench::score_heads_found(shipped(), data("")), 0.97);
  EXPECT_LE(bench::score_false_alarms(shipped(), data("")), 0.021);
}

TEST(PersonModel, OfTheFirstFormatStillOpens) {
  const PersonFile stored = PersonFile::open(TAGALONG_SOURCE_DIR "/tests/data/person_v1.tgnn");
  OwnedPersonDetector detector(stored, network::frontnet_camera(160, 96));
  const cv::Mat grey(96, 160, CV_8U, 100);
  const network::Mark mark = detector.refine(view_of(grey), {0, {80, 40}, 50});
  EXPECT_NEAR(mark.evidence, 2, 1e-3);
  EXPECT_NEAR(mark.head.x, 85, 1e-2);
}

TEST(PersonModel, IsNotTakenForAPoseModelNorOpenedWhenCut) {
  const std::string& bytes = shipped().bytes();
  EXPECT_ERROR(network::ModelFile(bytes, "a.tgnn"), "a.tgnn: a person model, not a pose model");
  EXPECT_ERROR(PersonFile::open(TAGALONG_SOURCE_DIR "/tests/data/pose_v1.tgnn"),
               "a pose model, not a person model");
  for (size_t size = 70; size < bytes.size(); size += 997)
    EXPECT_ERROR(PersonFile(bytes.substr(0, size), "a"), "cut short");
}

TEST(PersonModel, WithDamagedHeadersIsRefusedOrRunsToFiniteMarks) {
  const cv::Mat frame = bench::pose_frames(1)[0];
  cv::RNG random(1);
  int opened = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::string bytes = shipped().bytes();
    network::FileHeader header;
    std::memcpy(&header, bytes.data(), sizeof header);
    bytes[random.uniform(16, 400)] = static_cast<char>(random.next());
    header.checksum =
        crc32(&bytes[network::kChecksumEnd], header.file_bytes - network::kChecksumEnd);
    std::memcpy(bytes.data(), &header, network::kChecksumEnd);
    if (!network::PersonModel().open(bytes.data(), bytes.size()).ok()) continue;
    ++opened;
    OwnedPersonDetector detector(PersonFile(bytes, "a"), network::frontnet_camera(160, 96));
    const Vector3 head = detector.perceive({view_of(frame), {}}).position;
    ASSERT_TRUE(std::isfinite(head.x + head.y + head.z)) << trial;
  }
  EXPECT_GT(opened, 20);
}

TEST(PoseCommand, NeedsNoModelAndLeavesAnEmptyRoomEmpty) {
  const Scratch folder;
  Stage stage({{4, network::kNominalHeight}});
  stage.shoot();
  write_image(folder / "1.png", stage.picture);
  stage.place(0, 1.5F, 0.4F);
  stage.shoot();
  write_image(folder / "2.png", stage.picture);
  ASSERT_EQ(tagalong({"pose", folder / "", "--out", folder / "out.csv"}).status, 0);
  const Csv poses(folder / "out.csv", {"file", "x", "y"});
  EXPECT_EQ(poses.rows().at(0).text("x"), "");
  EXPECT_NEAR(poses.rows().at(1).number("x"), 1.5, 0.25);
  EXPECT_NEAR(poses.rows().at(1).number("y"), 0.4, 0.15);
  EXPECT_THAT(tagalong({"detect", folder / "", "--detector", "person"}).out,
              testing::ContainsRegex("1.png,,,,,\n2.png,4[0-9]"));
}

}  // namespace
}  // namespace tagalong::test
