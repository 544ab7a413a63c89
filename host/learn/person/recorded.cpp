#include "host/learn/person/recorded.hpp"

#include <opencv2/imgproc.hpp>

#include "host/follow/person_tracker.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/parallel_reading.hpp"
#include "host/pose/pose_set.hpp"

namespace tagalong::learn {
namespace {

constexpr size_t kMostFrames = 5000;  // a longer recording is thinned evenly

std::optional<Truth> from_label(const PoseLabel& label, const Camera& camera) {
  const auto [x, y, z, phi] = label;
  if (x < 0.3F) return {};
  const float turn = phi - std::atan2(y, x);
  const float scale = camera.project({x, y, z - 0.05F}).y - camera.project({x, y, z + 0.05F}).y;
  return Truth{{0, camera.project({x, y, z}), 10 * scale, std::cos(turn), std::sin(turn)}};
}

std::optional<Truth> from_mask(const Figure& figure, float height,
                               const network::PersonFile& model) {
  constexpr float kAgreement = 1.25F;  // beyond it the person sits, or is partly hidden
  const cv::Mat mask = figure.alpha > 127;
  const cv::Rect outline = cv::boundingRect(mask);
  if (outline.empty() || outline.y == 0) return {};
  const cv::Size size = mask.size();
  network::OwnedPersonDetector detector(model, camera_or_usual({}, size.width, size.height));
  network::Mark mark;
  mark.scale =
      std::max(standing_scale(mask), std::min(outline.width / 0.6F, 1.0F * outline.height));
  for (int pass = 0; pass < 3; ++pass) {
    mark.head = head_under(mask, mark.scale);
    mark = detector.refine(view_of(figure.grey), mark);
  }
  const float standing = standing_scale(mask);
  const bool whole = outline.br().y < size.height &&
                     math::within(standing / mark.scale, 1 / kAgreement, kAgreement);
  if (whole) mark.scale = standing;
  mark.head = head_under(mask, mark.scale);
  mark.scale *= network::kNominalHeight / height;
  return Truth{mark, 0.7F, whole ? 1 : 0.2F, 0.2F, 0.2F};
}

std::vector<PoseRecord> unlabelled_records(const PoseData& data) {
  std::vector<PoseRecord> records;
  for (const fs::path& image : list_images(data.path)) {
    PoseRecord& record = records.emplace_back();
    record.image = image;
    record.mask =
        mask_path(image, data.path, data.masks.empty() ? data.path / kMasksFolder : data.masks);
  }
  return records;
}

}  // namespace

std::vector<Figure> read_recording(const PoseData& data, std::optional<float> height,
                                   const network::PersonFile& model) {
  const bool labelled = fs::exists(data.table());
  if (!labelled && !fs::is_directory(data.path)) throw Error("{}: no such folder", data.path);
  if (!labelled && !height)
    throw UsageError("{} has no {}, so give the person's --height", data.path, kLabelsFile);
  const std::vector<PoseRecord> records = labelled ? data.records() : unlabelled_records(data);
  std::vector<std::optional<Figure>> read(std::min(records.size(), kMostFrames));
  read_in_parallel("recording", read.size(), [&](size_t i) {
    const PoseRecord& record = records[i * records.size() / read.size()];
    Figure figure{read_grey(record.image), {}, {}};
    const cv::Size size = figure.grey.size();
    if (fs::exists(record.mask)) figure.alpha = read_mask(record.mask, size);
    if (!figure.alpha.empty() && cv::countNonZero(figure.alpha) == 0) figure.alpha = cv::Mat();
    std::optional<Truth> truth;
    if (labelled) {
      truth = from_label(record.label, data.camera_choice().resolve(size.width, size.height));
    } else if (!figure.alpha.empty()) {
      truth = from_mask(figure, height.value_or(0), model);
    }
    if (!truth || !usable(truth->mark, size)) return;
    figure.truth = *truth;
    read[i] = trimmed(figure);
  });
  std::vector<Figure> figures;
  for (const std::optional<Figure>& figure : read) {
    if (figure) figures.push_back(*figure);
  }
  if (figures.empty()) {
    throw Error("{}: no frame shows a head within reach{}", data.path,
                labelled ? "; check --camera" : " under a mask; `tagalong masks` makes them");
  }
  return figures;
}

std::optional<float> implied_height(const std::vector<Figure>& figures,
                                    const network::PersonFile& model) {
  constexpr size_t kEnough = 100;
  std::vector<float> heights;
  for (size_t i = 0; i < figures.size(); i += figures.size() / kEnough + 1) {
    const Figure& figure = figures[i];
    network::OwnedPersonDetector detector(model,
                                          camera_or_usual({}, figure.grey.cols, figure.grey.rows));
    network::Mark mark = figure.truth.mark;
    for (int pass = 0; pass < 3; ++pass) mark = detector.refine(view_of(figure.grey), mark);
    if (mark.evidence > 0)
      heights.push_back(network::kNominalHeight * mark.scale / figure.truth.mark.scale);
  }
  if (heights.empty()) return {};
  std::ranges::sort(heights);
  return heights[heights.size() / 2];
}

}  // namespace tagalong::learn
