#pragma once

#include <optional>

#include "core/follow/person_perceiver.hpp"
#include "host/io/camera_choice.hpp"
#include "host/network/person_file.hpp"

namespace tagalong {

// A perceiver that owns its model and its workspace.
class OwnedPersonPerceiver : private network::PersonFile, public WithWorkspace<PersonPerceiver> {
 public:
  OwnedPersonPerceiver(const PersonFile& file, const Camera& camera, const PersonSettings& settings)
      : PersonFile(file), WithWorkspace("person", file.model(), camera, settings) {}
};

// Boxes need no calibration, so without one this supposes an ordinary lens.
Camera camera_or_usual(const CameraChoice& choice, int width, int height);

// The person perceiver's boxes, for frames of any size. A new size is a new scene.
class PersonTracker : public Tracker {
 public:
  PersonTracker(network::PersonFile model, CameraChoice camera)
      : model_(std::move(model)), camera_(std::move(camera)) {}
  virtual ~PersonTracker() = default;

  Status start(const GreyView& image, const Box& box) override;
  Track update(const GreyView& image) override;

 private:
  PersonPerceiver& perceiver_for(const GreyView& image);

  network::PersonFile model_;
  CameraChoice camera_;
  std::optional<OwnedPersonPerceiver> perceiver_;
  std::pair<int, int> size_;
  bool given_box_ = false;
};

}  // namespace tagalong
