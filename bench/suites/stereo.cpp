#include <opencv2/calib3d.hpp>

#include "bench/benchmark.hpp"
#include "bench/support/data.hpp"
#include "bench/support/timing.hpp"
#include "core/stereo/matcher.hpp"
#include "host/eval/overlap_scores.hpp"
#include "host/io/csv.hpp"
#include "host/io/images.hpp"
#include "host/io/workspace.hpp"

namespace tagalong::bench {
namespace {

constexpr int kBlock = 11;

// Over the pixels with a true disparity, leaving out the borders where StereoBM gives no answer.
struct DepthScores {
  void add(const cv::Mat1f& truth, const cv::Mat1f& found, int levels, double time) {
    seconds += time;
    for (int y = kBlock / 2; y < truth.rows - kBlock / 2; ++y) {
      for (int x = levels + kBlock / 2; x < truth.cols - kBlock / 2; ++x) {
        if (truth(y, x) == 0) continue;
        const double error = std::abs(found(y, x) - truth(y, x));
        right.add(found(y, x) >= 0 && error <= 1);
        if (found(y, x) < 0) continue;
        wrong.add(error > 1);
        if (error <= 1) total_error += error;
      }
    }
  }

  Figures figures(double own_seconds) const {
    return {{"within_1px", right.value()},
            {"wrong_of_answers", wrong.value()},
            {"error_px_when_within", total_error / right.count},
            {"milliseconds", 1000 * seconds},
            {"relative_time", seconds / own_seconds}};
  }

  Share right;
  Share wrong;
  double total_error = 0;
  double seconds = 0;
};

Figures measure() {
  const auto folder = real_data("stereo");
  if (!folder) return {{"skipped", "TAGALONG_DATA is not set"}};
  const Csv index(*folder / "index.csv", {"pair", "disparity_scale", "max_disparity_px"});
  DepthScores ours, theirs;
  for (const Csv::Row& row : index.rows()) {
    if (!row.number_or_empty("disparity_scale")) continue;
    const cv::Mat left = read_grey(row.path("pair") / "left.png");
    const cv::Mat right = read_grey(row.path("pair") / "right.png");
    const cv::Mat1f truth =
        cv::Mat1f(read_grey(row.path("pair") / "disp_left.png")) / row.number("disparity_scale");
    const int levels = math::round_up(static_cast<int>(row.number("max_disparity_px")) + 2, 16);

    WithWorkspace<StereoMatcher> matcher("stereo", MatchSettings{left.cols, 0, levels, kBlock});
    cv::Mat1f found(left.size());
    const double own = median_seconds(9, [&] {
      matcher.match(view_of(left), view_of(right), {0, 0, left.cols, left.rows}, 0, 0, found[0]);
    });
    ours.add(truth, found, levels, own);

    const auto peer = cv::StereoBM::create(levels, kBlock);
    cv::Mat sixteenths;
    const double time = median_seconds(9, [&] { peer->compute(left, right, sixteenths); });
    theirs.add(truth, cv::Mat1f(sixteenths) / 16, levels, time);
  }
  return {{"tagalong", ours.figures(ours.seconds)},
          {"OpenCV StereoBM", theirs.figures(ours.seconds)}};
}

const Benchmark benchmark("host", "stereo", measure);

}  // namespace
}  // namespace tagalong::bench
