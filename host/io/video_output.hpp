#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>

#include "host/io/files.hpp"

namespace cv {
class VideoWriter;
}

namespace tagalong {

// An H.264 video that appears whole or not at all.
class VideoOutput {
 public:
  VideoOutput(const fs::path& target, double fps);
  ~VideoOutput();

  void write(const cv::Mat& picture);
  void commit();

 private:
  PendingFile file_;
  double fps_;
  size_t frames_ = 0;
  std::unique_ptr<cv::VideoWriter> writer_;
};

}  // namespace tagalong
