#include "bench/support/drawn_walk.hpp"

#include <opencv2/imgproc.hpp>

#include "host/io/camera_choice.hpp"

namespace tagalong {
namespace {

constexpr int kOversample = 6;
constexpr float kWallDistance = 6;  // m
constexpr int kSkin = 150, kHair = 35, kTrousers = 40;

// Draws in metres on an upright plane, from the middle of the head-and-shoulders box; y is down.
struct Brush {
  cv::Mat& canvas;
  cv::Point2f origin;
  float per_metre;

  cv::Point at(float x, float y) const { return origin + cv::Point2f(x, y) * per_metre; }
  void oval(float x, float y, float half_width, float half_height, int grey) const {
    cv::ellipse(canvas, at(x, y), cv::Size2f(half_width, half_height) * per_metre, 0, 0, 360, grey,
                cv::FILLED);
  }
  void limb(cv::Point2f from, cv::Point2f to, float width, int grey) const {
    cv::line(canvas, at(from.x, from.y), at(to.x, to.y), grey,
             std::max(1, cvRound(width * per_metre)));
  }
};

void draw_figure(const Brush& brush, float swing, int shirt) {
  brush.limb({0, 0.03F}, {0, 0.14F}, 0.1F, kSkin - 30);
  for (const float side : {-1.0F, 1.0F}) {
    brush.limb({0.08F * side, 0.75F}, {(0.08F + 0.12F * swing) * side, 1.55F}, 0.15F, kTrousers);
    brush.limb({0.19F * side, 0.4F}, {(0.22F - 0.04F * swing) * side, 0.75F}, 0.07F, kSkin - 15);
    brush.limb({0.04F * side, 0.165F}, {0.16F * side, 0.21F}, 0.09F, shirt);
    brush.limb({0.17F * side, 0.22F}, {0.2F * side, 0.4F}, 0.1F, shirt - 8);
    brush.limb({0.06F * side, 0.26F}, {0.05F * side, 0.68F}, 0.2F, shirt);
  }
  brush.oval(0, -0.05F, 0.083F, 0.095F, kHair);
  brush.oval(0, -0.005F, 0.068F, 0.092F, kSkin);
  for (const float side : {-1.0F, 1.0F}) brush.oval(0.03F * side, -0.03F, 0.018F, 0.009F, 70);
  brush.oval(0, 0.045F, 0.025F, 0.006F, 100);
}

}  // namespace

DrawnWalk::DrawnWalk(uint64_t seed) {
  cv::RNG random(seed * 2654435761U);
  shirt_ = random.uniform(55, 95);
  const cv::Size size(kWidth * kOversample, kHeight * kOversample);
  cv::Mat blotches(12, 16, CV_8U);
  random.fill(blotches, cv::RNG::UNIFORM, 175, 205);
  cv::resize(blotches, room_, size, 0, 0, cv::INTER_CUBIC);
  const int floor = size.height * 82 / 100;
  room_.rowRange(floor, size.height) -= 55;
  for (int left = random.uniform(10, 60); left < size.width; left += random.uniform(170, 260)) {
    const int top = random.uniform(90, 260);
    const int bottom = random.uniform(0, 2) == 0 ? floor : top + random.uniform(80, 140);
    const cv::Rect fitting(left, top, random.uniform(80, 130), bottom - top);
    cv::rectangle(room_, fitting, random.uniform(120, 235), cv::FILLED);
    cv::rectangle(room_, fitting, 110, 5);
  }
}

Camera DrawnWalk::camera() { return CameraChoice{"stereoboard", {}}.resolve(kWidth, kHeight); }

Vector3 DrawnWalk::position(int frame) {
  const float time = static_cast<float>(frame) / 30;
  const float depth = 1.9F + 0.5F * std::sin(0.7F * time);
  return {depth, 0.33F * depth * std::sin(1.1F * time), 0.25F + 0.015F * std::sin(11 * time)};
}

Box DrawnWalk::box(Vector3 position) {
  const Pixel centre = camera().project(position);
  const float height = 0.5F * camera().fy / position.x;
  return Box::around(centre.x, centre.y, height * 24 / 28, height);
}

cv::Mat DrawnWalk::render(Vector3 position, int index, float camera_y) const {
  const float focal = camera().fx * kOversample;
  cv::Mat canvas;
  cv::warpAffine(room_, canvas, cv::Matx23f(1, 0, focal * camera_y / kWallDistance, 0, 1, 0),
                 room_.size(), cv::INTER_NEAREST, cv::BORDER_REPLICATE);
  if (position.x > 0.1F) {
    const Pixel centre = camera().project({position.x, position.y - camera_y, position.z});
    const cv::Point2f origin(centre.x * kOversample - 0.5F, centre.y * kOversample - 0.5F);
    draw_figure({canvas, origin, focal / position.x}, std::sin(0.18F * index), shirt_);
  }
  cv::resize(canvas, canvas, {kWidth, kHeight}, 0, 0, cv::INTER_AREA);
  cv::Mat noise(canvas.size(), CV_8S);
  cv::RNG(2 * index + (camera_y < 0 ? 1 : 2)).fill(noise, cv::RNG::NORMAL, 0, 1.5);
  cv::add(canvas, noise, canvas, cv::noArray(), CV_8U);
  return canvas;
}

cv::Mat DrawnWalk::picture(Vector3 position, int index) const { return render(position, index, 0); }

cv::Mat DrawnWalk::stereo_pair(Vector3 position, int index) const {
  cv::Mat pair;
  cv::merge(std::vector{render(position, index, 0), render(position, index, -kBaseline)}, pair);
  return pair.reshape(1);
}

}  // namespace tagalong
