#include "host/io/camera_choice.hpp"

#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/text.hpp"

namespace tagalong {
namespace {

// Calibration tools put the first pixel's centre at 0, and we at 0.5.
constexpr double kCentreShift = 0.5;

Camera pinhole(int width, int height, double fx, double fy, double cx, double cy) {
  return {width,
          height,
          static_cast<float>(fx),
          static_cast<float>(fy),
          static_cast<float>(cx),
          static_cast<float>(cy)};
}

Camera centred(int width, int height, double focal) {
  return pinhole(width, height, focal, focal, width / 2.0, height / 2.0);
}

Camera with_fov(int width, int height, double degrees) {
  return centred(width, height, width / 2.0 / std::tan(degrees * std::numbers::pi / 360));
}

// The numbers under the first of `keys` that exists: a matrix of either dialect, or a plain list.
std::vector<double> numbers_under(const cv::FileStorage& file,
                                  std::initializer_list<const char*> keys) {
  std::vector<double> numbers;
  for (const char* key : keys) {
    if (file[key].empty()) continue;
    for (const cv::FileNode& node : file[key].isMap() ? file[key]["data"] : file[key]) {
      numbers.push_back(node.isInt() || node.isReal() ? node.real() : NAN);
    }
    break;
  }
  return numbers;
}

Camera parse_calibration(const cv::FileStorage& file, const fs::path& path, int width, int height) {
  const auto matrix = numbers_under(file, {"camera_matrix", "cameraMatrix", "K", "k"});
  if (matrix.size() != 9) throw Error("{}: needs a camera_matrix of 9 numbers", path);
  auto lens =
      numbers_under(file, {"distortion_coefficients", "distCoeffs", "dist_coeffs", "D", "d"});
  lens.resize(std::max<size_t>(lens.size(), 5));
  const std::string model = file["distortion_model"].string();
  if (model == "equidistant" || model == "fisheye" || file["fisheye_model"].real() == 1 ||
      std::any_of(lens.begin() + 5, lens.end(), [](double term) { return term != 0; })) {
    throw Error("{}: only the five-term lens model (plumb_bob) is supported", path);
  }
  const auto size = [&](const char* key, int otherwise) {
    if (!file[key].empty() && !file[key].isInt() && !file[key].isReal())
      throw Error("{}: {} is not a number", path, key);
    return file[key].empty() ? otherwise : file[key].real();
  };
  const double stated_width = size("image_width", width);
  const double stated_height = size("image_height", height);
  const double scale = width / stated_width;
  if (!(std::abs(stated_height * scale - height) <= 1)) {
    throw Error("{}: calibrated at {}x{}, which is not the shape of these {}x{} frames", path,
                stated_width, stated_height, width, height);
  }
  Camera camera = pinhole(width, height, matrix[0] * scale, matrix[4] * scale,
                          (matrix[2] + kCentreShift) * scale, (matrix[5] + kCentreShift) * scale);
  std::tie(camera.k1, camera.k2, camera.p1, camera.p2, camera.k3) =
      std::tuple(lens[0], lens[1], lens[2], lens[3], lens[4]);
  require(camera.check(), path.native());
  return camera;
}

}  // namespace

Camera CameraChoice::resolve(int width, int height) const {
  if (fov_degrees) return with_fov(width, height, *fov_degrees);
  if (camera.empty()) {
    throw UsageError("which camera took these {}x{} frames? Give --camera or --fov", width, height);
  }
  const std::string preset = lower_case(camera);
  if (preset == "himax") return centred(width, height, 90.0 * width / 160);
  if (preset == "stereoboard") return with_fov(width, height, 57.4);
  if (preset == "bebop") return with_fov(width, height, 60);
  if (fs::exists(camera)) return read_calibration(camera, width, height);
  const auto numbers = parse_numbers(camera).value_or(std::vector<double>());
  if (numbers.size() != 4) {
    throw UsageError("--camera {}: not himax, stereoboard, bebop, an existing file or fx,fy,cx,cy",
                     camera);
  }
  const Camera given = pinhole(width, height, numbers[0], numbers[1], numbers[2], numbers[3]);
  if (const Status status = given.check(); !status.ok()) {
    throw UsageError("--camera {} on {}x{} frames: {}", camera, width, height, status.reason());
  }
  return given;
}

Camera read_calibration(const fs::path& path, int width, int height) {
  std::string text(trimmed(read_text(path)));
  // OpenCV's parser recurses, so nesting is bounded first.
  if (text.size() > 4 * kMiB || std::ranges::count_if(text, [](char c) {
                                  return c == '[' || c == '{' || c == '<' || c == ':';
                                }) > 2000) {
    throw Error("{}: too large for a calibration file", path);
  }
  // ROS leaves out the line by which OpenCV recognises YAML.
  if (text.find_first_of("%<{") != 0) text.insert(0, "%YAML:1.0\n");
  try {
    return parse_calibration(cv::FileStorage(text + '\n', cv::FileStorage::MEMORY), path, width,
                             height);
  } catch (const cv::Exception& error) {
    throw Error("{}: not a readable calibration file: {}", path,
                error.code == cv::Error::StsParseError ? error.func : error.err);
  }
}

std::string calibration_text(const Camera& camera) {
  cv::FileStorage file(".yaml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  file << "image_width" << camera.width << "image_height" << camera.height << "camera_matrix"
       << cv::Mat(cv::Matx33d(camera.fx, 0, camera.cx - kCentreShift, 0, camera.fy,
                              camera.cy - kCentreShift, 0, 0, 1))
       << "distortion_coefficients"
       << cv::Mat(cv::Matx<double, 1, 5>(camera.k1, camera.k2, camera.p1, camera.p2, camera.k3));
  return file.releaseAndGetString();
}

}  // namespace tagalong
