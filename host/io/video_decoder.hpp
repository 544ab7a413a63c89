#pragma once

#include "host/io/source.hpp"

namespace tagalong {

// A video file, a camera's number or device, or a stream URL.
std::unique_ptr<Decoder> open_video(const std::string& name, double default_fps);

// The frames that a video file really holds, counted without decoding them.
size_t count_packets(const std::filesystem::path& video);

}  // namespace tagalong
