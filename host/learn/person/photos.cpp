#include "host/learn/person/photos.hpp"

#include <opencv2/imgproc.hpp>
#include <optional>
#include <set>

#include "host/io/csv.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/parallel_reading.hpp"

namespace tagalong::learn {
namespace {

using Point = std::optional<cv::Point2f>;

constexpr float kShoulders = 0.335F;  // m between the two keypoints

Point keypoint(const Csv::Row& row, const std::string& name) {
  if (row.number_or_empty(name + "_v").value_or(0) == 0) return {};
  return cv::Point2d(row.number(name + "_x"), row.number(name + "_y"));
}

struct Pair {
  Pair(const Csv::Row& row, const std::string& name)
      : left(keypoint(row, "l_" + name)), right(keypoint(row, "r_" + name)) {}
  bool both() const { return left && right; }
  Point middle() const { return both() ? (*left + *right) / 2 : left ? left : right; }

  Point left;
  Point right;
};

// Perspective only shortens a limb, so the longer ones tell the scale best.
std::optional<float> scale_of(const Csv::Row& row, const cv::Point2f& head) {
  std::vector<float> scales;
  const auto measure = [&](const Point& a, const Point& b, float metres) {
    if (a && b) scales.push_back(static_cast<float>(cv::norm(*a - *b)) / metres);
  };
  const Pair shoulders(row, "shoulder"), hips(row, "hip"), elbows(row, "elbow"), knees(row, "knee"),
      ankles(row, "ankle");
  measure(shoulders.left, shoulders.right, kShoulders);
  measure(head, shoulders.middle(), 0.2F);
  measure(head, hips.middle(), 0.7F);
  for (const auto side : {&Pair::left, &Pair::right}) {
    measure(shoulders.*side, hips.*side, 0.51F);
    measure(shoulders.*side, elbows.*side, 0.29F);
    measure(hips.*side, knees.*side, 0.4F);
    measure(knees.*side, ankles.*side, 0.4F);
  }
  if (scales.size() < 2) return {};
  std::ranges::sort(scales);
  return scales[scales.size() * 2 / 3];
}

Point head_of(const Csv::Row& row) {
  const Pair ears(row, "ear"), eyes(row, "eye");
  const Point ear = ears.middle(), face = eyes.middle();
  if (ears.both() || !face) return ear;
  // A lone ear lies on the middle of a profile, and moves off it as the second eye comes round.
  return ear ? *ear + (*face - *ear) * (eyes.both() ? 0.4F : 0.15F) : face;
}

std::optional<Truth> from_keypoints(const Csv::Row& row) {
  const Pair shoulders(row, "shoulder");
  if (!shoulders.both()) return {};
  const cv::Point2f neck = (*shoulders.left + *shoulders.right) / 2;
  const cv::Point2f hips = Pair(row, "hip").middle().value_or(neck + cv::Point2f(0, 1e-3F));
  if (std::abs(hips.x - neck.x) > 0.6F * (hips.y - neck.y)) return {};
  const Point seen = head_of(row);
  // From behind, a head often has no keypoint at all.
  if (!seen && (shoulders.left->x > shoulders.right->x || hips.y < neck.y + 1)) return {};
  const cv::Point2f head = seen.value_or(neck - 0.38F * (hips - neck));
  const std::optional<float> scale = scale_of(row, head);
  if (!scale || head.y > neck.y) return {};

  const float toward = std::clamp(
      1.08F * (shoulders.left->x - shoulders.right->x) / (kShoulders * *scale), -1.0F, 1.0F);
  // The nose tells which way a narrowed chest has turned.
  const Point nose = keypoint(row, "nose");
  const float lean = nose ? std::clamp((nose->x - head.x) / (0.07F * *scale), -1.0F, 1.0F) : 0;
  const float rightward = lean * std::max(std::sqrt(1 - toward * toward), 0.25F);
  return Truth{{0, {head.x, head.y}, *scale, toward, rightward},
               seen ? 0.7F : 0.2F,
               0.6F,
               0.7F,
               nose ? 0.4F : 0.1F};
}

Truth from_outline(const cv::Mat& mask) {
  // Posed photos have heels, long legs and a low camera, which all shrink the upper body's share.
  constexpr float kPosed = 0.95F;
  const float scale = kPosed * standing_scale(mask);
  return {{0, head_under(mask, scale), scale, 0.9F, 0}, 0.7F, 1, 0.15F, 0};
}

std::optional<Figure> read_figure(const Csv::Row& row, bool has_keypoints) {
  std::optional<Truth> truth = has_keypoints ? from_keypoints(row) : std::nullopt;
  const bool masked = !row.text("mask").empty();
  if (has_keypoints ? !truth : !masked) return {};
  Figure figure{read_grey(row.path("image")), {}, {}};
  if (masked) {
    figure.alpha = read_grey(row.path("mask")) == row.number_or_empty("instance").value_or(1);
    if (figure.alpha.size() != figure.grey.size())
      throw Error("{}: the mask and the image differ in size", row.place());
    if (cv::countNonZero(figure.alpha) == 0) return {};
  }
  figure.truth = truth ? *truth : from_outline(figure.alpha);
  if (!usable(figure.truth.mark, figure.grey.size())) return {};
  if (masked) cv::GaussianBlur(figure.alpha, figure.alpha, {3, 3}, 0.6);
  return trimmed(figure);
}

}  // namespace

Photos read_photos(const fs::path& folder) {
  const Csv table(folder / "people.csv", {"image"});
  const std::vector<Csv::Row>& rows = table.rows();
  // A set with keypoints shows people in any pose, so its other outlines give no scale.
  std::set<std::string_view> sets_with_keypoints;
  for (const Csv::Row& row : rows) {
    if (keypoint(row, "l_shoulder")) sets_with_keypoints.insert(row.text("set"));
  }
  const auto has_keypoints = [&](size_t i) {
    return sets_with_keypoints.contains(rows[i].text("set"));
  };
  std::vector<std::optional<Figure>> figures(rows.size());
  read_in_parallel("people", rows.size(),
                   [&](size_t i) { figures[i] = read_figure(rows[i], has_keypoints(i)); });
  Photos photos;
  for (size_t i = 0; i < rows.size(); ++i) {
    const std::optional<Figure>& figure = figures[i];
    if (!figure) continue;
    const bool frontal = figure->truth.mark.toward > 0.5F;
    (!has_keypoints(i) ? photos.standing
     : frontal         ? photos.frontal
                       : photos.turned)
        .push_back(*figure);
  }
  return photos;
}

}  // namespace tagalong::learn
