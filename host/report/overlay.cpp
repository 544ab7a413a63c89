#include "host/report/overlay.hpp"

#include <opencv2/imgproc.hpp>

#include "host/io/images.hpp"

namespace tagalong {

Overlay::Overlay(const GreyView& image, int width) {
  // A very tall frame is limited by its height, and leaves the right side black.
  zoom_ = static_cast<float>(width) / std::max<float>(image.width, image.height / 2.0F);
  // Video encoders want even sizes.
  const cv::Size size(std::max(cvRound(image.width * zoom_), 1),
                      std::max(2 * cvRound(image.height * zoom_ / 2), 2));
  cv::Mat grey;
  cv::resize(copy_of(image), grey, size, 0, 0, zoom_ < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
  cv::copyMakeBorder(grey, grey, 0, 0, 0, width - size.width, cv::BORDER_CONSTANT);
  cv::cvtColor(grey, picture_, cv::COLOR_GRAY2BGR);
}

void Overlay::box(const Box& box, const cv::Scalar& colour) {
  cv::rectangle(picture_,
                cv::Rect2f(box.x * zoom_, box.y * zoom_, box.width * zoom_, box.height * zoom_),
                colour, 2);
}

}  // namespace tagalong
