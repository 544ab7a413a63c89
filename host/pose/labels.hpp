#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/io/camera_choice.hpp"

namespace tagalong {

// The head, in the drone's levelled frame: x forward, y left and z up in metres, then phi in
// radians. At phi = 0 the person faces back along x; positive is turned to the image's right.
using PoseLabel = std::array<float, 4>;
enum PoseVariable { kPoseX, kPoseY, kPoseZ, kPosePhi };
inline constexpr std::array<const char*, 4> kPoseVariableNames{"x", "y", "z", "phi"};

// A position past this was written in another unit.
constexpr double kMaxLabelMetres = 50;

// "x y z phi", to two decimals.
std::string to_string(const PoseLabel& label);
// Into -pi..pi.
double wrapped_angle(double radians);
// The label of the same picture seen in a mirror.
PoseLabel mirrored(const PoseLabel& label);

// One row of labels.csv.
struct PoseRecord {
  std::filesystem::path image;
  std::filesystem::path mask;  // where it belongs; it may not have been made yet
  PoseLabel label{};
  std::string subject;
  std::string room;
  std::string clip;
  std::optional<double> time;  // seconds
  std::string place;           // "file:line"
};

// An empty list selects everything.
struct PoseSelection {
  std::vector<std::string> subjects;
  std::vector<std::string> rooms;

  bool selects(const PoseRecord& record) const;
  // Refuses a name that no record has, and a selection of nothing.
  void check(const std::vector<PoseRecord>& records) const;
};

// A data set as the command line names it.
struct PoseData {
  std::filesystem::path path;   // a folder with labels.csv, or such a table
  CameraChoice camera;          // by default, camera.yaml beside the table
  std::filesystem::path masks;  // by default the mask column, or else masks/ beside the table
  PoseSelection selection;

  std::filesystem::path table() const;
  // The selected rows, of which there is at least one. No image is opened.
  std::vector<PoseRecord> records() const;
  // `camera`, or else the data set's own calibration if it has one.
  CameraChoice camera_choice() const;
};

inline constexpr const char* kLabelsFile = "labels.csv";
inline constexpr const char* kCameraFile = "camera.yaml";
inline constexpr const char* kMasksFolder = "masks";

// Refuses an output that would replace one of these images or masks.
void check_spares(const std::filesystem::path& output, const std::vector<PoseRecord>& records);

// Where `masks` keeps the mask of an image under `root`: the same relative name, as a PNG.
std::filesystem::path mask_path(const std::filesystem::path& image,
                                const std::filesystem::path& root,
                                const std::filesystem::path& masks);

// The different values of a field, such as &PoseRecord::subject, in natural order.
std::vector<std::string> distinct(const std::vector<PoseRecord>& records,
                                  std::string PoseRecord::* field);

}  // namespace tagalong
