#pragma once

#include <CLI/CLI.hpp>

#include "host/sim/scenario.hpp"

namespace tagalong::cli {

// --bodies and --backgrounds, for the commands that render.
struct AssetOptions {
  std::filesystem::path bodies;
  std::filesystem::path backgrounds;

  void declare(CLI::App& app) {
    app.add_option("--bodies", bodies, "A folder of glTF people, instead of the built-in ones");
    app.add_option("--backgrounds", backgrounds, "A folder of photos for the walls");
  }
  Assets load(Share share) const { return Assets(share, bodies, backgrounds); }
};

inline void add_simulated_camera_option(CLI::App& app, std::string& camera) {
  app.add_option("--camera", camera, "The camera to simulate")
      ->transform(CLI::IsMember(kSimulatedCameras, CLI::ignore_case));
}

}  // namespace tagalong::cli
