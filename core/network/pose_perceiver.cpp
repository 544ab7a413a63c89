#include "core/network/pose_perceiver.hpp"

namespace tagalong::network {

Status PosePerceiver::init(const Model& model, const Camera& camera, const ParallelFor& parallel,
                           Arena& arena) {
  if (!model.is_open()) return Status::refused("the model is not open");
  if (const Status status = camera.check(); !status.ok()) return status;
  model_ = model;
  camera_ = camera;
  // With both cameras checked only the workspace can fail here, which the engine reports too.
  (void)map_.init(camera, model.camera(), arena);
  return engine_.init(model, {parallel, !map_.identity()}, arena);
}

Pose PosePerceiver::estimate(const GreyView& image) {
  GreyView input = image;
  if (!map_.identity()) {
    map_.apply(image, engine_.input_buffer());
    const Camera& own = model_.camera();
    input = {engine_.input_buffer(), own.width, own.height, own.width};
  }
  return pose_of(model_, engine_.run(input));
}

}  // namespace tagalong::network
