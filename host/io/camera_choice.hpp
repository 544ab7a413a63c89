#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/image/camera.hpp"

namespace tagalong {

// What --camera and --fov said, which becomes a Camera once the frames' size is known.
struct CameraChoice {
  std::string camera;  // a preset, a calibration file, or fx,fy,cx,cy
  std::optional<double> fov_degrees;

  bool given() const { return !camera.empty() || fov_degrees; }
  Camera resolve(int width, int height) const;
};

// An OpenCV (YAML, XML or JSON) or ROS calibration, scaled to frames of the same shape.
Camera read_calibration(const std::filesystem::path& path, int width, int height);
// In OpenCV's YAML.
std::string calibration_text(const Camera& camera);

}  // namespace tagalong
