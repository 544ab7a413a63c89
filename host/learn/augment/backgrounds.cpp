#include "host/learn/augment/backgrounds.hpp"

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/parallel_reading.hpp"
#include "host/learn/augment/pixel_steps.hpp"
#include "host/report/sheet.hpp"

namespace tagalong {
namespace {

void cover(const cv::Mat& image, cv::Mat& out) {
  const double scale = std::min(1.0 * image.cols / out.cols, 1.0 * image.rows / out.rows);
  const cv::Size part(std::max(cvRound(out.cols * scale), 1),
                      std::max(cvRound(out.rows * scale), 1));
  const cv::Point corner((image.cols - part.width) / 2, (image.rows - part.height) / 2);
  resized(image({corner, part}), out.size()).copyTo(out);
}

}  // namespace

Backgrounds::Backgrounds(const std::vector<fs::path>& folders, cv::Size kept) {
  std::vector<fs::path> files;
  for (const fs::path& folder : folders) {
    std::ranges::move(list_images(folder, true), std::back_inserter(files));
  }
  if (files.empty()) throw UsageError("name a folder of backgrounds");
  images_.resize(std::min(files.size(), kMaxBytes / kept.area()));
  if (images_.size() < files.size()) {
    fmt::print(stderr, "backgrounds: keeping {} of {}, evenly spread, to fit in {} MiB\n",
               images_.size(), files.size(), kMaxBytes / kMiB);
  }
  // One block, which decoding large photos in between cannot fragment.
  const cv::Mat block(static_cast<int>(images_.size()), kept.area(), CV_8U);
  read_in_parallel("backgrounds", images_.size(), [&](size_t i) {
    images_[i] = block.row(static_cast<int>(i)).reshape(1, kept.height);
    cover(read_grey(files[i * files.size() / images_.size()]), images_[i]);
  });
}

cv::Mat Backgrounds::pick(cv::Size window, cv::RNG& random) const {
  const cv::Mat& image = images_[random(static_cast<unsigned>(images_.size()))];
  const int left = random.uniform(0, image.cols - window.width + 1);
  const int top = random.uniform(0, image.rows - window.height + 1);
  return image({cv::Point(left, top), window});
}

cv::Mat composite(const cv::Mat& front, const cv::Mat& mask, const cv::Mat& back) {
  for (const cv::Mat* layer : {&front, &mask, &back}) {
    CV_Assert(layer->type() == CV_8U && layer->size() == front.size());
  }
  cv::Mat out(front.size(), CV_8U);
  pixel_steps::composite(view_of(front), view_of(mask), view_of(back), out.data);
  return out;
}

}  // namespace tagalong
