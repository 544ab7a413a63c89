#include "host/cli/options.hpp"

#include <fmt/format.h>

#include "host/io/text.hpp"

namespace tagalong::cli {

CLI::Validator between(double low, double high) {
  const std::string range = fmt::format("{} to {}", low, high);
  return {[=](const std::string& text) {
            const std::optional<double> value = parse_number(text);
            return value && *value >= low && *value <= high
                       ? std::string()
                       : fmt::format("{} is not a number from {}", text, range);
          },
          range};
}

void add_source_options(CLI::App& app, SourceOptions& source) {
  app.add_option("SOURCE", source.name,
                 "A video, an image, a folder of images, a camera number or a stream URL")
      ->required();
  app.add_option_function<std::string>(
         "--format", [&source](const std::string& name) { source.layout = kLayoutNames.at(name); },
         "What the pixels hold. auto is plain, except that 256x96 frames are stereo pairs")
      ->transform(CLI::IsMember(kLayoutNames, CLI::ignore_case))
      ->default_str("auto");
  app.add_option("--fps", source.fps, "Frame rate of a folder of images")
      ->check(between(0.01, 1000));
}

void add_camera_options(CLI::App& app, CameraChoice& camera) {
  auto* named = app.add_option(
      "--camera", camera.camera,
      "himax, stereoboard, bebop, an OpenCV or ROS calibration file, or fx,fy,cx,cy");
  app.add_option("--fov", camera.fov_degrees, "Degrees across the image, instead of --camera")
      ->check(between(5, 165))
      ->excludes(named);
}

void add_baseline_option(CLI::App& app, float& baseline) {
  baseline = 0.06F;
  app.add_option("--baseline", baseline, "Metres between a stereo pair's cameras")
      ->check(between(0.005, 2));
}

}  // namespace tagalong::cli
