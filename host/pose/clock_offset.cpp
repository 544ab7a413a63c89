#include "host/pose/clock_offset.hpp"

#include <opencv2/imgproc.hpp>

#include "core/base/math.hpp"
#include "host/io/error.hpp"
#include "host/pose/labels.hpp"
#include "host/report/sheet.hpp"

namespace tagalong {
namespace {

constexpr double kStep = 0.01;  // seconds between the rates that are compared
constexpr double kShortest = 2;
constexpr double kLongest = 6 * 3600;
constexpr double kLeastCorrelation = 0.6;
constexpr double kRivalShare = 0.9;     // another peak this high makes the answer ambiguous
constexpr float kLeastTurning = 1e-4F;  // radians a step; slower is noise

// Radians to the left in each step from `start`.
struct Turning {
  double start = 0;
  std::vector<float> steps;
};

size_t steps_in(double seconds) {
  if (seconds > kLongest) throw Error("--offset auto is limited to {} hours", kLongest / 3600);
  return static_cast<size_t>(std::max(seconds / kStep + 0.5, 0.0));
}

// Radians to the left between two frames. Tiles all over the picture get equal say, so that the
// drone's roll cancels, and the outliers are dropped, which the person and blank walls make.
double turn_between(const cv::Mat& before, const cv::Mat& after, const Camera& camera) {
  constexpr int kAcross = 4, kDown = 3, kDropped = 2;
  const cv::Size tile(before.cols * 2 / 5, before.rows / 2);
  const float scale = 1.0F * camera.width / before.cols;
  const auto bearing = [&](cv::Point2f at) {
    return std::atan(camera.ray({at.x * scale, at.y * scale}).y);
  };
  cv::Mat window;
  cv::createHanningWindow(window, tile, CV_32F);
  const auto faded = [&](const cv::Mat& part) { return (part - cv::mean(part)).mul(window); };
  std::vector<double> turns;
  for (int i = 0; i < kAcross * kDown; ++i) {
    const cv::Rect part({i % kAcross * (before.cols - tile.width) / (kAcross - 1),
                         i / kAcross * (before.rows - tile.height) / (kDown - 1)},
                        tile);
    const cv::Point2f middle = cv::Point2f(part.tl() + part.br()) / 2;
    const cv::Point2f shift = cv::phaseCorrelate(faded(before(part)), faded(after(part)));
    turns.push_back(bearing(middle) - bearing(middle + shift));
  }
  std::ranges::sort(turns);
  return cv::mean(cv::Mat(turns).rowRange(kDropped, kAcross * kDown - kDropped))[0];
}

Turning turning_of(const Recording& recording, const Camera& camera) {
  Turning turning;
  cv::Mat last;
  double last_time = 0;
  recording.play("clock offset", [&](const cv::Mat& grey, size_t index, double time) {
    const cv::Mat1f small = resized(grey, tile_size(grey.size()));
    if (index == 0) turning.start = time;
    if (index > 0 && time > last_time) {
      const double rate = turn_between(last, small, camera) / (time - last_time);
      const size_t steps = std::max(steps_in(time - turning.start), turning.steps.size());
      turning.steps.resize(steps, static_cast<float>(rate * kStep));
    }
    last = small;
    last_time = time;
  });
  return turning;
}

// With `margin` steps of stillness at each end, so that a recording may overhang the track.
Turning turning_of(const MotionTrack& track, size_t margin) {
  Turning turning{track.start() - static_cast<double>(margin) * kStep, {}};
  turning.steps.resize(steps_in(track.end() - track.start()) + 2 * margin);
  for (size_t i = 0; i < turning.steps.size(); ++i) {
    const double time = turning.start + static_cast<double>(i) * kStep;
    const std::optional<BodyPose> from = track.at(time), to = track.at(time + kStep);
    if (from && to) turning.steps[i] = static_cast<float>(wrapped_angle(to->yaw() - from->yaw()));
  }
  return turning;
}

// Whether any peak but the one at `best` comes near it.
bool has_rival(const cv::Mat1f& scores, int best) {
  const auto high = [&](int i) { return scores(i) > kRivalShare * scores(best); };
  int first = best, last = best;
  while (first > 0 && high(first - 1)) --first;
  while (last + 1 < scores.cols && high(last + 1)) ++last;
  return cv::countNonZero(scores > kRivalShare * scores(best)) > last - first + 1;
}

}  // namespace

ClockOffset find_clock_offset(const Recording& recording, const Camera& camera,
                              const MotionTrack& drone) {
  constexpr std::string_view kAdvice = "turn the drone irregularly, or give --offset in seconds";
  const Turning seen = turning_of(recording, camera);
  if (seen.steps.size() < steps_in(kShortest) ||
      cv::norm(seen.steps, cv::NORM_INF) < kLeastTurning) {
    throw Error("cannot find the clock offset: the picture pans too little; {}", kAdvice);
  }
  const Turning tracked = turning_of(drone, seen.steps.size());
  // The cosine of the whole recording with each stretch of the track. A stretch with less than a
  // tenth of the recording's turning is scored as if it had that much, not by its noise.
  const cv::Mat track_row = cv::Mat(tracked.steps).t(), seen_row = cv::Mat(seen.steps).t();
  cv::Mat1f scores;
  cv::matchTemplate(track_row, seen_row, scores, cv::TM_CCORR);
  cv::Mat1d sums, squares;
  cv::integral(track_row, sums, squares, CV_64F, CV_64F);
  const double energy = seen_row.dot(seen_row);
  for (int i = 0; i < scores.cols; ++i) {
    const double stretch = squares(1, i + seen_row.cols) - squares(1, i);
    scores(i) /= static_cast<float>(std::sqrt(energy * std::max(stretch, energy / 10)));
  }
  const auto best =
      static_cast<int>(std::max_element(scores.begin() + 1, scores.end() - 1) - scores.begin());
  if (!(scores(best) >= kLeastCorrelation)) {
    throw Error(
        "cannot find the clock offset: the picture and the drone's yaw correlate by only {:.2f}; "
        "{}",
        scores(best), kAdvice);
  }
  if (has_rival(scores, best)) {
    throw Error("cannot find the clock offset: several fit about equally well; {}", kAdvice);
  }
  const double peak =
      1.0 * best + math::peak_offset(scores(best - 1), scores(best), scores(best + 1));
  return {tracked.start + peak * kStep - seen.start, scores(best)};
}

}  // namespace tagalong
