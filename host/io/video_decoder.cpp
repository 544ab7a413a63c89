#include "host/io/video_decoder.hpp"

#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/interrupt.hpp"

namespace tagalong {
namespace {

constexpr int kStreamTimeoutMs = 5000;

class VideoDecoder : public Decoder {
 public:
  VideoDecoder(const std::string& name, double default_fps) : name_(name) {
    if (fs::is_regular_file(name)) {
      // Without the prefix, FFmpeg takes a colon in the name for a protocol.
      video_.open("file:" + name, cv::CAP_FFMPEG);
      if (!video_.isOpened()) throw Error("{}: not a readable video; it may be truncated", name);
      length = static_cast<size_t>(std::clamp(video_.get(cv::CAP_PROP_FRAME_COUNT), 0.0, 1e12));
    } else {
      open_live();
    }
    const double stated_fps = video_.get(cv::CAP_PROP_FPS);
    fps = stated_fps > 0 && stated_fps <= 1000 ? stated_fps : default_fps;
  }

  bool decode(Capture& capture) override {
    if (live && stop_requested()) return false;
    if (!video_.read(colour_)) {
      if (!live) check_complete(capture.index);
      return false;
    }
    cv::cvtColor(colour_, capture.pixels, cv::COLOR_BGR2GRAY);
    capture.name = std::to_string(capture.index);
    const double stamp = video_.get(cv::CAP_PROP_POS_MSEC) / 1000;
    if (capture.index == 0) {
      first_stamp_ = stamp;
    } else {
      time_ = stamp - first_stamp_ > time_ ? stamp - first_stamp_ : time_ + 1 / fps;
    }
    capture.time = time_;
    return true;
  }

 private:
  void open_live() {
    if (name_.find("://") != std::string::npos) {
      video_.open(name_, cv::CAP_FFMPEG,
                  {cv::CAP_PROP_OPEN_TIMEOUT_MSEC, kStreamTimeoutMs, cv::CAP_PROP_READ_TIMEOUT_MSEC,
                   kStreamTimeoutMs});
    } else if (fs::is_character_file(name_)) {
      video_.open(name_, cv::CAP_V4L2);
    } else if (!name_.empty() && name_.size() < 4 && std::ranges::all_of(name_, ::isdigit)) {
      video_.open(std::stoi(name_));
    } else {
      throw Error("{}: no such file or folder", name_);
    }
    if (!video_.isOpened()) throw Error("{}: cannot open this camera or stream", name_);
    live = true;
    stop_.emplace();
  }

  // A container's frame count may be an estimate from its duration, or include frames that an edit
  // list hides. So a video is cut short only if both its time and its packets fall short.
  void check_complete(size_t decoded) const {
    constexpr double kSlackSeconds = 0.1;
    if (decoded >= length || time_ + 1 / fps + kSlackSeconds >= static_cast<double>(length) / fps) {
      return;
    }
    if (count_packets(name_) < length) {
      throw Error("{}: truncated or damaged: it ends after {} of {} frames", name_, decoded,
                  length);
    }
  }

  std::string name_;
  cv::VideoCapture video_;
  cv::Mat colour_;
  std::optional<GracefulStop> stop_;
  double first_stamp_ = 0;
  double time_ = 0;
};

}  // namespace

size_t count_packets(const fs::path& video) {
  cv::VideoCapture packets("file:" + video.native(), cv::CAP_FFMPEG, {cv::CAP_PROP_FORMAT, -1});
  size_t count = 0;
  while (packets.grab()) ++count;
  return count;
}

std::unique_ptr<Decoder> open_video(const std::string& name, double default_fps) {
  return std::make_unique<VideoDecoder>(name, default_fps);
}

}  // namespace tagalong
