#include "host/learn/masks/decoding.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/image/box.hpp"
#include "host/io/error.hpp"

namespace tagalong {
namespace {

constexpr int kPascalPerson = 15;
// A smaller share of the frame is a speck. A person at 5 m covers twice this of a Himax frame.
constexpr double kLeastRegion = 0.004;
constexpr float kSameObjectOverlap = 0.5F;

// Only read, although cv::Mat cannot say so.
cv::Mat matrix(const Tensor& tensor, size_t first, int64_t rows, int64_t columns) {
  return {static_cast<int>(rows), static_cast<int>(columns), CV_32F,
          const_cast<float*>(&tensor.values.at(first))};
}

cv::Mat plane(const Tensor& tensor, size_t index) {
  const int64_t rows = tensor.shape[tensor.shape.size() - 2], columns = tensor.shape.back();
  return matrix(tensor, index * rows * columns, rows, columns);
}

Box whole(cv::Size size) { return {0, 0, 1.0F * size.width, 1.0F * size.height}; }

// Where `field`, stretched over a region of the canvas, exceeds `level`, in the frame's pixels.
cv::Mat above(const Decoding& view, const cv::Mat& field, const Box& region, double level) {
  const double step_x = 1.0 * view.picture.width / view.image.width * field.cols / region.width;
  const double step_y = 1.0 * view.picture.height / view.image.height * field.rows / region.height;
  const cv::Matx23d to_field(step_x, 0, (step_x - 1) / 2 - region.x * field.cols / region.width,  //
                             0, step_y, (step_y - 1) / 2 - region.y * field.rows / region.height);
  cv::Mat values;
  cv::warpAffine(field, values, to_field, view.image, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                 cv::BORDER_REPLICATE);
  return values > level;
}

cv::Mat within(const Decoding& view, const cv::Mat& mask, const Box& box) {
  const auto corner = [&view](double x, double y) {
    return cv::Point(cvRound(std::clamp(x / view.picture.width, 0.0, 1.0) * view.image.width),
                     cvRound(std::clamp(y / view.picture.height, 0.0, 1.0) * view.image.height));
  };
  const cv::Rect inside(corner(box.x, box.y), corner(box.x + box.width, box.y + box.height));
  cv::Mat cropped = cv::Mat::zeros(view.image, CV_8U);
  if (!inside.empty()) mask(inside).copyTo(cropped(inside));
  return cropped;
}

struct Person {
  Box box;
  float score;
  int index;
};

std::optional<Person> largest(std::vector<Person> people) {
  std::erase_if(people, [](const Person& person) {
    const Box& box = person.box;
    return !(box.width > 0 && box.height > 0 && std::isfinite(box.x + box.y + box.area()));
  });
  if (people.empty()) return std::nullopt;
  return std::ranges::max(people, {}, [](const Person& person) { return person.box.area(); });
}

std::vector<Person> without_duplicates(std::vector<Person> candidates) {
  std::ranges::stable_sort(candidates, std::greater(), &Person::score);
  std::vector<Person> people;
  for (const Person& candidate : candidates) {
    const auto same = [&](const Person& kept) {
      return overlap(kept.box, candidate.box) > kSameObjectOverlap;
    };
    if (std::ranges::none_of(people, same)) people.push_back(candidate);
  }
  return people;
}

cv::Mat largest_region(const cv::Mat& mask) {
  cv::Mat regions, centres;
  cv::Mat1i statistics;
  const int count = cv::connectedComponentsWithStats(mask, regions, statistics, centres);
  std::vector<Person> people;
  for (int i = 1; i < count; ++i) {
    if (statistics(i, cv::CC_STAT_AREA) < kLeastRegion * static_cast<double>(mask.total()))
      continue;
    people.push_back(
        {whole({statistics(i, cv::CC_STAT_WIDTH), statistics(i, cv::CC_STAT_HEIGHT)}), 1, i});
  }
  const std::optional<Person> person = largest(people);
  return person ? regions == person->index : cv::Mat::zeros(mask.size(), CV_8U);
}

bool holds_probabilities(const Tensor& tensor) {
  return std::ranges::all_of(tensor.values, [](float value) { return value >= 0 && value <= 1; });
}

// The planes of [1, classes, rows, columns], [1, rows, columns, classes] or [1, rows, columns].
std::vector<cv::Mat> planes_of(const Tensor& tensor) {
  const std::vector<int64_t>& shape = tensor.shape;
  if (shape.size() < 3 || shape.size() > 4 || shape[0] != 1 || tensor.values.empty()) {
    throw Error("not a segmenter: its output {} is {}", tensor.name, shape);
  }
  std::vector<cv::Mat> planes;
  if (shape.size() == 4 && shape[3] < std::min(shape[1], shape[2]) &&
      (shape[3] <= 2 || shape[3] == kPascalClasses || shape[1] == shape[2])) {
    cv::split(matrix(tensor, 0, shape[1], shape[2] * shape[3]).reshape(static_cast<int>(shape[3])),
              planes);
    return planes;
  }
  planes.resize(shape.size() == 3 ? 1 : shape[1]);
  for (size_t i = 0; i < planes.size(); ++i) planes[i] = plane(tensor, i);
  return planes;
}

// The log of the odds that each pixel shows class `person`.
cv::Mat log_odds(const std::vector<cv::Mat>& logits, int person) {
  cv::Mat others = cv::Mat::zeros(logits[0].size(), CV_32F), odds;
  for (int i = 0; i < std::ssize(logits); ++i) {
    if (i == person) continue;
    cv::exp(cv::min(logits[i] - logits[person], 30), odds);
    others += odds;
  }
  cv::log(others + 1e-13, odds);
  return -odds;
}

}  // namespace

cv::Mat Decoding::mask_rcnn(const std::vector<Tensor>& outputs, bool masks_fill_boxes) const {
  const auto find = [&outputs](size_t rank, bool whole_numbers, const char* what) {
    const auto found = std::ranges::find_if(outputs, [&](const Tensor& tensor) {
      return tensor.shape.size() == rank && (rank > 1 || tensor.whole_numbers == whole_numbers);
    });
    if (found == outputs.end()) throw Error("not a Mask R-CNN: no output holds {}", what);
    return &*found;
  };
  const Tensor& boxes = *find(2, false, "boxes [N, 4]");
  const Tensor& labels = *find(1, true, "labels [N]");
  const Tensor& scores = *find(1, false, "scores [N]");
  const Tensor& masks = *find(4, false, "masks [N, 1, rows, columns]");
  const int64_t count = labels.shape[0];
  if (boxes.shape != std::vector<int64_t>{count, 4} || scores.shape[0] != count ||
      masks.shape[0] != count || masks.shape[1] != 1) {
    throw Error("not a Mask R-CNN: {} labels come with boxes {}, scores {} and masks {}", count,
                boxes.shape, scores.shape, masks.shape);
  }
  std::vector<Person> people;
  for (int i = 0; i < count; ++i) {
    if (labels.values[i] != person_class.value_or(1) || !(scores.values[i] >= threshold)) continue;
    const float* corners = &boxes.values[4 * i];
    people.push_back({{corners[0], corners[1], corners[2] - corners[0], corners[3] - corners[1]},
                      scores.values[i],
                      i});
  }
  const std::optional<Person> person = largest(people);
  if (!person) return cv::Mat::zeros(image, CV_8U);
  const cv::Mat field = plane(masks, person->index);
  if (!masks_fill_boxes) return above(*this, field, whole(canvas), 0.5);
  return within(*this, above(*this, field, person->box, 0.5), person->box);
}

cv::Mat Decoding::yolo(const Tensor& candidates, const Tensor& prototypes) const {
  const auto weights = static_cast<int>(prototypes.shape.at(1));
  const int score_row = 4 + person_class.value_or(0);
  if (candidates.shape.at(1) <= score_row + weights ||
      candidates.shape[1] > candidates.shape.at(2)) {
    throw Error("not a YOLOv8 or YOLO11 segmenter with a class {}: its outputs are {} and {}",
                score_row - 4, candidates.shape, prototypes.shape);
  }
  const cv::Mat1f rows = plane(candidates, 0);
  std::vector<Person> people;
  for (int i = 0; i < rows.cols; ++i) {
    if (!(rows(score_row, i) >= threshold)) continue;
    people.push_back(
        {Box::around(rows(0, i), rows(1, i), rows(2, i), rows(3, i)), rows(score_row, i), i});
  }
  const std::optional<Person> person = largest(without_duplicates(people));
  if (!person) return cv::Mat::zeros(image, CV_8U);
  cv::Mat logits = cv::Mat::zeros(plane(prototypes, 0).size(), CV_32F);
  for (int k = 0; k < weights; ++k) {
    logits += rows(rows.rows - weights + k, person->index) * plane(prototypes, k);
  }
  return within(*this, above(*this, logits, whole(canvas), 0), person->box);
}

cv::Mat Decoding::semantic(const Tensor& classes) const {
  const std::vector<cv::Mat> planes = planes_of(classes);
  const auto count = static_cast<int>(planes.size());
  const int person = person_class.value_or(count == kPascalClasses ? kPascalPerson
                                           : count <= 2            ? 1
                                                                   : -1);
  if (count > 1 && (person < 0 || person >= count)) {
    throw Error("which of its {} classes is the person? Give --person-class 0 to {}", count,
                count - 1);
  }
  cv::Mat field = planes[count > 1 ? person : 0];
  double level = threshold;
  if (classes.whole_numbers && count == 1) {
    cv::Mat(planes[0] == person).convertTo(field, CV_32F, 1.0 / 255);
  } else if (!holds_probabilities(classes)) {
    if (count > 1) field = log_odds(planes, person);
    level = std::log(threshold / (1.0 - threshold));
  }
  // A model of 257 in and 33 out has its first and last outputs on the input's corner pixels.
  Box region = whole(canvas);
  if (field.cols > 1 && field.rows > 1 && (canvas.width - 1) % (field.cols - 1) == 0 &&
      (canvas.height - 1) % (field.rows - 1) == 0) {
    region = Box::around(region.centre_x(), region.centre_y(),
                         (region.width - 1) * field.cols / (field.cols - 1),
                         (region.height - 1) * field.rows / (field.rows - 1));
  }
  return largest_region(above(*this, field, region, level));
}

}  // namespace tagalong
