#include <opencv2/imgproc.hpp>

#include "bench/benchmark.hpp"
#include "bench/support/data.hpp"
#include "host/eval/stopwatch.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/progress.hpp"
#include "host/learn/masks/segmenter.hpp"

namespace tagalong::bench {
namespace {

constexpr int kCrowd = 255;

// Of a picture of instance numbers.
cv::Mat person_with_largest_box(const cv::Mat& instances) {
  double last = 0;
  cv::minMaxIdx(instances, nullptr, &last, nullptr, nullptr, instances != kCrowd);
  cv::Mat largest = instances == 1;
  for (int id = 2; id <= last; ++id) {
    const cv::Mat person = instances == id;
    if (cv::boundingRect(person).area() > cv::boundingRect(largest).area()) largest = person;
  }
  return largest;
}

Figures score(const Segmenter& segmenter, const fs::path& set) {
  const std::vector<fs::path> images = list_images(set / "images");
  Progress progress(set.filename(), images.size());
  std::vector<double> overlaps;
  int nobody = 0;
  const Stopwatch watch;
  for (const fs::path& image : images) {
    const cv::Mat instances = read_grey(set / "masks" / image.filename().replace_extension(".png"));
    const cv::Mat truth = person_with_largest_box(instances);
    const cv::Mat found = segmenter.nearest_person(read_grey(image));
    nobody += cv::hasNonZero(found) ? 0 : 1;
    overlaps.push_back(1.0 * cv::countNonZero(found & truth) /
                       cv::countNonZero((found | truth) & (instances != kCrowd)));
    progress.advance();
  }
  std::ranges::sort(overlaps);
  return {{"images", images.size()},
          {"iou_mean", cv::mean(overlaps)[0]},
          {"iou_median", overlaps[overlaps.size() / 2]},
          {"nobody", nobody},
          {"ms_per_image", 1e3 * watch.seconds() / images.size()}};
}

// TAGALONG_SEGMENTER names another model to score.
Figures measure() {
  const auto people = real_data("people");
  if (!people) return {{"skipped", "TAGALONG_DATA is not set"}};
  const char* chosen = std::getenv("TAGALONG_SEGMENTER");
  const fs::path model = chosen != nullptr ? chosen : *real_data("segmenter/bodypix_050_s8.onnx");
  const Segmenter segmenter(model, {.threads = 1});
  return {{"model", model.filename()},
          {"ccp", score(segmenter, *people / "ccp")},
          {"coco", score(segmenter, *people / "coco")}};
}

const Benchmark masks("train", "masks", measure);

}  // namespace
}  // namespace tagalong::bench
