#include <opencv2/imgproc.hpp>

#include "bench/benchmark.hpp"
#include "bench/support/drawn_walk.hpp"
#include "bench/support/kcf_inputs.hpp"
#include "bench/support/timing.hpp"
#include "core/trackers/kcf.hpp"
#include "core/trackers/struck.hpp"
#include "host/io/images.hpp"
#include "host/io/workspace.hpp"

namespace tagalong::bench {
namespace {

Figures measure_firmware() {
  const FirmwareRun run = run_kcf_firmware(kcf_inputs());
  Figures figures = summarise(run);
  figures["frames_lost"] = std::ranges::count(run.results<Track>(), false, &Track::found);
  return figures;
}

// The median time of an update, with the drawn walk magnified by `zoom` in a frame of `size`.
double microseconds_per_frame(Tracker& tracker, cv::Size size, int zoom) {
  const DrawnWalk walk;
  cv::Mat frame(size, CV_8U, 128);
  const cv::Size drawn(DrawnWalk::kWidth * zoom, DrawnWalk::kHeight * zoom);
  const cv::Rect place(cv::Point((size - drawn) / 2), drawn);
  const auto show = [&](int index) {
    cv::resize(walk.frame(index), frame(place), drawn);
    return view_of(frame);
  };
  const Box box = DrawnWalk::box(DrawnWalk::position(0));
  require(tracker.start(show(0), {box.x * zoom + place.x, box.y * zoom + place.y, box.width * zoom,
                                  box.height * zoom}),
          "start");
  std::vector<double> times;
  for (int index = 1; index <= 120; ++index) {
    const GreyView image = show(index);
    const Stopwatch watch;
    const bool found = tracker.update(image).found;
    times.push_back(watch.seconds());
    if (!found) throw Error("the drawn walker was lost on frame {}", index);
  }
  std::ranges::sort(times);
  return 1e6 * times[times.size() / 2];
}

template <class Concrete, class Settings>
Figures patch_cost(const Settings& settings) {
  WithWorkspace<Concrete> tracker("tracker", settings);
  const double small = microseconds_per_frame(tracker, {128, 96}, 1);
  const double large = microseconds_per_frame(tracker, {1920, 1080}, 1);
  return {{"us_128x96", small},
          {"us_1920x1080", large},
          {"ratio", large / small},
          {"us_1920x1080_target_11x", microseconds_per_frame(tracker, {1920, 1080}, 11)}};
}

const Benchmark firmware("mcu", "kcf", measure_firmware);
const Benchmark frame_size("host", "patch-cost", [] {
  return Figures{{"kcf", patch_cost<Kcf>(KcfSettings{})},
                 {"kcf-pocket", patch_cost<Kcf>(KcfSettings::pocket())},
                 {"struck", patch_cost<Struck>(StruckSettings{})}};
});

}  // namespace
}  // namespace tagalong::bench
