#pragma once

#include "host/pose/motion_track.hpp"

namespace tagalong {

// The samples of a track in SI units with z up, in order of time. Rows that mark a dropout (empty
// cells, NaN or a zero quaternion) are left out.
std::vector<MotionTrack::Sample> read_track_file(const std::filesystem::path& path,
                                                 const TrackFormat& format);

}  // namespace tagalong
