#include "host/pose/labelling.hpp"

#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/base/math.hpp"
#include "host/io/error.hpp"
#include "host/report/sheet.hpp"

namespace tagalong {
namespace {

constexpr double kHeadRadius = 0.12;
constexpr double kNearest = 0.1;
constexpr size_t kMaxTiles = 48;

BodyPose mounted(const BodyPose& body, const Mount& mount) {
  return body.attached(cv::Vec3d(mount.offset.data()),
                       mount.heading_degrees * std::numbers::pi / 180);
}

// Where a point, along the camera's axes, is in the picture.
std::optional<cv::Point2d> seen_at(const Camera& camera, const cv::Vec3f& point) {
  if (point[0] < kNearest) return std::nullopt;
  const Pixel pixel = camera.project({point[0], point[1], point[2]});
  if (!math::within(pixel.x / camera.width, 0.0F, 1.0F) ||
      !math::within(pixel.y / camera.height, 0.0F, 1.0F)) {
    return std::nullopt;
  }
  // Far off the axis a lens polynomial folds back into the picture.
  const Vector3 ray = camera.ray(pixel);
  if (std::hypot(ray.y - point[1] / point[0], ray.z - point[2] / point[0]) > 0.2)
    return std::nullopt;
  return cv::Point2d(pixel.x, pixel.y);
}

cv::Mat tile_of(const cv::Mat& frame, const Camera& camera, const cv::Vec3d& head,
                const PoseLabel& label) {
  const cv::Size size = tile_size(frame.size());
  cv::Mat tile = captioned(resized(frame, size), to_string(label));
  if (const std::optional<cv::Point2d> pixel = seen_at(camera, head)) {
    const double scale = 1.0 * size.width / frame.cols;
    const double radius = kHeadRadius * camera.fx / head[0] * scale;
    // The line shows the facing as from above, so towards the camera is down.
    const cv::Point2d facing(std::sin(label[kPosePhi]), std::cos(label[kPosePhi]));
    cv::circle(tile, *pixel * scale, cvRound(radius), kMarkColour, 1, cv::LINE_AA);
    cv::line(tile, *pixel * scale + facing * radius, *pixel * scale + facing * (radius + 12),
             kMarkColour, 1, cv::LINE_AA);
  }
  return tile;
}

// Keeps between half and all of kMaxTiles, evenly spread over however many are offered.
class Preview {
 public:
  bool wants_next() { return offered_++ % stride_ == 0; }

  void add(const cv::Mat& tile) {
    tiles_.push_back(tile);
    if (tiles_.size() <= kMaxTiles) return;
    for (size_t i = 0; 2 * i < tiles_.size(); ++i) tiles_[i] = tiles_[2 * i];
    tiles_.resize(kMaxTiles / 2 + 1);
    stride_ *= 2;
  }

  cv::Mat sheet() const { return contact_sheet(tiles_, 8); }

 private:
  std::vector<cv::Mat> tiles_;
  size_t offered_ = 0;
  size_t stride_ = 1;
};

}  // namespace

PoseLabel relative_pose(const BodyPose& camera, const BodyPose& head) {
  const cv::Vec3f place =
      BodyPose{camera.position, rotation_by_yaw(camera.yaw())}.local(head.position);
  const double phi = wrapped_angle(head.yaw() - camera.yaw() - std::numbers::pi);
  return {place[0], place[1], place[2], static_cast<float>(phi)};
}

Labelled label_recording(const Recording& recording, const Camera& camera, const MotionTrack& drone,
                         const MotionTrack& person, const LabellingSettings& settings,
                         ClipWriter& writer) {
  const double start = std::max(drone.start(), person.start());
  const double end = std::min(drone.end(), person.end());
  double first_time = 0, last_time = 0;
  Labelled result;
  Preview preview;
  recording.play("frames", [&](const cv::Mat& frame, size_t index, double time) {
    last_time = time + settings.clock_offset;
    if (index == 0) first_time = last_time;
    if (index % settings.every != 0) return;
    const std::optional<BodyPose> drone_body = drone.at(last_time),
                                  person_body = person.at(last_time);
    if (!drone_body || !person_body) {
      ++(math::within(last_time, start, end) ? result.in_dropouts : result.outside_tracks);
      return;
    }
    const BodyPose eye = mounted(*drone_body, settings.camera);
    const BodyPose head = mounted(*person_body, settings.head);
    const cv::Vec3d seen = eye.local(head.position);
    if (cv::norm(seen) > kMaxLabelMetres) {
      throw Error(
          "frame {}: the person is {:.0f} m from the drone; give --length-unit if the tracks are "
          "not in metres",
          index, cv::norm(seen));
    }
    if (!settings.keep_out_of_view && !seen_at(camera, seen)) {
      ++result.out_of_view;
      return;
    }
    const PoseLabel label = relative_pose(eye, head);
    writer.add(frame, index, last_time - first_time, label);
    if (preview.wants_next()) preview.add(tile_of(frame, camera, seen, label));
    ++result.kept;
  });
  if (result.kept == 0 && result.out_of_view > 0) {
    throw Error("the tracks never put the head in the picture; check --up and --camera-heading");
  }
  if (result.kept == 0) {
    throw Error(
        "no frame has both poses: the frames run from {:.3f} to {:.3f} s, the drone from {:.3f} to "
        "{:.3f} and the person from {:.3f} to {:.3f}; check --offset and --max-gap",
        first_time, last_time, drone.start(), drone.end(), person.start(), person.end());
  }
  result.preview = preview.sheet();
  return result;
}

}  // namespace tagalong
