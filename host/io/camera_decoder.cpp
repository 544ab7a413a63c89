#include "host/io/camera_decoder.hpp"

#include <algorithm>
#include <chrono>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include "host/io/error.hpp"
#include "host/io/files.hpp"

namespace tagalong {
namespace {

class CameraDecoder : public Decoder {
 public:
  CameraDecoder(const std::string& name, double default_fps)
      : device_(fs::exists(name) ? name : "/dev/video" + name), camera_(device_, cv::CAP_V4L2) {
    if (!camera_.isOpened()) throw Error("{}: cannot open this camera", device_);
    const double stated_fps = camera_.get(cv::CAP_PROP_FPS);
    fps = stated_fps > 0 ? stated_fps : default_fps;
    live = true;
  }

  bool decode(Capture& capture) override {
    if (!camera_.read(colour_))
      throw Error("{}: the camera stopped after {} frames", device_, capture.index);
    const auto now = std::chrono::steady_clock::now();
    if (capture.index == 0) start_ = now;
    cv::cvtColor(colour_, capture.pixels, cv::COLOR_BGR2GRAY);
    capture.name = std::to_string(capture.index);
    capture.time = std::chrono::duration<double>(now - start_).count();
    return true;
  }

 private:
  std::string device_;
  cv::VideoCapture camera_;
  cv::Mat colour_;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace

bool is_camera_name(const std::string& name) {
  return fs::exists(name) ? fs::is_character_file(name)
                          : !name.empty() && std::ranges::all_of(
                                                 name, [](char c) { return c >= '0' && c <= '9'; });
}

std::unique_ptr<Decoder> open_camera(const std::string& name, double default_fps) {
  return std::make_unique<CameraDecoder>(name, default_fps);
}

}  // namespace tagalong
