#include "host/render/texture.hpp"

#include <opencv2/imgproc.hpp>

#include "host/render/geometry.hpp"

namespace tagalong::render {
namespace {

cv::Vec3f relative_to_grey(const cv::Vec3f& colour) {
  return colour / colour.dot({0.114F, 0.587F, 0.299F});
}

}  // namespace

Texture::Texture(const cv::Mat1b& grey, cv::Mat3b colours, int smallest)
    : levels_{grey.clone()}, colours_(std::move(colours)) {
  CV_Assert(grey.rows == grey.cols && std::has_single_bit(static_cast<unsigned>(grey.cols)));
  while (levels_.back().cols > smallest) {
    cv::Mat1b half;
    cv::resize(levels_.back(), half, {}, 0.5, 0.5, cv::INTER_AREA);
    levels_.push_back(half);
  }
}

cv::Vec3f Texture::tint(cv::Vec2f uv) const {
  if (colours_.empty()) return {1, 1, 1};
  const cv::Vec2f at = uv * colours_.cols;
  const int wrap = colours_.cols - 1;
  const cv::Vec3f colour = colours_(cvFloor(at[1]) & wrap, cvFloor(at[0]) & wrap);
  return relative_to_grey(colour + cv::Vec3f::all(4));
}

cv::Mat1b grey_of(const cv::Mat3b& colours) {
  cv::Mat1b grey;
  cv::cvtColor(colours, grey, cv::COLOR_BGR2GRAY);
  return grey;
}

cv::Mat1f blotches(cv::RNG& random, cv::Size size, cv::Size cells, float deviation) {
  cv::Mat1f coarse(cells), fine;
  random.fill(coarse, cv::RNG::NORMAL, 0, deviation);
  cv::resize(coarse, fine, size, 0, 0, cv::INTER_CUBIC);
  return fine;
}

cv::Vec3f random_tint(cv::RNG& random, float strength) {
  const float hue = random.uniform(0.0F, 2 * kPi);
  const float depth = random.uniform(0.0F, strength);
  const auto channel = [&](float third) { return 1 + depth * std::cos(hue + third * 2 * kPi / 3); };
  return relative_to_grey({channel(0), channel(1), channel(2)});
}

}  // namespace tagalong::render
