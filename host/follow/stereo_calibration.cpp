#include "host/follow/stereo_calibration.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "host/io/images.hpp"
#include "host/io/workspace.hpp"

namespace tagalong {
namespace {

constexpr double kLeastCorrelation = 0.7;

float median(std::vector<float>& values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

void StereoCalibration::add(const Frame& frame, const Box& box, float expected) {
  // A search in both directions finds the vertical offset, and the horizontal one roughly.
  const cv::Size reach(frame.image.width / 5, frame.image.height / 16);
  const cv::Size size(std::max(cvRound(box.width * 0.7F), 7),
                      std::max(cvRound(box.height * 0.8F), 7));
  const cv::Point2f centre(std::round(box.centre_x()), std::round(box.centre_y()));
  cv::Mat person, surroundings, correlation;
  cv::getRectSubPix(copy_of(frame.image), size, centre, person);
  cv::getRectSubPix(copy_of(frame.partner), size + reach + reach, centre, surroundings);
  cv::matchTemplate(surroundings, person, correlation, cv::TM_CCOEFF_NORMED);
  double best = 0;
  cv::Point at;
  cv::minMaxLoc(correlation, nullptr, &best, nullptr, &at);
  if (best < kLeastCorrelation || at.y == 0 || at.y == correlation.rows - 1) return;
  const auto beside = [&](int dy) { return correlation.at<float>(at.y + dy, at.x); };
  const float down = reach.height - at.y - math::peak_offset(beside(-1), beside(0), beside(1));

  // The matcher that will measure range has the last word, so that its own bias cancels.
  const float guess = reach.width - at.x - expected;
  const float disparity = WithWorkspace<StereoRanger>("stereo").disparity(frame, box, guess, down);
  if (disparity == StereoMatcher::kNoMatch) return;
  across_.push_back(guess + disparity - expected);
  down_.push_back(down);
}

StereoRig StereoCalibration::rig(float baseline) {
  return {baseline, median(across_), median(down_)};
}

}  // namespace tagalong
