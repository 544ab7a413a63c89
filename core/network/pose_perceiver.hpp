#pragma once

#include "core/image/camera_map.hpp"
#include "core/network/engine.hpp"
#include "core/network/pose.hpp"

namespace tagalong::network {

// A pose model on the frames of any calibrated camera. Frames of the model's own are read in place.
class PosePerceiver : public Perceiver {
 public:
  Status init(const Model& model, const Camera& camera, const ParallelFor& parallel, Arena& arena);

  // The network's answer as it is. `image` has the size of the camera.
  Pose estimate(const GreyView& image);
  Sighting perceive(const Frame& frame) override {
    const GreyView& image = frame.image;
    if (!image.valid() || image.width != camera_.width || image.height != camera_.height) return {};
    return sighting_of(estimate(image), image, camera_);
  }

  Engine& engine() { return engine_; }

 private:
  Model model_;
  Camera camera_;
  CameraMap map_;
  Engine engine_;
};

}  // namespace tagalong::network
