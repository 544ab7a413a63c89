#include "host/eval/tracking_run.hpp"

#include "host/eval/stopwatch.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/progress.hpp"
#include "host/report/sheet.hpp"

namespace tagalong {
namespace {

// Trackers take turns on batches of frames, so that none is timed with a cache that another left.
constexpr size_t kBatchBytes = 16 * kMiB;

Box stretched(const Box& box, cv::Point2f by) {
  return {box.x * by.x, box.y * by.y, box.width * by.x, box.height * by.y};
}

// One contender's way through one sequence.
class Pass {
 public:
  Pass(Contender& contender, const Sequence& sequence, cv::Point2f shrink)
      : contender_(contender), sequence_(sequence), shrink_(shrink) {}

  void see(const cv::Mat& frame) {
    if (frames_++ % contender_.step != 0) return;
    if (found_.empty()) return start(view_of(frame));
    const Stopwatch watch;
    const Track track = contender_.tracker->update(view_of(frame));
    seconds_ += watch.seconds();
    found_.push_back(track.found
                         ? std::optional(stretched(track.box, {1 / shrink_.x, 1 / shrink_.y}))
                         : std::nullopt);
  }

  void finish() {
    const auto updates = static_cast<double>(found_.size() - 1);
    contender_.add(sequence_, std::move(found_), 1000 * seconds_ / updates);
  }

 private:
  void start(const GreyView& image) {
    found_.push_back(sequence_.truth[0]);
    const Box box = stretched(*sequence_.truth[0], shrink_);
    // Shrinking can leave a distant target under the 2 pixels that a tracker needs.
    const Box usable = Box::around(box.centre_x(), box.centre_y(), std::max(box.width, 2.0F),
                                   std::max(box.height, 2.0F));
    require(contender_.tracker->start(image, usable), fmt::format("{}:1", sequence_.truth_file));
  }

  Contender& contender_;
  const Sequence& sequence_;
  cv::Point2f shrink_;
  size_t frames_ = 0;
  double seconds_ = 0;
  Boxes found_;
};

cv::Size fitted(cv::Size size, cv::Size fit) {
  if (fit.empty()) return size;
  const double factor =
      std::min({1.0, 1.0 * fit.width / size.width, 1.0 * fit.height / size.height});
  return {std::max(cvRound(size.width * factor), 1), std::max(cvRound(size.height * factor), 1)};
}

void run_sequence(const Sequence& sequence, const Playback& playback,
                  std::vector<Contender>& contenders, Progress& progress) {
  Source source = sequence.open();
  const cv::Size own = source.first().pixels.size();
  const cv::Size size = fitted(own, playback.fit);
  std::vector<Pass> passes;
  passes.reserve(contenders.size());
  for (Contender& contender : contenders) {
    passes.emplace_back(
        contender, sequence,
        cv::Point2f(1.0F * size.width / own.width, 1.0F * size.height / own.height));
  }
  size_t frames = 0;
  for (bool more = true; more;) {
    std::vector<cv::Mat> batch;
    while (batch.size() * size.area() < kBatchBytes) {
      const std::optional<Capture> capture =
          frames < playback.max_frames ? source.next() : std::nullopt;
      more = capture.has_value();
      if (!more) break;
      batch.push_back(resized(capture->pixels, size));
      ++frames;
      progress.advance("frames");
    }
    for (Pass& pass : passes) {
      for (const cv::Mat& frame : batch) pass.see(frame);
    }
  }
  if (frames < playback.max_frames || frames > sequence.truth.size()) sequence.check_length(frames);
  for (Pass& pass : passes) pass.finish();
}

}  // namespace

void Contender::add(const Sequence& sequence, Boxes found, double milliseconds) {
  Boxes truth;
  for (size_t i = 0; i < found.size(); ++i) truth.push_back(sequence.truth.at(i * step));
  scores.push_back(score_tracking(truth, found, milliseconds));
  boxes.push_back(std::move(found));
}

void run_trackers(const std::vector<Sequence>& sequences, const Playback& playback,
                  std::vector<Contender>& contenders) {
  size_t total = 0;
  for (const Sequence& sequence : sequences)
    total += std::min(sequence.truth.size(), playback.max_frames);
  Progress progress("tracking", total);
  for (const Sequence& sequence : sequences) run_sequence(sequence, playback, contenders, progress);
}

Contender read_results(const std::vector<Sequence>& sequences, const fs::path& folder, int origin) {
  if (!fs::is_directory(folder)) throw Error("{}: no such folder", folder);
  Contender contender{fs::canonical(folder).filename(), nullptr};
  for (const Sequence& sequence : sequences) {
    const fs::path nested = folder / sequence.name / (sequence.name + "_001.txt");
    const fs::path file = fs::exists(nested) ? nested : folder / (sequence.name + ".txt");
    Boxes found = read_boxes(file, origin);
    if (found.size() != sequence.truth.size()) {
      throw Error("{}: has {} boxes, but {} has {}", file, found.size(), sequence.truth_file,
                  sequence.truth.size());
    }
    contender.add(sequence, std::move(found), NAN);
  }
  return contender;
}

}  // namespace tagalong
