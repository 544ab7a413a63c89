#include "host/learn/framer/subjects.hpp"

#include <opencv2/imgproc.hpp>
#include <optional>

#include "host/io/csv.hpp"
#include "host/io/images.hpp"

namespace tagalong::learn {
namespace {

constexpr float kLongestSide = 88;  // px of a box, as it is kept
constexpr int kSizes = 4;

std::optional<cv::Point2f> keypoint(const Csv::Row& row, const std::string& name) {
  if (row.number_or_empty(name + "_v").value_or(0) == 0) return {};
  return cv::Point2f(cv::Point2d(row.number(name + "_x"), row.number(name + "_y")));
}

// From the hairline to the chin. The ears and eyes lie half way down, and span its width.
std::optional<Box> head_from_keypoints(const Csv::Row& row) {
  const auto left = keypoint(row, "l_shoulder");
  const auto right = keypoint(row, "r_shoulder");
  std::vector<cv::Point2f> points;
  for (const char* name : {"l_ear", "r_ear", "l_eye", "r_eye", "nose"}) {
    if (const auto point = keypoint(row, name)) points.push_back(*point);
  }
  const int ears = (keypoint(row, "l_ear") ? 1 : 0) + (keypoint(row, "r_ear") ? 1 : 0);
  if (!left || !right || ears == 0 || points.size() < 2) return {};
  const auto [first, last] = std::ranges::minmax(points, {}, &cv::Point2f::x);
  const auto level = static_cast<float>(cv::mean(points)[1]);
  const float neck = (left->y + right->y) / 2 - level;
  const float width = (last.x - first.x) * (ears == 2 ? 1.05F : 1.3F);
  if (width < 0.45F * neck || neck < 0.4F * width) return {};  // bowed, or lying down
  const float height = 0.9F * width + 0.35F * neck;
  return Box::around((first.x + last.x) / 2, level, width, height);
}

// Of somebody who stands upright and is seen whole.
Box head_from_mask(const cv::Mat& mask, const Box& body) {
  const float height = 0.125F * body.height;
  const cv::Rect band(0, cvRound(body.y), mask.cols, cvCeil(0.7F * height));
  const cv::Moments top = cv::moments(mask(band & cv::Rect({}, mask.size())), true);
  return Box::around(static_cast<float>(top.m10 / std::max(top.m00, 1.0)) + 0.5F,
                     body.y + 0.6F * height, 0.8F * height, height);
}

Subject cut(const cv::Mat& photo, const cv::Mat& mask, const Box& box) {
  const Box around = box.scaled(3);
  const cv::Rect kept = cv::Rect(cv::Rect2f(around.x, around.y, around.width, around.height)) &
                        cv::Rect({}, photo.size());
  const float scale = std::min(1.0F, kLongestSide / std::max(box.width, box.height));
  Subject subject;
  subject.box = {(box.x - kept.x) * scale, (box.y - kept.y) * scale, box.width * scale,
                 box.height * scale};
  const auto shrink = [&](const cv::Mat& image, std::vector<cv::Mat>& sizes) {
    for (int i = 0; i < kSizes; ++i) {
      const double factor = scale / static_cast<double>(1 << i);
      cv::resize(image(kept), sizes.emplace_back(), {}, factor, factor, cv::INTER_AREA);
    }
  };
  shrink(photo, subject.photo);
  if (!mask.empty()) shrink(mask, subject.mask);
  return subject;
}

}  // namespace

Subjects read_subjects(const std::filesystem::path& table) {
  const Csv csv(table, {"image", "mask", "instance", "x0", "y0", "x1", "y1"});
  Subjects subjects;
  for (const Csv::Row& row : csv.rows()) {
    const cv::Mat photo = read_grey(row.path("image"));
    const auto at = [&](const char* column) { return static_cast<float>(row.number(column)); };
    const Box body{at("x0"), at("y0"), at("x1") - at("x0"), at("y1") - at("y0")};
    cv::Mat mask;
    if (!row.text("mask").empty()) mask = read_grey(row.path("mask")) == row.number("instance");
    if (!mask.empty() && mask.size() != photo.size()) {
      throw Error("{}: the mask is not the size of the image", row.place());
    }
    const auto usable = [&](const Box& box, float least) {
      return box.width >= least && shared_area(box, bounds_of(view_of(photo))) > 0.8F * box.area();
    };
    const bool solid = !mask.empty() && cv::countNonZero(mask) > 0.25F * body.area();
    const bool has_legs = keypoint(row, "l_knee") || keypoint(row, "r_knee");
    const bool has_keypoints = keypoint(row, "l_shoulder") || keypoint(row, "r_shoulder");
    const bool standing = !has_keypoints && body.height > 2 * body.width && body.height > 150;
    if (solid && usable(body, 12) && body.height > 0.9F * body.width && (has_legs || standing)) {
      subjects.bodies.push_back(cut(photo, mask, body));
    }
    const auto head = solid && standing ? head_from_mask(mask, body) : head_from_keypoints(row);
    if (head && usable(*head, 11)) subjects.heads.push_back(cut(photo, mask, *head));
  }
  if (subjects.bodies.empty() || subjects.heads.empty()) {
    throw Error("{}: needs people with masks who are seen from head to knee", table.string());
  }
  return subjects;
}

}  // namespace tagalong::learn
