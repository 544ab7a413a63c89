#include "host/learn/person/figure.hpp"

#include <opencv2/imgproc.hpp>

namespace tagalong::learn {

Figure shrunk(const Figure& figure, float factor) {
  const cv::Size before = figure.grey.size();
  const cv::Size size(std::max(cvRound(before.width * factor), 1),
                      std::max(cvRound(before.height * factor), 1));
  Figure result{{}, {}, figure.truth, figure.has_surroundings};
  cv::resize(figure.grey, result.grey, size, 0, 0, cv::INTER_AREA);
  if (!figure.alpha.empty()) cv::resize(figure.alpha, result.alpha, size, 0, 0, cv::INTER_AREA);
  network::Mark& mark = result.truth.mark;
  mark.head = {mark.head.x * size.width / before.width, mark.head.y * size.height / before.height};
  mark.scale *= size.height > 1 ? 1.0F * size.height / before.height : factor;
  return result;
}

Figure trimmed(Figure figure) {
  constexpr float kFinestScale = 130;  // pixels a metre
  auto& [evidence, head, scale, toward, rightward] = figure.truth.mark;
  const cv::Rect wanted(
      cv::Rect2f(head.x - 0.9F * scale, head.y - 0.6F * scale, 1.8F * scale, 2.4F * scale));
  const cv::Rect part = wanted & cv::Rect({}, figure.grey.size());
  figure.grey = figure.grey(part);
  if (!figure.alpha.empty()) figure.alpha = figure.alpha(part);
  head = {head.x - part.x, head.y - part.y};
  return shrunk(figure, std::min(kFinestScale / scale, 1.0F));
}

bool usable(const network::Mark& mark, cv::Size picture) {
  constexpr float kCoarsestScale = 20;  // pixels a metre
  return mark.scale >= kCoarsestScale &&
         cv::Rect2f({}, cv::Size2f(picture)).contains(cv::Point2f(mark.head.x, mark.head.y));
}

float standing_scale(const cv::Mat& mask) {
  constexpr float kShoesAndHair = 0.04F;  // m
  return cv::boundingRect(mask).height / (network::kNominalHeight + kShoesAndHair);
}

Pixel head_under(const cv::Mat& mask, float scale) {
  constexpr float kHairToEars = 0.135F;  // m
  const int top = cv::boundingRect(mask).y;
  const int chin = std::clamp(top + cvRound(0.2F * scale), top + 1, mask.rows);
  const cv::Moments head = cv::moments(mask.rowRange(top, chin), true);
  return {static_cast<float>(head.m10 / head.m00) + 0.5F, top + kHairToEars * scale};
}

}  // namespace tagalong::learn
