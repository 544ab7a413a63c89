#pragma once

#include "host/learn/augment/backgrounds.hpp"
#include "host/learn/framer/subjects.hpp"

namespace tagalong::learn {

// A small picture with a body or a head in its middle, or with nobody there.
struct FramerScene {
  cv::Mat image;
  Box box;
  bool head = false;
  bool present = false;
};

// Among strangers, shadows and things in the way, at any distance, and cut by the frame's edge.
FramerScene draw_scene(const Subjects& subjects, const Backgrounds& backgrounds, cv::RNG& random);

}  // namespace tagalong::learn
