#include <nlohmann/json.hpp>

#include "host/io/images.hpp"
#include "host/io/text.hpp"
#include "host/pose/pose_set.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using test::tagalong;
using testing::HasSubstr;

TEST(Synth, WritesADataSetWhoseLabelsPointAtTheMaskedHead) {
  const test::Scratch folder;
  const auto synth = [&](std::vector<std::string> more) {
    more.insert(more.begin(), {"synth", "--out", folder.path(), "--people", "2", "--frames", "15"});
    return tagalong(more);
  };
  ASSERT_EQ(synth({}).status, 0);
  ASSERT_EQ(synth({"--held-out", "--tilt", "20"}).status, 0);
  const PoseSet set = load_pose_set({folder.path(), {}, {}, {}}, WithMasks::kYes);
  ASSERT_EQ(set.size(), 60);
  const Camera lens = read_calibration(folder / kCameraFile, 160, 160);
  std::map<std::string, int> on_the_head;
  for (const PoseFrame& frame : set) {
    const auto [x, y, z, phi] = frame.record.label;
    const Pixel head = lens.project({x, y, z});
    on_the_head[frame.record.room] +=
        read_grey(frame.record.mask).at<uint8_t>(head.y, head.x) / 255;
    EXPECT_TRUE(frame.mask);
    EXPECT_NEAR(std::hypot(x, y), 2, 1.001);
    EXPECT_LE(std::abs(phi), 1.571);
  }
  EXPECT_EQ(on_the_head.at("room1"), 30);
  // Labels leave out the camera's tilt.
  EXPECT_LT(on_the_head.at("test1"), 25);

  const std::string labels = read_text(folder / kLabelsFile);
  EXPECT_THAT(synth({}).err, HasSubstr("already has room1"));
  EXPECT_THAT(synth({"--seed", "2", "--camera", "bebop"}).err, HasSubstr("camera.yaml"));
  EXPECT_EQ(synth({"--held-out", "--tilt", "20", "--replace"}).status, 0);
  EXPECT_EQ(read_text(folder / kLabelsFile), labels);
  EXPECT_EQ(synth({"--seed", "3", "--nearest", "4"}).status, 2);
}

TEST(References, ATrackerGivenItsBoxMeasuresBearingAndRange) {
  const test::Scratch folder;
  const test::Outcome outcome = tagalong({"eval", "references", "--tracker", "kcf", "--repeats",
                                          "1", "--json", "--report", folder / "page.html"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto scores = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(scores["bearing"]["errors"].size(), 11);
  EXPECT_EQ(scores["range"]["stops"].back(), 2.5);
  EXPECT_LT(scores["bearing"]["error_median"], 1);
  EXPECT_LT(scores["range"]["error_median"], 0.2);
  EXPECT_THAT(read_text(folder / "page.html"), HasSubstr("Measured range"));
}

}  // namespace
}  // namespace tagalong
