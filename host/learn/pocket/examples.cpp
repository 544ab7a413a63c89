#include "host/learn/pocket/examples.hpp"

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "host/io/csv.hpp"
#include "host/io/images.hpp"
#include "host/io/progress.hpp"
#include "host/report/sheet.hpp"

namespace tagalong::learn {
namespace {

// A window's height and landmarks on an adult, in metres, as the stereoboard labels frame them.
constexpr float kWindow = 0.5F, kStature = 1.72F;
constexpr float kCrownBelowTop = 0.1F, kEyesBelowTop = 0.21F;
constexpr float kEyesToShoulders = 0.21F, kShouldersToHips = 0.5F;

// Past twice the window's size, more pixels only cost memory and time.
void shrink_to_fit(Example& example, const HogLayout& layout) {
  float smallest = example.people.empty() ? example.image.rows / 4.0F : INFINITY;
  for (const Box& box : example.people) smallest = std::min(smallest, box.height);
  if (smallest > 2 * layout.window_height) example.resize(2 * layout.window_height / smallest);
}

bool mostly_inside(const Box& box, const cv::Mat& image) {
  return shared_area(box, bounds_of(view_of(image))) >= box.area() / 2;
}

Box window_at(float centre_x, float top, float height, const HogLayout& layout) {
  const float width = height * layout.window_width / layout.window_height;
  return {centre_x - width / 2, top, width, height};
}

std::optional<cv::Point2f> midpoint(const Csv::Row& row, const std::string& joint,
                                    bool needs_both) {
  cv::Point2f sum;
  int count = 0;
  for (const std::string& name : {"l_" + joint, "r_" + joint}) {
    if (row.number_or_empty(name + "_v").value_or(0) == 0) continue;
    sum += cv::Point2f(cv::Point2d(row.number(name + "_x"), row.number(name + "_y")));
    ++count;
  }
  return count >= (needs_both ? 2 : 1) ? std::optional(sum / count) : std::nullopt;
}

std::optional<Box> window_from_keypoints(const Csv::Row& row, const HogLayout& layout) {
  const auto shoulders = midpoint(row, "shoulder", true);
  const auto eyes = midpoint(row, "eye", false);
  auto head = midpoint(row, "ear", true);
  // In profile, the head's middle lies between the one ear and the eyes.
  if (const auto ear = midpoint(row, "ear", false); !head && ear) {
    head = eyes ? (*ear * 2 + *eyes) / 3 : *ear;
  }
  if (!head || !shoulders) return {};
  const cv::Point2f neck = *shoulders - *head;
  if (neck.y < 1.5F * std::abs(neck.x)) return {};
  float per_metre = neck.y / kEyesToShoulders;
  if (const auto hips = midpoint(row, "hip", true)) {
    const float by_trunk = (hips->y - shoulders->y) / kShouldersToHips;
    if (!math::within(by_trunk / per_metre, 0.7F, 1.5F)) return {};
    per_metre = (per_metre + 2 * by_trunk) / 3;
  }
  return window_at(head->x, head->y - kEyesBelowTop * per_metre, kWindow * per_metre, layout);
}

std::optional<Box> window_from_outline(const cv::Mat& mask, const HogLayout& layout) {
  const cv::Rect body = cv::boundingRect(mask);
  if (body.height < 2 * body.width || body.height < 20) return {};
  const cv::Moments head = cv::moments(mask.rowRange(body.y, body.y + body.height / 10), true);
  const float per_metre = body.height / kStature;
  return window_at(static_cast<float>(head.m10 / head.m00) + 0.5F,
                   body.y - kCrownBelowTop * per_metre, kWindow * per_metre, layout);
}

cv::Mat read_mask(const std::filesystem::path& path, const cv::Mat& image) {
  cv::Mat mask = read_grey(path);
  if (mask.size() != image.size()) throw Error("{}: the mask is not the size of its image", path);
  return mask;
}

}  // namespace

void Example::resize(double factor) {
  const cv::Size size(std::max(1, cvRound(image.cols * factor)),
                      std::max(1, cvRound(image.rows * factor)));
  const float across = static_cast<float>(size.width) / image.cols;
  const float down = static_cast<float>(size.height) / image.rows;
  for (Box& box : people)
    box = {box.x * across, box.y * down, box.width * across, box.height * down};
  image = resized(image, size);
  if (!mask.empty()) mask = resized(mask, size);
}

void Example::mirror() {
  for (Box& box : people) box.x = image.cols - box.x - box.width;
  cv::flip(cv::Mat(std::move(image)), image, 1);
  if (!mask.empty()) cv::flip(cv::Mat(std::move(mask)), mask, 1);
}

Example load_example(const LabelledImage& labelled, const HogLayout& layout) {
  if (labelled.head) throw Error("{}: training needs boxes, not head points", labelled.place);
  Example example{read_grey(labelled.file), {}, {}};
  for (const Box& box : labelled.boxes) {
    if (!mostly_inside(box, example.image) || box.height < 4) {
      throw Error("{}: the box is under 4 pixels tall, or mostly outside the {}x{} image",
                  labelled.place, example.image.cols, example.image.rows);
    }
    example.people.push_back(window_at(box.centre_x(), box.y, box.height, layout));
  }
  if (!labelled.mask.empty()) {
    cv::normalize(read_mask(labelled.mask, example.image), example.mask, 255, 0, cv::NORM_INF);
  }
  shrink_to_fit(example, layout);
  return example;
}

std::vector<Example> load_people(const std::filesystem::path& folder, const HogLayout& layout) {
  const Csv table(folder / "people.csv", {"image", "instance"});
  std::vector<Example> examples;
  Progress progress("reading people", table.rows().size());
  for (const Csv::Row& row : table.rows()) {
    progress.advance();
    std::optional<Box> window = window_from_keypoints(row, layout);
    const bool has_mask = !row.text("mask").empty();
    // Without keypoints, an outline is trusted only where it is the subject of the photo.
    const bool outline_only =
        has_mask && row.number("instance") == 1 && !midpoint(row, "shoulder", false);
    if (!window && !outline_only) continue;
    Example example{read_grey(row.path("image")), {}, {}, false};
    if (has_mask)
      example.mask = read_mask(row.path("mask"), example.image) == row.number("instance");
    if (!window) window = window_from_outline(example.mask, layout);
    if (!window || window->height < 0.8F * layout.window_height ||
        !mostly_inside(*window, example.image))
      continue;
    example.people = {*window};
    shrink_to_fit(example, layout);
    examples.push_back(std::move(example));
  }
  if (examples.empty())
    throw Error("{}: nobody in it is upright and large enough", folder / "people.csv");
  return examples;
}

}  // namespace tagalong::learn
