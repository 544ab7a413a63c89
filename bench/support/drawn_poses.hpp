#pragma once

#include <filesystem>

namespace tagalong::bench {

// Writes a pose data set of drawn figures into `folder`: labels.csv, camera.yaml, frames/ of
// 160x160, masks/, and backgrounds/ to swap in. Subjects s1 to s5 stand in "lab" and s6 in "home".
void draw_pose_data(const std::filesystem::path& folder, int frames_per_subject);

}  // namespace tagalong::bench
