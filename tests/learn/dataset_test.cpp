#include <fmt/format.h>

#include <fstream>
#include <opencv2/imgproc.hpp>

#include "host/io/images.hpp"
#include "host/pose/clock_offset.hpp"
#include "host/pose/pose_set.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using testing::HasSubstr;

constexpr double kClock = 1'700'000'003.217;  // the tracks' time at the first frame
constexpr int kFrames = 100;
constexpr double kFps = 20;

double drone_yaw(double t) { return 0.15 * std::sin(2.1 * t) + 0.1 * std::sin(0.5 * t * t + t); }
cv::Vec3d head_at(double t) { return {2 + 0.3 * std::sin(t), 0.4 * std::cos(1.3 * t), 1.7}; }

// A drone at (0, 0, 1.5) pans across a textured wall while a white head moves before it. The drone
// is tracked at 100 Hz in TUM's format, and the head at 45 Hz in CSV, with a dropout from 2 to 2.5
// s.
class DatasetTest : public testing::Test {
 protected:
  DatasetTest() {
    cv::Mat wall(120, 400, CV_8U);
    cv::RNG(1).fill(wall, cv::RNG::UNIFORM, 0, 200);
    cv::GaussianBlur(wall, wall, {}, 1);
    fs::create_directory(folder / "walk");
    for (int i = 0; i < kFrames; ++i) {
      const double yaw = drone_yaw(i / kFps);
      cv::Mat frame;
      cv::getRectSubPix(wall, {160, 120}, cv::Point2d(200 - 90 * yaw, 60), frame);
      const cv::Vec3d head = head_at(i / kFps);
      const double bearing = std::atan2(head[1], head[0]) - yaw;
      const double ahead = std::hypot(head[0], head[1]) * std::cos(bearing);
      cv::circle(frame, {cvFloor(80 - 90 * std::tan(bearing)), cvFloor(60 - 90 * 0.2 / ahead)}, 2,
                 255, cv::FILLED);
      std::ofstream(folder / fmt::format("walk/{:.0f}.pgm", 1e3 * (kClock + i / kFps)))
          << encode_image(frame, ".pgm");
    }
    write_drone(drone_yaw);
    std::string person = "time,x,y,z,yaw\n";
    for (int i = -45; i < 300; ++i) {
      const double t = i / 45.0;
      if (t > 2 && t < 2.5) continue;
      person += fmt::format("{:.6f},{},{},1.7,3\n", kClock + t, head_at(t)[0], head_at(t)[1]);
    }
    write_file(folder / "person.csv", person);
  }

  void write_drone(double (*yaw)(double)) const {
    std::string drone;
    for (int i = -300; i < 900; ++i) {
      const double half = yaw(i / 100.0) / 2;
      drone += fmt::format("{:.6f} 0 0 1.5 0 0 {} {}\n", kClock + i / 100.0, std::sin(half),
                           std::cos(half));
    }
    write_file(folder / "drone.txt", drone);
  }

  test::Outcome build(std::vector<std::string> options,
                      const std::string& offset = fmt::format("{}", kClock)) const {
    options.insert(options.begin(),
                   {"dataset", folder / "walk", "--fps", "20", "--drone", folder / "drone.txt",
                    "--person", folder / "person.csv", "--out", data.path, "--offset", offset});
    return test::tagalong(options);
  }

  test::Scratch folder;
  PoseData data{folder / "set", {}, {}, {}};
};

TEST_F(DatasetTest, LabelsLandOnTheHeadWithAClockOffsetThatItFindsItself) {
  const test::Outcome outcome = build({"--camera", "himax", "--subject", "ann"}, "auto");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_NEAR(std::stod(outcome.err.substr(outcome.err.find("--offset ") + 9)), kClock, 0.01);
  const PoseSet set = load_pose_set(data, WithMasks::kNo);
  EXPECT_NEAR(set.size(), kFrames - 10, 1);
  for (const PoseFrame& frame : set) {
    const PoseLabel& label = frame.record.label;
    const Pixel head = kPoseCamera.project({label[0], label[1], label[2]});
    EXPECT_EQ(frame.level_view().at<uint8_t>(cvFloor(head.y), cvFloor(head.x)), 255);
    EXPECT_NEAR(label[kPosePhi], 3 - CV_PI - drone_yaw(frame.record.time.value()), 0.01);
    EXPECT_FALSE(*frame.record.time > 2.01 && *frame.record.time < 2.49);
  }
  EXPECT_TRUE(fs::exists(data.path / "previews/walk.jpg"));
}

TEST_F(DatasetTest, RefusesToGuessTheOffsetFromTheWrongTrack) {
  const Recording recording({.name = folder / "walk", .fps = kFps}, "", 1);
  for (const auto yaw :
       {+[](double) { return 0.0; }, +[](double t) { return 0.2 * std::sin(2.1 * t); }}) {
    write_drone(yaw);
    EXPECT_ERROR(find_clock_offset(recording, kPoseCamera, {folder / "drone.txt", {}}),
                 "cannot find the clock offset");
  }
}

TEST_F(DatasetTest, TakesTimesFromNamesOrFromATable) {
  const auto second_time = [&](const std::string& times) {
    std::vector<double> seen;
    Recording({.name = folder / "walk"}, times, 1e-3).play("", [&](auto&, size_t, double time) {
      seen.push_back(time);
    });
    return seen.at(1);
  };
  EXPECT_NEAR(second_time("names"), kClock + 1 / kFps, 1e-6);
  std::string table = "file,time\n";
  int milliseconds = 0;
  for (const fs::path& image : list_images(folder / "walk"))
    table += fmt::format("{},{}\n", image.filename().string(), milliseconds += 7);
  write_file(folder / "times.csv", table);
  EXPECT_NEAR(second_time(folder / "times.csv"), 0.014, 1e-9);
  write_file(folder / "times.csv", "time\n0\n");
  EXPECT_ERROR(second_time(folder / "times.csv"), "no time for frame 1700000003267.pgm");
}

TEST_F(DatasetTest, AddsAndReplacesClipsWithoutHarmingOthers) {
  ASSERT_EQ(build({"--camera", "himax", "--every", "40", "--subject", "Doe, \"J\""}).status, 0);
  const std::vector<PoseRecord> first = data.records();
  ASSERT_EQ(first.size(), 3U);
  EXPECT_THAT(build({"--camera", "himax"}).err, HasSubstr("already has a clip walk"));
  EXPECT_THAT(build({"--fov", "60", "--clip", "b"}).err, HasSubstr("a data set has one camera"));
  ASSERT_EQ(build({"--camera", "himax", "--every", "40", "--clip", "b"}).status, 0);
  fs::create_directories(data.path / "masks/frames/b");
  ASSERT_EQ(build({"--camera", "himax", "--every", "80", "--clip", "b", "--replace", "--head-at",
                   "0,0,-0.1", "--head-heading", "90"})
                .status,
            0);
  const std::vector<PoseRecord> all = data.records();
  ASSERT_EQ(all.size(), 5U);
  EXPECT_EQ(all[0].subject, "Doe, \"J\"");
  EXPECT_EQ(all[2].label, first[2].label);
  EXPECT_NEAR(all[3].label[kPoseZ], 0.1, 1e-4);
  EXPECT_NEAR(all[3].label[kPosePhi] - all[0].label[kPosePhi], CV_PI / 2, 1e-3);
  EXPECT_EQ(list_images(data.path / "frames", true).size(), 5U);
  EXPECT_FALSE(fs::exists(data.path / "masks/frames/b"));
}

TEST_F(DatasetTest, SaysWhyNoFrameHasALabel) {
  EXPECT_THAT(build({"--camera", "himax"}, "0").err,
              HasSubstr("the frames run from 0.000 to 4.950 s"));
  EXPECT_THAT(build({"--camera", "himax", "--camera-heading", "180"}).err,
              HasSubstr("never put the head in the picture"));
  EXPECT_EQ(build({"--camera", "himax", "--clip", "../up"}).status, 2);
  EXPECT_FALSE(fs::exists(data.table()));
}

}  // namespace
}  // namespace tagalong
