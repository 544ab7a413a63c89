#pragma once

#include <opencv2/core.hpp>

namespace tagalong::learn {

inline bool chance(cv::RNG& random, float probability) {
  return random.uniform(0.0F, 1.0F) < probability;
}

inline float log_uniform(cv::RNG& random, float low, float high) {
  return low * std::pow(high / low, random.uniform(0.0F, 1.0F));
}

// Gives a clean 160x96 scene a small camera's blur, exposure, noise, vignette and banding.
void add_camera_faults(cv::Mat& image, cv::RNG& random);

// Lights a person anew: brighter, darker, flatter or from one side.
void relight(cv::Mat& grey, cv::RNG& random);

}  // namespace tagalong::learn
