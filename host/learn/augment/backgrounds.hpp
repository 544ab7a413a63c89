#pragma once

#include <filesystem>
#include <opencv2/core.hpp>
#include <vector>

namespace tagalong {

// The images of some folder trees, in memory, each scaled to cover one size and cropped to it.
class Backgrounds {
 public:
  // A larger collection is thinned evenly until it fits: 17,476 images at the default size.
  static constexpr size_t kMaxBytes = size_t{512} << 20;

  // One error names a folder without images, or the images that are unreadable.
  explicit Backgrounds(const std::vector<std::filesystem::path>& folders,
                       cv::Size kept = {192, 160});

  size_t size() const { return images_.size(); }
  const cv::Mat& operator[](size_t index) const { return images_.at(index); }

  // A window, no larger than `kept`, at a random place in a random image. It is a view of the
  // library, so clone it before drawing on it.
  cv::Mat pick(cv::Size window, cv::RNG& random) const;

 private:
  std::vector<cv::Mat> images_;
};

// Porter and Duff's "over": `front` where the mask is 255, `back` where it is 0, and a blend in
// between. All are 8-bit grey of one size.
cv::Mat composite(const cv::Mat& front, const cv::Mat& mask, const cv::Mat& back);

}  // namespace tagalong
