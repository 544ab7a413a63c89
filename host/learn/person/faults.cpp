#include "host/learn/person/faults.hpp"

#include <opencv2/imgproc.hpp>

#include "host/learn/augment/pixel_steps.hpp"

namespace tagalong::learn {

void add_camera_faults(cv::Mat& image, cv::RNG& random) {
  if (chance(random, 0.15F)) {  // turning
    cv::blur(image, image, {3 + 2 * chance(random, 0.35F), 1});
  } else if (chance(random, 0.15F)) {  // sharpening, as after compression or a webcam's processing
    cv::Mat soft;
    cv::blur(image, soft, {3, 3});
    cv::addWeighted(image, 1.7, soft, -0.7, 0, image);
  }
  Look look;
  look.exposure =
      chance(random, 0.15F) ? log_uniform(random, 0.15F, 2.2F) : log_uniform(random, 0.6F, 1.4F);
  look.gamma = log_uniform(random, 0.6F, 1.6F);
  if (chance(random, 0.2F)) {  // glare
    look.range_low = -random.uniform(0.0F, 0.6F);
    look.range = 1 - look.range_low;
  }
  look.blur = chance(random, 0.2F);
  look.noise = chance(random, 0.8F)
                   ? log_uniform(random, 0.7F, 7) * std::min(1.5F * look.exposure, 1.0F)
                   : 0;
  look.noise_seed = random.next();
  look.vignette = chance(random, 0.5F) ? random.uniform(0.0F, 0.85F) : 0;
  look.vignette_sigma = random.uniform(40.0F, 80.0F);
  pixel_steps::apply_look(look, image.data, image.data);
  if (chance(random, 0.06F)) {
    for (int y = 0; y < image.rows; ++y) image.row(y) += random.gaussian(2.5);
  }
}

void relight(cv::Mat& grey, cv::RNG& random) {
  // Squaring darkens clothes more than skin.
  if (chance(random, 0.22F)) cv::multiply(grey, grey, grey, 1 / random.uniform(200.0, 400.0));
  const float gain =
      chance(random, 0.08F) ? random.uniform(0.2F, 0.6F) : log_uniform(random, 0.65F, 1.5F);
  const float lift = chance(random, 0.25F) ? random.uniform(-15.0F, 50.0F) : 0;
  const float across = random.uniform(-0.5F, 0.5F) * gain / grey.cols;
  const float down = random.uniform(-0.6F, 0.6F) * gain / grey.rows;
  const int columns = grey.cols;
  for (int y = 0; y < grey.rows; ++y) {
    uint8_t* row = grey.ptr(y);
    const float first = gain + down * (y - 0.5F * grey.rows) - across * 0.5F * columns;
    for (int x = 0; x < columns; ++x) {
      row[x] = static_cast<uint8_t>(
          std::clamp(static_cast<int>(row[x] * (first + across * x) + lift), 0, 255));
    }
  }
}

}  // namespace tagalong::learn
