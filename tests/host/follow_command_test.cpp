#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>
#include <sstream>

#include "bench/support/drawn_sequence.hpp"
#include "bench/support/drawn_walk.hpp"
#include "host/io/box_file.hpp"
#include "host/io/images.hpp"
#include "host/io/source.hpp"
#include "host/io/text.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using nlohmann::json;
using test::tagalong;
using testing::HasSubstr;

std::vector<json> lines_of(const std::string& log) {
  std::vector<json> lines;
  std::istringstream stream(log);
  for (std::string line; std::getline(stream, line);) lines.push_back(json::parse(line));
  return lines;
}

// Every frame from `first` to `last` is followed, or every one hovers.
void expect_span(const std::vector<json>& log, size_t first, size_t last, bool followed) {
  for (size_t frame = first; frame <= last; ++frame) {
    EXPECT_EQ(log.at(frame)["state"] == "tracking", followed) << "frame " << frame;
    for (const json& speed : log[frame]["command"])
      EXPECT_TRUE(followed || speed == 0) << "frame " << frame;
  }
}

class Commands : public testing::Test {
 protected:
  std::string drawn(int frames) const {
    bench::draw_sequence(folder.path(), frames);
    return folder / "img";
  }

  test::Scratch folder;
};

TEST_F(Commands, FollowsADrawnFigureAndMeasuresItsRangeByStereo) {
  // The room is empty at first, and the lens is covered for a second midway.
  const DrawnWalk walk;
  for (int index = 0; index < 360; ++index) {
    const cv::Mat pair =
        walk.stereo_pair(index < 20 ? Vector3{-1, 0, 0} : DrawnWalk::position(index), index);
    write_image(folder / fmt::format("{}.png", index),
                index >= 170 && index < 200 ? pair / 40 + 12 : pair);
  }
  const auto log = lines_of(tagalong({"follow", folder.path(), "--tracker", "pocket", "--format",
                                      "stereo", "--stereo-offset", "0,0", "--baseline", "0.06"})
                                .out);
  expect_span(log, 0, 19, false);
  expect_span(log, 170, 199, false);
  expect_span(log, 26, 169, true);
  expect_span(log, 206, 359, true);
  double range_error = 0;
  for (int frame = 26; frame < 170; ++frame) {
    const Vector3 truth = DrawnWalk::position(frame);
    EXPECT_NEAR(log[frame]["sighting"]["bearing"].get<double>(), std::atan2(truth.y, truth.x),
                0.025);
    range_error +=
        std::abs(log[frame]["sighting"]["range"].get<double>() - std::hypot(truth.x, truth.y)) /
        144;
  }
  EXPECT_LT(range_error, 0.2);
}

TEST_F(Commands, FollowsTheRealWalkAndFindsHimAgainAfterACoveredStretch) {
  SKIP_WITHOUT_DATA();
  std::vector<fs::path> frames = list_images(test::data("stereoboard/walk"));
  const std::vector<fs::path> covered(frames.begin() + 33, frames.begin() + 53);
  frames.insert(frames.begin() + 150, covered.begin(), covered.end());
  for (size_t i = 0; i < frames.size(); ++i)
    fs::copy_file(frames[i], folder / fmt::format("{}.png", i));
  const auto log = lines_of(
      tagalong({"follow", folder.path(), "--tracker", "pocket", "--camera", "stereoboard"}).out);
  expect_span(log, 0, 77, false);
  expect_span(log, 90, 149, true);
  expect_span(log, 150, 169, false);
  expect_span(log, 175, 268, true);
  expect_span(log, 280, 294, false);
}

TEST_F(Commands, TheShippedDetectorClearsItsBarsOnTheTestSplit) {
  SKIP_WITHOUT_DATA();
  const json scores =
      json::parse(tagalong({"eval", "detector", test::data("stereoboard"), "--json"}).out);
  EXPECT_EQ(scores["frames"], 165);
  EXPECT_GE(scores["ata"], 0.82);
  EXPECT_LE(scores["failure_rate"], 0.05);
}

TEST_F(Commands, EveryTrackerFollowsWithAndWithoutABox) {
  const std::string frames = drawn(40);
  const Box last = DrawnWalk::box(DrawnWalk::position(39));
  const std::string first(trimmed(box_line(DrawnWalk::box(DrawnWalk::position(0)))));
  for (const char* tracker : {"pocket", "kcf", "kcf-pocket", "struck"}) {
    for (const std::string& start : {"--box=" + first, std::string("--fps=30")}) {
      SCOPED_TRACE(tracker + start);
      ASSERT_EQ(
          tagalong({"track", frames, "--tracker", tracker, start, "--out", folder / "boxes.txt"})
              .status,
          0);
      const Boxes boxes = read_boxes(folder / "boxes.txt", 0);
      ASSERT_EQ(boxes.size(), 40U);
      EXPECT_GT(overlap(boxes.back().value_or(Box()), last), 0.6);
      // The figure has walked away and to the left.
      const auto log = lines_of(tagalong({"follow", frames, "--tracker", tracker, start}).out);
      EXPECT_GT(log.at(39)["command"]["yaw_rate"], 0.4);
      EXPECT_GT(log[39]["reference"]["forward"].get<double>(),
                log[6]["reference"]["forward"].get<double>() + 0.15);
    }
  }
}

TEST_F(Commands, PocketStaysOnItsPersonWhenAnotherAppears) {
  const DrawnWalk walk;
  const Vector3 own{2, 0.4F, 0.2F}, stranger{2, -0.15F, 0.2F};
  for (int index = 0; index < 12; ++index) {
    cv::Mat picture = walk.picture(own, index);
    if (index > 3) picture = cv::min(picture, walk.picture(stranger, index));
    write_image(folder / fmt::format("{}.png", index), picture);
  }
  ASSERT_EQ(tagalong({"track", folder.path(), "--tracker", "pocket", "--out", folder / "boxes.txt"})
                .status,
            0);
  const Boxes boxes = read_boxes(folder / "boxes.txt", 0);
  for (int index = 2; index < 12; ++index)
    EXPECT_GT(overlap(boxes[index].value_or(Box()), DrawnWalk::box(own)), 0.6) << index;
}

TEST_F(Commands, DetectFindsThePersonAtAnyImageSizeAndNobodyInAnEmptyRoom) {
  const DrawnWalk walk;
  cv::Mat large;
  cv::resize(walk.frame(0), large, {}, 10, 10);
  write_image(folder / "=empty.png", walk.picture({-1, 0, 0}));
  write_image(folder / "large.png", large);
  const test::Outcome outcome = tagalong({"detect", folder.path()});
  ASSERT_THAT(outcome.out,
              testing::StartsWith("file,x,y,w,h,score\n./=empty.png,,,,,\nlarge.png,"));
  const auto found = parse_numbers(outcome.out.substr(outcome.out.find("large.png,") + 10)).value();
  const Box truth = DrawnWalk::box(DrawnWalk::position(0));
  EXPECT_NEAR(found[0] + found[2] / 2, 10 * truth.centre_x(), 20);
  EXPECT_NEAR(found[3], 10 * truth.height, 3 * truth.height);
}

TEST_F(Commands, CalibrateRecoversTheOffsetThatFollowThenUses) {
  const DrawnWalk walk;
  for (int index = 0; index < 12; ++index) {
    std::vector<cv::Mat> cameras;
    cv::split(walk.stereo_pair({2, 0.02F * index, 0.2F}, index).reshape(2), cameras);
    cv::warpAffine(cameras[1].clone(), cameras[1], cv::Matx23f(1, 0, -8.5F, 0, 1, 1.25F),
                   cameras[1].size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    cv::Mat pair;
    cv::merge(cameras, pair);
    write_image(folder / fmt::format("{}.png", index), pair.reshape(1));
  }
  const std::string advice =
      tagalong({"calibrate", folder.path(), "--camera", "stereoboard", "--distance", "2"}).out;
  const std::string option = advice.substr(0, advice.find(' '));
  EXPECT_THAT(parse_numbers(option.substr(option.find('=') + 1)).value(),
              testing::Pointwise(testing::DoubleNear(0.25), {8.5, -1.25}));
  const auto log = lines_of(tagalong({"follow", folder.path(), option}).out);
  double mean = 0;
  for (int frame = 2; frame < 12; ++frame) {
    EXPECT_EQ(log.at(frame)["sighting"]["range_from"], "stereo");
    mean += log[frame]["sighting"]["range"].get<double>() / 10;
  }
  EXPECT_NEAR(mean, 2, 0.1);
}

TEST_F(Commands, AVersion1DetectorStillOpensAndFindsTheFigure) {
  drawn(10);
  const fs::path stored = fs::path(TAGALONG_SOURCE_DIR) / "tests/data/pocket_v1.model";
  const json scores =
      json::parse(tagalong({"eval", "detector", folder.path(), "--json", "--model", stored}).out);
  EXPECT_GT(scores["ata"], 0.7);
}

TEST_F(Commands, FollowTakesAPoseNetwork) {
  SKIP_WITHOUT_DATA();
  for (const char* model : {"frontnet/bgaug-int8", "frontnet/Frontnet160x32.onnx"}) {
    const auto log =
        lines_of(tagalong({"follow", test::data("himax_people/frames/nanocockpit_input.png"),
                           "--model", test::data(model)})
                     .out);
    EXPECT_EQ(log.at(0)["sighting"]["range_from"], "network");
    EXPECT_GT(log[0]["sighting"]["bearing"], 0.1);
  }
}

TEST_F(Commands, AFailureLeavesEarlierOutputsAndNothingElse) {
  const std::string frames = drawn(5);
  const test::Scratch outputs;
  write_file(outputs / "log.jsonl", "earlier");
  const auto fails = [&](int status, const std::string& message,
                         std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"follow", "--log", outputs / "log.jsonl", "--video", outputs / "v.mp4"});
    const test::Outcome outcome = tagalong(arguments);
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(read_text(outputs / "log.jsonl"), "earlier");
    EXPECT_EQ(std::distance(fs::directory_iterator(outputs.path()), {}), 1);
  };
  write_file(folder / "bad.model", "TGPK" + std::string(100, 'x'));
  fails(1, "bad.model: the model is damaged", {frames, "--model", folder / "bad.model"});
  fails(2, "outside the frame", {frames, "--box", "200,0,20,20"});
  fails(2, "--distance", {frames, "--distance", "nan"});
  fails(1, "fixed size gives no range", {frames, "--fixed-scale"});
  fails(2, "would overwrite an input", {outputs / "v.mp4"});
  write_image(folder / "img/6.png", cv::Mat1b(40, 40, 7));
  fails(2, "Give --camera or --fov", {folder / "img/6.png"});
  write_image(folder / "img/6.png", cv::Mat1b(20, 40, 7));
  fails(1, "40x20 is smaller than the detector's 24x28 window",
        {folder / "img/6.png", "--fov", "60", "--tracker", "pocket"});
  fails(1, "6.png: the size changes", {frames});
}

}  // namespace
}  // namespace tagalong
