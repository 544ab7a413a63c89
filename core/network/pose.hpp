#pragma once

#include "core/follow/perceiver.hpp"
#include "core/network/model.hpp"

namespace tagalong::network {

// What a pose network answers, whether or not anyone is there.
struct Pose {
  Vector3 head;   // m from the camera
  float phi = 0;  // rad, as Sighting::facing
};

// `outputs` are what Engine::run() returned.
Pose pose_of(const Model& model, const int32_t* outputs);

// A pose network has no output for presence, so nothing here can do better than even odds.
constexpr float kMaxPoseConfidence = 0.5F;

// Nobody if the head would be out of view or range, or if `image` is blank there. Otherwise the
// confidence rises with the detail around the head.
Sighting sighting_of(const Pose& pose, const GreyView& image, const Camera& camera);

}  // namespace tagalong::network
