#include "core/follow/box_perceiver.hpp"

namespace tagalong {
namespace {

// A stereo depth this far beyond the box's own has matched the wall behind the person.
constexpr float kMostBeyondBox = 1.5F;

}  // namespace

Status BoxPerceiver::init(Tracker* tracker, const Camera& camera, const RangeSettings& settings,
                          Arena& arena) {
  tracker_ = tracker;
  camera_ = camera;
  settings_ = settings;
  box_height_ = settings.detected_height;
  const Status memory = ranger_.init(arena);
  if (const Status status = camera.check(); !status.ok()) return status;
  if (!math::within(settings.detected_height, 0.0F, 3.0F) ||
      !math::within(settings.given_height, 0.0F, 3.0F) ||
      !math::within(settings.start_distance, 0.2F, 100.0F)) {
    return Status::refused("the box height must be up to 3 m, and the start distance 0.2 to 100 m");
  }
  const StereoRig& rig = settings.rig;
  if (!math::within(rig.baseline, 0.0F, 2.0F) || !math::is_finite(rig.offset_x + rig.offset_y)) {
    return Status::refused("the stereo baseline must be up to 2 m, and its offset finite");
  }
  if (settings.fixed_scale && rig.baseline == 0) {
    return Status::refused(
        "a box of fixed size gives no range, so it needs a calibrated stereo pair");
  }
  return memory;
}

Status BoxPerceiver::start(const GreyView& image, const Box& box) {
  const Status status = tracker_->start(image, box);
  if (status.ok()) box_height_ = settings_.given_height;
  return status;
}

// 0 when there is none to trust.
float BoxPerceiver::stereo_depth(const Frame& frame, const Box& box) {
  constexpr float kLeastDisparity = 0.5F;
  const StereoRig& rig = settings_.rig;
  if (rig.baseline == 0) return 0;
  const float disparity = ranger_.disparity(frame, box, rig.offset_x, rig.offset_y);
  return disparity >= kLeastDisparity ? camera_.fx * rig.baseline / disparity : 0;
}

Sighting BoxPerceiver::perceive(const Frame& frame) {
  const GreyView& image = frame.image;
  if (!image.valid() || image.width != camera_.width || image.height != camera_.height) return {};
  return sighting_of(frame, tracker_->update(image));
}

Sighting BoxPerceiver::sighting_of(const Frame& frame, const Track& track) {
  Sighting sighting;
  sighting.confidence = track.confidence;
  if (!track.found) return sighting;

  const Box& box = track.box;
  const float height_at_one_metre =
      camera_.ray({box.centre_x(), box.y}).z - camera_.ray({box.centre_x(), box.y + box.height}).z;
  if (!(height_at_one_metre > 0)) return sighting;
  const float by_stereo = stereo_depth(frame, box);
  if (settings_.fixed_scale && by_stereo == 0) return sighting;
  if (box_height_ == 0) {
    box_height_ = (by_stereo > 0 ? by_stereo : settings_.start_distance) * height_at_one_metre;
  }
  const float by_box = box_height_ / height_at_one_metre;
  const bool use_stereo = by_stereo > 0 && by_stereo < kMostBeyondBox * by_box;
  const float depth = use_stereo ? by_stereo : by_box;
  const Vector3 ray = camera_.ray({box.centre_x(), box.centre_y()});

  sighting.found = true;
  sighting.box = box;
  sighting.position = {depth, depth * ray.y, depth * ray.z};
  sighting.range_source = use_stereo ? RangeSource::kStereo : RangeSource::kBoxHeight;
  return sighting;
}

}  // namespace tagalong
