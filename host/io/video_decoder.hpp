#pragma once

#include "host/io/source.hpp"

namespace tagalong {

// A video file, or a stream URL. This uses FFmpeg directly, because OpenCV's reader hides a cut-off
// file and stretches frames that change size.
std::unique_ptr<Decoder> open_video(const std::string& name, double default_fps);

}  // namespace tagalong
