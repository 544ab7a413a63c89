#pragma once

#include <opencv2/core.hpp>

#include "core/trackers/hog.hpp"
#include "host/io/box_labels.hpp"

namespace tagalong::learn {

// A picture to learn from.
struct Example {
  cv::Mat image;
  cv::Mat mask;              // 255 on the people; empty when unknown
  std::vector<Box> people;   // head and shoulders
  bool all_labelled = true;  // whether every other window is a true negative

  void resize(double factor);
  void mirror();
};

// Loads an image, shrunk where the smallest person is much larger than `layout`'s window.
Example load_example(const LabelledImage& labelled, const HogLayout& layout);

// Photos of people listed in `folder`/people.csv with COCO keypoints or, if they stand upright,
// with a mask alone. Each person large enough to use becomes one example.
std::vector<Example> load_people(const std::filesystem::path& folder, const HogLayout& layout);

}  // namespace tagalong::learn
