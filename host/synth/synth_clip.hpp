#pragma once

#include "host/pose/labels.hpp"
#include "host/render/camera_model.hpp"

namespace tagalong {

struct SynthSettings {
  uint64_t seed = 1;  // of the room, and with their number of the people
  std::string camera = "himax";
  int frames = 300;   // of each person
  float nearest = 1;  // m
  float furthest = 3;
  float tilt = 0;   // degrees of pitch and of roll, each way
  float turn = 90;  // degrees that the head may face away from the camera, each way
};

struct SynthFrame {
  cv::Mat image;
  cv::Mat mask;
  PoseLabel label;
  double time;
};

// One person who moves about a room, filmed by a camera that drifts round them.
class SynthClip {
 public:
  SynthClip(const Assets& assets, const SynthSettings& settings, uint64_t person);

  const Camera& lens() const { return camera_.lens(); }
  // The head is always in the picture.
  SynthFrame next();

 private:
  // Wanders smoothly over -1..1, and spends about as long in each part of that.
  class Wave {
   public:
    explicit Wave(cv::RNG& random);
    float operator()(double time) const;

   private:
    double rate_, phase_, wobble_;
  };

  SynthSettings settings_;
  World world_;
  CameraModel camera_;
  std::vector<Wave> waves_;
  int steps_ = 0;
  float walked_ = 0;
};

}  // namespace tagalong
