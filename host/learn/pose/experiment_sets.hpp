#pragma once

#include "host/pose/pose_set.hpp"

namespace tagalong::learn {

// The paper's D1, D2 and D3.
struct ExperimentSets {
  PoseSet training;
  PoseSet new_people;  // in the training rooms
  PoseSet new_rooms;
};

// `test` names the rooms and the subjects that no network may train on. By default those are every
// room but the one with most frames, and every third subject in that one.
ExperimentSets divide_for_experiment(const PoseSet& frames, PoseSelection test);

// Such as "120 frames of ann, bo in lab".
std::string describe_frames(const PoseSet& frames);

}  // namespace tagalong::learn
