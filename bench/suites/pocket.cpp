#include <opencv2/objdetect.hpp>

#include "bench/benchmark.hpp"
#include "bench/support/emulator.hpp"
#include "bench/support/networks.hpp"
#include "bench/support/stereoboard.hpp"
#include "bench/support/timing.hpp"
#include "host/io/images.hpp"
#include "host/io/pocket_file.hpp"

namespace tagalong::bench {
namespace {

// A frame is a tracked one when the frame before it held a sighting, and otherwise a searching one.
Figures emulate(const std::vector<cv::Mat>& pairs) {
  const FirmwareRun run =
      run_firmware(Chip::kCortexM4, "pocket", joined_pixels(pairs), sizeof(workload::PocketResult));
  const auto results = run.results<workload::PocketResult>();
  Figures figures = summarise(run);
  for (const bool tracked : {true, false}) {
    FirmwareRun kind;
    for (size_t i = 0; i < results.size(); ++i) {
      if (tracked == (i > 0 && results[i - 1].found != 0))
        kind.instructions.push_back(run.instructions[i]);
    }
    if (kind.instructions.empty()) continue;
    const Figures of_kind = summarise(kind);
    for (const char* key : {"frames", "instructions_mean", "instructions_max"})
      figures[tracked ? "tracked" : "searching"][key] = of_kind[key];
  }
  return figures;
}

Figures while_in_view() {
  const std::vector<cv::Mat> walk = stereoboard_walk();
  return emulate({walk.begin() + 100, walk.begin() + 245});
}

// OpenCV's HOG scans the same windows with the same cells and bins, and has no second stage.
Figures on_host() {
  const std::vector<cv::Mat> walk = stereoboard_walk();
  const cv::Mat image =
      copy_of(view_frame(walk[130].data, 128, 96, 256, PixelFormat::kStereoPair).image);
  OwnedPocketTracker one_scale(PocketFile::open({}), {.search_scales = false});
  OwnedPocketTracker tracker(PocketFile::open({}), {});
  cv::HOGDescriptor peer({24, 28}, {2, 2}, {2, 2}, {2, 2}, 4);
  peer.setSVMDetector(std::vector<float>(peer.getDescriptorSize(), -0.01F));
  std::vector<cv::Point> found;

  const auto microseconds = [](auto work) { return 1e6 * median_seconds(200, work); };
  const double own = microseconds([&] { one_scale.detect(view_of(image)); });
  const double theirs = microseconds([&] { peer.detect(image, found, 0, {2, 2}); });
  const double tracked = microseconds([&] { tracker.update(view_of(image)); });
  const double all_scales = microseconds([&] { tracker.detect(view_of(image)); });
  const auto row = [own](double time) {
    return Figures{{"microseconds", time}, {"relative_time", time / own}};
  };
  return {{"whole frame, one scale", row(own)},
          {"OpenCV HOG, the same", row(theirs)},
          {"whole frame, all scales", row(all_scales)},
          {"tracked frame", row(tracked)}};
}

const Benchmark pocket("mcu", "pocket", while_in_view);
const Benchmark follower("mcu", "pocket-follower", [] { return emulate(stereoboard_walk()); });
const Benchmark host("host", "pocket", on_host);

}  // namespace
}  // namespace tagalong::bench
