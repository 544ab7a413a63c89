#include <opencv2/imgproc.hpp>
#include <opencv2/tracking.hpp>
#include <opencv2/tracking/tracking_legacy.hpp>

#include "bench/benchmark.hpp"
#include "bench/support/data.hpp"
#include "bench/support/drawn_sequence.hpp"
#include "bench/support/process.hpp"
#include "host/eval/tracking_run.hpp"
#include "host/follow/chosen_tracker.hpp"

namespace tagalong::bench {
namespace {

// The slowest peer would take ten minutes over whole sequences.
constexpr size_t kFramesOfEach = 60;

// OpenCV's trackers want three channels. Where one fails its last box is kept, which favours it.
class Peer : public Tracker {
 public:
  explicit Peer(std::function<cv::Ptr<cv::Tracker>()> make, int channels = 3)
      : make_(std::move(make)), channels_(channels) {}
  virtual ~Peer() = default;

  Status start(const GreyView& image, const Box& box) override {
    tracker_ = make_();
    box_ = cv::Rect2f(box.x, box.y, box.width, box.height);
    tracker_->init(picture(image), box_);
    return {};
  }

  Track update(const GreyView& image) override {
    if (cv::Rect moved; tracker_->update(picture(image), moved)) box_ = moved;
    const cv::Rect2f box = box_;
    return {true, {box.x, box.y, box.width, box.height}, 1};
  }

 private:
  cv::Mat picture(const GreyView& image) {
    cv::Mat grey(image.height, image.width, CV_8U, const_cast<uint8_t*>(image.data), image.stride);
    if (channels_ == 1) return grey;
    cv::cvtColor(grey, colour_, cv::COLOR_GRAY2BGR);
    return colour_;
  }

  std::function<cv::Ptr<cv::Tracker>()> make_;
  int channels_;
  cv::Ptr<cv::Tracker> tracker_;
  cv::Mat colour_;
  cv::Rect box_;
};

std::vector<Contender> contenders() {
  std::vector<Contender> all{
      {"OpenCV KCF", std::make_shared<Peer>([] { return cv::TrackerKCF::create(); })},
      {"OpenCV CSRT", std::make_shared<Peer>([] { return cv::TrackerCSRT::create(); })},
      {"OpenCV MOSSE",
       std::make_shared<Peer>(
           [] { return cv::legacy::upgradeTrackingAPI(cv::legacy::TrackerMOSSE::create()); }, 1)}};
  if (const auto weights = real_data("nanotrack")) {
    cv::TrackerNano::Params files;
    files.backbone = *weights / "backbone.onnx";
    files.neckhead = *weights / "head.onnx";
    all.push_back({"NanoTrack V2",
                   std::make_shared<Peer>([files] { return cv::TrackerNano::create(files); })});
  }
  for (const char* name : {"lock", "kcf", "kcf-pocket", "struck"})
    all.push_back({name, std::make_shared<ChosenTracker>(name, TrackerSettings())});
  return all;
}

Figures measure() {
  const Scratch drawn;
  const auto real = real_data("tracking");
  if (!real) draw_sequence(drawn.path(), kFramesOfEach);
  std::vector<Contender> all = contenders();
  run_trackers(find_sequences(real.value_or(drawn.path())), {{}, kFramesOfEach}, all);
  const double opencv_kcf = mean_of(all[0].scores).milliseconds;
  Figures figures{{"frames", fmt::format("the first {} of each {} sequence", kFramesOfEach,
                                         real ? "real" : "drawn")}};
  for (const Contender& contender : all) {
    const TrackingScores mean = mean_of(contender.scores);
    figures[contender.name] = {{"auc", mean.auc},
                               {"wrong", mean.wrong},
                               {"ms_per_frame", mean.milliseconds},
                               {"times_opencv_kcf_speed", opencv_kcf / mean.milliseconds}};
  }
  return figures;
}

const Benchmark benchmark("host", "trackers", measure);

}  // namespace
}  // namespace tagalong::bench
