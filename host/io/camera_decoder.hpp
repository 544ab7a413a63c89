#pragma once

#include "host/io/source.hpp"

namespace tagalong {

// Whether `name` is a camera's number or a device such as /dev/video0.
bool is_camera_name(const std::string& name);
std::unique_ptr<Decoder> open_camera(const std::string& name, double default_fps);

}  // namespace tagalong
