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
    : side_(grey.cols), colours_(std::move(colours)) {
  CV_Assert(grey.rows == grey.cols && std::has_single_bit(static_cast<unsigned>(grey.cols)));
  for (cv::Mat1b level = grey.clone();;) {
    texels_.insert(texels_.end(), level.data, level.data + level.total());
    if (level.cols <= smallest) break;
    starts_.at(++last_level_) = static_cast<int>(texels_.size());
    cv::resize(level, level, {}, 0.5, 0.5, cv::INTER_AREA);
  }
}

cv::Vec3f Texture::tint(cv::Vec2f uv) const {
  if (colours_.empty()) return {1, 1, 1};
  uv *= colours_.cols;
  const int wrap = colours_.cols - 1;
  const cv::Vec3f colour = colours_(cvFloor(uv[1]) & wrap, cvFloor(uv[0]) & wrap);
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
  const float depth = strength * std::pow(random.uniform(0.0F, 1.0F), 1.5F);
  const auto channel = [&](float third) { return 1 + depth * std::cos(hue + third * 2 * kPi / 3); };
  return relative_to_grey({channel(0), channel(1), channel(2)});
}

}  // namespace tagalong::render
