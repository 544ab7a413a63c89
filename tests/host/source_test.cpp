#include "host/io/source.hpp"

#include <opencv2/imgproc.hpp>

#include "bench/support/drawn_walk.hpp"
#include "host/io/camera_choice.hpp"
#include "host/io/images.hpp"
#include "host/io/video_output.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

class Sources : public testing::Test {
 protected:
  static std::vector<Capture> read_all(const fs::path& path, Layout layout = Layout::kAuto) {
    Source source({path, layout});
    std::vector<Capture> captures;
    while (auto capture = source.next()) captures.push_back(*capture);
    return captures;
  }

  fs::path video(const std::string& name, cv::Size size = {128, 96}) const {
    VideoOutput output(folder / name, 25);
    const DrawnWalk walk;
    for (int index = 0; index < 50; ++index) {
      cv::Mat picture;
      cv::resize(walk.frame(index), picture, size);
      output.write(picture);
    }
    output.commit();
    return folder / name;
  }

  static void cut_short(const fs::path& file) {
    fs::resize_file(file, fs::file_size(file) * 7 / 10);
  }

  test::Scratch folder;
};

TEST_F(Sources, AFolderPlaysInNaturalOrderWithoutStrayFiles) {
  for (const char* name : {"f10.png", "F2.PNG", "f009.jpg", "._f1.png"})
    write_image(folder / name, cv::Mat1b(4, 4, 7));
  write_file(folder / "notes.txt", "");
  const auto captures = read_all(folder.path());
  ASSERT_EQ(captures.size(), 3U);
  EXPECT_EQ(captures[0].name + captures[1].name + captures[2].name, "F2.PNGf009.jpgf10.png");
  EXPECT_DOUBLE_EQ(captures[2].time, 2.0 / 30);
}

TEST_F(Sources, EveryLayoutGivesTheSameGrey) {
  const cv::Mat1b grey(96, 128, 90), other(96, 128, 200);
  const auto read = [&](const std::vector<cv::Mat>& channels, bool interleaved, Layout layout) {
    cv::Mat merged;
    cv::merge(channels, merged);
    write_image(folder / "a.png", interleaved ? merged.reshape(1) : merged);
    const Capture capture = read_all(folder / "a.png", layout).at(0);
    EXPECT_EQ(cv::norm(copy_of(capture.frame.image), grey, cv::NORM_INF), 0);
    return capture.frame.partner.valid() ? capture.frame.partner.at(5, 5) : 0;
  };
  EXPECT_EQ(read({grey, grey, grey}, false, Layout::kAuto), 0);
  EXPECT_EQ(read({cv::Mat1w(96, 128, 90 * 257)}, false, Layout::kAuto), 0);
  EXPECT_EQ(read({other, grey}, true, Layout::kUyvy), 0);
  EXPECT_EQ(read({grey, other}, true, Layout::kAuto), 200);
  // Red 130, green 80 and blue 37 have a luma of 90.
  const cv::Mat1b mosaic = (cv::Mat1b(2, 2) << 130, 80, 80, 37);
  EXPECT_EQ(read({cv::repeat(mosaic, 48, 64)}, false, Layout::kBayer), 0);
}

TEST_F(Sources, AVideoHasItsFramesAndTimesAlsoAsAStream) {
  const fs::path file = video("a: b.mp4");
  for (const std::string& name : {file.string(), "file://" + file.string()}) {
    const auto captures = read_all(name);
    ASSERT_EQ(captures.size(), 50U);
    EXPECT_NEAR(captures[49].time, 49.0 / 25, 1e-3);
  }
}

TEST_F(Sources, DamageIsNamed) {
  EXPECT_ERROR(read_all(folder / "none.mp4"), "none.mp4: no such file");
  EXPECT_ERROR(read_all(folder.path()), "holds no images");
  for (const char* name : {"a.mp4", "a.avi", "a.mkv"}) {
    cut_short(video(name));
    EXPECT_ERROR(read_all(folder / name), "truncated");
  }
  write_image(folder / "1.jpg", DrawnWalk().frame(0));
  write_image(folder / "2.png", cv::Mat1b(50, 60, 7));
  EXPECT_ERROR(read_all(folder.path()), "2.png: the size changes from 128x96 to 60x50");
  cut_short(folder / "1.jpg");
  EXPECT_ERROR(read_all(folder.path()), "1.jpg: not a readable image");
}

TEST_F(Sources, AVideoThatChangesSizeIsRefused) {
  std::string joined;
  for (const cv::Size size : {cv::Size(128, 96), cv::Size(160, 120)}) {
    ASSERT_EQ(bench::run_process(
                  {"ffmpeg", "-y", "-i", video("a.mp4", size), "-c", "copy", folder / "a.ts"})
                  .status,
              0);
    joined += read_file(folder / "a.ts", kMiB);
  }
  write_file(folder / "both.ts", joined);
  EXPECT_ERROR(read_all(folder / "both.ts"), "the size changes from 128x96 to 160x120");
}

TEST_F(Sources, CamerasComeFromPresetsNumbersAndCalibrationFiles) {
  const auto camera = [](const std::string& text, int width = 160, int height = 96) {
    return CameraChoice{text, {}}.resolve(width, height);
  };
  EXPECT_FLOAT_EQ(camera("himax", 320, 192).fx, 180);
  EXPECT_NEAR(camera("stereoboard", 128).fx, 116.9, 0.01);
  EXPECT_NEAR(camera("bebop", 124).fx, 107.39, 0.01);
  EXPECT_FLOAT_EQ(camera("90, 91, 80, 47").cy, 47);
  EXPECT_ERROR(camera("0.5,0.5,0.5,0.5"), "must be in pixels");

  write_file(folder / "ros.yaml",
             "image_width: 320\nimage_height: 192\ncamera_name: deck\ncamera_matrix:\n  rows: 3\n  "
             "cols: 3\n"
             "  data: [180, 0, 159.5, 0, 182, 95.5, 0, 0, 1]\ndistortion_model: plumb_bob\n"
             "distortion_coefficients:\n  rows: 1\n  cols: 5\n  data: [-0.1, 0.05, 0, 0, 0]\n");
  write_file(folder / "opencv.yaml", calibration_text(camera(folder / "ros.yaml")));
  for (const char* name : {"ros.yaml", "opencv.yaml"}) {
    const Camera read = camera(folder / name);
    EXPECT_EQ(std::tuple(read.fx, read.fy, read.cx, read.cy, read.k1),
              std::tuple(90.0F, 91.0F, 80.0F, 48.0F, -0.1F));
  }
  EXPECT_ERROR(camera(folder / "ros.yaml", 160, 160), "calibrated at 320x192");
}

}  // namespace
}  // namespace tagalong
