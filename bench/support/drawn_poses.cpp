#include "bench/support/drawn_poses.hpp"

#include <fmt/ranges.h>

#include <opencv2/imgproc.hpp>

#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/pose/labels.hpp"

namespace tagalong::bench {
namespace {

constexpr Camera kCamera{160, 160, 90, 90, 80, 80};

cv::Mat draw_room(cv::RNG& random) {
  cv::Mat tiles(6, 6, CV_8U);
  random.fill(tiles, cv::RNG::UNIFORM, 20, 110);
  cv::Mat room;
  cv::resize(tiles, room, {kCamera.width, kCamera.height});
  return room;
}

// A head on a trunk, whose dark face is on the side that it is turned to.
void draw_person(const PoseLabel& label, int shade, cv::Mat& image, cv::Mat& mask) {
  const Pixel seen = kCamera.project({label[kPoseX], label[kPoseY], label[kPoseZ]});
  const cv::Point2f head(seen.x, seen.y);
  const float radius = 0.16F * kCamera.fx / label[kPoseX];
  cv::circle(mask, head, cvRound(radius), 255, cv::FILLED);
  cv::rectangle(mask, head + radius * cv::Point2f(-1.5F, 1), head + radius * cv::Point2f(1.5F, 6),
                255, cv::FILLED);
  image.setTo(shade, mask);
  cv::circle(image, head + cv::Point2f(0.7F * radius * std::sin(label[kPosePhi]), 0),
             cvRound(radius / 2), 10, cv::FILLED);
}

}  // namespace

void draw_pose_data(const fs::path& folder, int frames_per_subject) {
  for (const char* part : {"frames", "masks/frames", "backgrounds"})
    fs::create_directories(folder / part);
  cv::RNG random(1);
  for (int i = 0; i < 16; ++i) {
    write_image(folder / fmt::format("backgrounds/{}.png", i), draw_room(random));
  }
  const cv::Mat lab = draw_room(random);
  const cv::Mat home = draw_room(random);
  std::string table = "file,x,y,z,phi,subject,room\n";
  for (int subject = 1; subject <= 6; ++subject) {
    for (int i = 0; i < frames_per_subject; ++i) {
      const PoseLabel label{random.uniform(1.0F, 2.0F), random.uniform(-0.7F, 0.7F),
                            random.uniform(0.0F, 0.3F), random.uniform(-1.0F, 1.0F)};
      cv::Mat image = (subject == 6 ? home : lab).clone();
      cv::Mat mask = cv::Mat::zeros(image.size(), CV_8U);
      draw_person(label, 200 + 5 * subject, image, mask);
      const std::string name = fmt::format("s{}_{}.png", subject, i);
      write_image(folder / "frames" / name, image);
      write_image(mask_path(folder / "frames" / name, folder, folder / kMasksFolder), mask);
      table += fmt::format("frames/{},{},s{},{}\n", name, fmt::join(label, ","), subject,
                           subject == 6 ? "home" : "lab");
    }
  }
  write_file(folder / kLabelsFile, table);
  write_file(folder / kCameraFile, calibration_text(kCamera));
}

}  // namespace tagalong::bench
