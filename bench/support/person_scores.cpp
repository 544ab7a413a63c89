#include "bench/support/person_scores.hpp"

#include <opencv2/imgproc.hpp>

#include "host/io/box_labels.hpp"
#include "host/io/csv.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/pose/labels.hpp"
#include "host/pose/random.hpp"
#include "host/report/sheet.hpp"

namespace tagalong::bench {
namespace {

using network::OwnedPersonDetector;
using network::PersonFile;

Camera preset(const char* name, cv::Size size = {160, 96}) {
  return CameraChoice{name, {}}.resolve(size.width, size.height);
}

cv::Mat pasted(const Csv::Row& cut_out, const cv::Mat& room, float distance, cv::RNG& random) {
  const double zoom = 90 / distance / cut_out.number("px_per_m");
  const cv::Mat photo = read_grey(cut_out.path("file"));
  const cv::Size size(cvRound(photo.cols * zoom), cvRound(photo.rows * zoom));
  cv::Mat alpha;
  cv::Mat(resized(read_grey(cut_out.path("mask")) > 0, size)).convertTo(alpha, CV_32F, 1 / 255.0);
  cv::Mat frame =
      resized(room(cv::Rect(0, 0, room.cols, std::min(room.rows, room.cols * 3 / 5))), {160, 96});
  const cv::Rect place({80 - size.width / 2, random.uniform(8, 36)}, size);
  const cv::Rect seen = place & cv::Rect(0, 0, 160, 96);
  const cv::Rect part = seen - place.tl();
  cv::blendLinear(resized(photo, size)(part), frame(seen), alpha(part), 1 - alpha(part),
                  frame(seen));
  return frame;
}

}  // namespace

FlorenceScores score_on_florence(const PersonFile& model, const fs::path& data) {
  OwnedPersonDetector detector(model, preset("himax"));
  const std::vector<PoseRecord> records = PoseData{data / "florence", {}, {}, {}}.records();
  double position = 0, facing = 0;
  std::vector<double> ratios;
  for (const PoseRecord& record : records) {
    const Sighting seen = detector.perceive({view_of(read_grey(record.image)), {}});
    const auto [x, y, z, phi] = record.label;
    position +=
        seen.found ? std::hypot(seen.position.x - x, seen.position.y - y, seen.position.z - z) : 1;
    if (!seen.found) continue;
    facing += std::abs(wrapped_angle(seen.facing - phi));
    ratios.push_back(seen.position.x / x);
  }
  std::ranges::sort(ratios);
  const auto views = static_cast<double>(records.size()),
             found = static_cast<double>(ratios.size());
  return {position / views, 1 - found / views, facing / found,
          ratios.empty() ? NAN : ratios[ratios.size() / 2]};
}

double score_facing(const PersonFile& model, const fs::path& data, float distance) {
  constexpr int kRoomsEach = 10;
  OwnedPersonDetector detector(model, preset("himax"));
  const Csv cut_outs(data / "nicr_cutouts/labels.csv", {"file", "phi", "mask", "px_per_m"});
  // Training leaves this folder out.
  const std::vector<fs::path> rooms = list_images(data / "backgrounds/indoor/store");
  cv::RNG random = random_for({1});
  double error = 0;
  for (const Csv::Row& cut_out : cut_outs.rows()) {
    for (int i = 0; i < kRoomsEach; ++i) {
      const cv::Mat room = read_grey(rooms[random(static_cast<unsigned>(rooms.size()))]);
      const Sighting seen =
          detector.perceive({view_of(pasted(cut_out, room, distance, random)), {}});
      error +=
          seen.found ? std::abs(wrapped_angle(seen.facing - cut_out.number("phi"))) : math::kPi / 2;
    }
  }
  return error / static_cast<double>(kRoomsEach * cut_outs.rows().size());
}

double score_heads_found(const PersonFile& model, const fs::path& data) {
  OwnedPersonDetector detector(model, preset("stereoboard", {128, 96}));
  double frames = 0, found = 0;
  for (const LabelledImage& truth : read_box_labels(data / "stereoboard")) {
    if (truth.boxes.empty()) continue;
    const network::Marks people = detector.detect(view_of(read_grey(truth.file)));
    const Pixel head = people.list[0].head;
    ++frames;
    if (people.count > 0 &&
        shared_area(truth.boxes[0], Box::around(head.x, head.y, 0.01F, 0.01F)) > 0)
      ++found;
  }
  return found / frames;
}

double score_false_alarms(const PersonFile& model, const fs::path& data) {
  const std::vector<fs::path> files = list_images(data / "himax_backgrounds/frames");
  const auto alarms = std::ranges::count_if(files, [&](const fs::path& file) {
    const cv::Mat image = read_grey(file);
    return OwnedPersonDetector(model, preset("himax", image.size())).detect(view_of(image)).count >
           0;
  });
  return static_cast<double>(alarms) / static_cast<double>(files.size());
}

}  // namespace tagalong::bench
