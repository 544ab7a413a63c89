#include "host/follow/person_tracker.hpp"

namespace tagalong {

Camera camera_or_usual(const CameraChoice& choice, int width, int height) {
  constexpr double kDegreesAcross = 70;
  return (choice.given() ? choice : CameraChoice{{}, kDegreesAcross}).resolve(width, height);
}

PersonPerceiver& PersonTracker::perceiver_for(const GreyView& image) {
  if (perceiver_ && size_ == std::pair(image.width, image.height)) return *perceiver_;
  size_ = {image.width, image.height};
  return perceiver_.emplace(model_, camera_or_usual(camera_, image.width, image.height),
                            PersonSettings());
}

Status PersonTracker::start(const GreyView& image, const Box& box) {
  given_box_ = true;
  return image.valid() ? perceiver_for(image).start(image, box) : check_start(image, box);
}

Track PersonTracker::update(const GreyView& image) {
  // Whoever was given by a box is never swapped for whoever is nearest.
  if (!image.valid() || (given_box_ && size_ != std::pair(image.width, image.height))) return {};
  const Sighting sighting = perceiver_for(image).perceive({image, {}});
  return {sighting.found, sighting.box, sighting.confidence};
}

}  // namespace tagalong
