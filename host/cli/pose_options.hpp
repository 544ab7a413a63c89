#pragma once

#include <CLI/CLI.hpp>

#include "host/cli/options.hpp"
#include "host/pose/labels.hpp"

// Options of the commands that read a pose data set.
namespace tagalong::cli {

// DATA, --camera and --fov.
inline void add_pose_data_options(CLI::App& app, PoseData& data) {
  app.add_option("DATA", data.path, "A folder with labels.csv, or such a table")->required();
  add_camera_options(app, data.camera);
}

// --subjects and --rooms; with the prefix "test-", --test-subjects and --test-rooms.
inline void add_pose_selection_options(CLI::App& app, PoseSelection& selection,
                                       const std::string& prefix = "") {
  for (auto [name, list] :
       {std::pair("subjects", &selection.subjects), {"rooms", &selection.rooms}}) {
    app.add_option("--" + prefix + name, *list,
                   std::string("Only these ") + name + ", between commas")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->default_str("");
  }
}

}  // namespace tagalong::cli
