#include "host/follow/chosen_perceiver.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/follow/witness.hpp"
#include "host/follow/person_tracker.hpp"

namespace tagalong {

Camera PerceiverChoice::camera_for(const CameraChoice& given, int width, int height) const {
  if (pose_model) return pose_model->camera_for(given, width, height);
  if (name == "pose") throw UsageError("--tracker pose needs --model");
  if (name == "person" && !given.given() && width == 160 && height == 96)
    return network::frontnet_camera(width, height);
  // The detector's own camera is the stereoboard.
  const bool own_camera = !given.given() && width == 128 && height == 96;
  return (own_camera ? CameraChoice{"stereoboard", {}} : given).resolve(width, height);
}

ChosenPerceiver::ChosenPerceiver(const PerceiverChoice& choice, const Camera& camera,
                                 const std::string& source) {
  if (choice.name == "person") {
    choose_person(choice, camera);
  } else if (choice.name == "pose") {
    choose_pose_network(choice, camera);
  } else if (std::ranges::count(kTrackerNames, choice.name) > 0) {
    choose_tracker(choice, camera, source);
  } else {
    throw UsageError("unknown tracker {:?}; choose from {}", choice.name,
                     fmt::join(kPerceiverNames, ", "));
  }
}

void ChosenPerceiver::choose_tracker(const PerceiverChoice& choice, const Camera& camera,
                                     const std::string& source) {
  tracker_ = std::make_unique<ChosenTracker>(choice.name, choice.tracker);
  first_box_ = choice.box;
  const bool frames_heads = choice.name == "pocket" || !choice.box;
  if (frames_heads) require_searchable(tracker_->detector(), camera.width, camera.height, source);
  const float known =
      frames_heads && !choice.start_distance ? tracker_->detector().model().box_height : 0;
  // The tracker is given any box directly, so this is the height of whatever box it reports.
  const RangeSettings range{.detected_height = choice.box_height.value_or(known),
                            .start_distance = choice.start_distance.value_or(choice.distance),
                            .rig = choice.rig,
                            .fixed_scale = tracker_->fixed_scale()};
  perceiver_ =
      std::make_shared<WithWorkspace<BoxPerceiver>>("range", tracker_.get(), camera, range);
}

void ChosenPerceiver::choose_person(const PerceiverChoice& choice, const Camera& camera) {
  const bool range_is_given = choice.box_height || choice.start_distance;
  if (choice.tracker.fixed_scale) throw UsageError("--fixed-scale is not for --tracker person");
  if (range_is_given && !choice.box) {
    throw UsageError(
        "--box-height and --start-distance need a --box; without one, give --person-height");
  }
  const PersonSettings settings{choice.person_height,
                                PersonSettings::forget_time(choice.lost_timeout),
                                {0, choice.box_height.value_or(0),
                                 choice.start_distance.value_or(choice.distance), choice.rig},
                                range_is_given};
  auto person = std::make_shared<OwnedPersonPerceiver>(
      network::PersonFile::open(choice.tracker.model), camera, settings);
  person_ = person.get();
  perceiver_ = std::move(person);
  first_box_ = choice.box;
}

void ChosenPerceiver::choose_pose_network(const PerceiverChoice& choice, const Camera& camera) {
  if (!choice.pose_model) throw UsageError("--tracker pose needs --model");
  if (choice.box) throw UsageError("a pose network finds the person itself, and takes no --box");
  network_ = choice.pose_model->estimator(camera);
  witness_ = std::make_unique<OwnedPocketTracker>(PocketFile::open({}), PocketSettings());
  perceiver_ =
      std::make_shared<WithWorkspace<WitnessedPerceiver>>("pose", network_.get(), witness_.get());
}

Sighting ChosenPerceiver::perceive(const Frame& frame) {
  if (const std::optional<Box> box = std::exchange(first_box_, {})) {
    if (tracker_) tracker_->start_ahead(frame.image, *box);
    if (person_ != nullptr) require_start(person_->start(frame.image, *box), frame.image);
  }
  return perceiver_->perceive(frame);
}

}  // namespace tagalong
