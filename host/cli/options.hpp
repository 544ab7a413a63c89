#pragma once

#include <CLI/CLI.hpp>

#include "host/io/camera_choice.hpp"
#include "host/io/source.hpp"

// Options that several commands share.
namespace tagalong::cli {

// A number from `low` to `high`. CLI::Range would let NaN through.
CLI::Validator between(double low, double high);

// SOURCE, --format and --fps.
void add_source_options(CLI::App& app, SourceOptions& source);
// --camera and --fov.
void add_camera_options(CLI::App& app, CameraChoice& camera);
// --baseline, whose default it sets.
void add_baseline_option(CLI::App& app, float& baseline);

}  // namespace tagalong::cli
