#pragma once

#include "host/cli/command.hpp"
#include "host/cli/options.hpp"
#include "host/network/pose_model.hpp"

namespace tagalong::cli {

inline constexpr const char* kModelHelp =
    "A .tgnn person or pose model, an .onnx pose model, or the folder of IDSIA's deployed Frontnet";

inline void add_person_height_option(CLI::App& app, float& height) {
  app.add_option("--person-height", height,
                 "In m; the person network's range is in proportion to it")
      ->check(between(0.8, 2.3));
}

// Set only in tagalong-learn, which links the ONNX library.
inline network::OnnxReader* onnx_reader = nullptr;

// Loads what --model names. For ONNX the command starts again in tagalong-learn, so call this
// before opening any source, output or link.
inline network::PoseModel open_model(const std::filesystem::path& path) {
  if (onnx_reader == nullptr && network::is_onnx_name(path)) hand_over();
  return network::load_pose_model(path, onnx_reader);
}

}  // namespace tagalong::cli
