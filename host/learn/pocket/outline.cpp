#include "host/learn/pocket/outline.hpp"

#include <opencv2/imgproc.hpp>

namespace tagalong::learn {
namespace {

// The working patch, in which the box is 56 pixels tall with its top middle at kOrigin.
constexpr float kBoxHeight = 56;
const cv::Size kPatch(84, 100);
const cv::Point kOrigin(42, 2);

// An average head, neck and chest, `swell` pixels thicker all round.
void draw_figure(cv::Mat& seeds, int swell, int label) {
  cv::ellipse(seeds, kOrigin + cv::Point(0, 24), {9 + swell, 12 + swell}, 0, 0, 360, label,
              cv::FILLED);
  cv::line(seeds, kOrigin + cv::Point(0, 30), kOrigin + cv::Point(0, 48), label,
           std::max(9 + 2 * swell, 2));
  const int half_width = 17 + 2 * swell;
  cv::rectangle(seeds, kOrigin + cv::Point(-half_width, 44 - swell),
                {kOrigin.x + half_width, kPatch.height}, label, cv::FILLED);
}

}  // namespace

cv::Mat guess_outline(const cv::Mat& image, const Box& person) {
  const float step = person.height / kBoxHeight;
  const cv::Matx23f to_image(step, 0, person.centre_x() - 0.5F - kOrigin.x * step, 0, step,
                             person.y - 0.5F - kOrigin.y * step);
  cv::Mat patch;
  cv::warpAffine(image, patch, to_image, kPatch, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                 cv::BORDER_REPLICATE);
  cv::cvtColor(patch, patch, cv::COLOR_GRAY2BGR);

  cv::Mat seeds(kPatch, CV_8U, cv::GC_BGD);
  draw_figure(seeds, 6, cv::GC_PR_BGD);
  draw_figure(seeds, 0, cv::GC_PR_FGD);
  draw_figure(seeds, -3, cv::GC_FGD);
  cv::Mat background_model, person_model, mask;
  cv::setRNGSeed(1);
  cv::grabCut(patch, seeds, {}, background_model, person_model, 1, cv::GC_INIT_WITH_MASK);
  cv::Mat outline = (seeds & cv::GC_FGD) * 255;
  cv::GaussianBlur(outline, outline, {3, 3}, 0);
  cv::warpAffine(outline, mask, to_image, image.size());
  return mask;
}

}  // namespace tagalong::learn
