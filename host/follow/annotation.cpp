#include "host/follow/annotation.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "host/follow/flight_log.hpp"
#include "host/report/overlay.hpp"

namespace tagalong {
namespace {

constexpr int kWidth = 640;
constexpr int kPanelHeight = 96;
const cv::Scalar kWhite(240, 240, 240);
const cv::Scalar kGrey(110, 110, 110);

void write(cv::Mat& panel, cv::Point at, const std::string& text, const cv::Scalar& colour = kWhite,
           double size = 0.55) {
  cv::putText(panel, text, at, cv::FONT_HERSHEY_SIMPLEX, size, colour, 1, cv::LINE_AA);
}

// A bar that grows from the middle, to the right for a positive share of the limit.
void gauge(cv::Mat& panel, int row, const std::string& text, float value, float limit) {
  constexpr int kMiddle = 565, kHalfWidth = 60;
  const int y = 20 + 28 * row;
  write(panel, {295, y + 5}, text);
  cv::rectangle(panel, {kMiddle - kHalfWidth, y - 7}, {kMiddle + kHalfWidth, y + 7}, kGrey);
  const int length = limit > 0 ? cvRound(kHalfWidth * value / limit) : 0;
  cv::rectangle(panel, {kMiddle, y - 7}, {kMiddle + length, y + 7}, length == 0 ? kGrey : kGreen,
                cv::FILLED);
}

}  // namespace

cv::Mat annotate(const GreyView& image, const Sighting& sighting, const Guidance& guidance,
                 const FollowSettings& limits) {
  const bool tracking = guidance.state == FollowState::kTracking;
  const bool hovers =
      !tracking && guidance.state != FollowState::kCoasting && guidance.reason != Reason::kDodging;
  const cv::Scalar& colour = tracking ? kGreen : kOrange;
  Overlay overlay(image, kWidth);
  cv::Mat panel(kPanelHeight, kWidth, CV_8UC3, cv::Scalar(25, 25, 25));
  write(panel, {12, 28}, fmt::format("{}{}", name_of(guidance.state), hovers ? ": hover" : ""),
        colour, 0.75);
  if (sighting.found) {
    overlay.box(sighting.box, colour);
    write(panel, {12, 53},
          fmt::format("range {:.2f} m{}", sighting.range(),
                      sighting.range_source == RangeSource::kStereo ? " (stereo)" : ""));
    write(panel, {12, 81}, fmt::format("confidence {:.2f}", sighting.confidence));
  }
  const FlightCommand& command = guidance.command;
  gauge(panel, 0, fmt::format("forward {:+.2f} m/s", command.forward), command.forward,
        limits.max_speed);
  gauge(panel, 1, fmt::format("up {:+.2f} m/s", command.up), command.up, limits.max_climb);
  gauge(panel, 2,
        fmt::format("turn {} {:.0f} deg/s", command.yaw_rate < 0 ? "right" : "left",
                    std::abs(command.yaw_rate) * 180 / math::kPi),
        -command.yaw_rate, limits.max_yaw_rate);
  overlay.picture().push_back(panel);
  return overlay.picture();
}

}  // namespace tagalong
