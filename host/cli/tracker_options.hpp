#pragma once

#include <CLI/CLI.hpp>

#include "host/follow/chosen_tracker.hpp"
#include "host/io/source.hpp"

namespace tagalong::cli {

// --model, --threshold-shift and --fixed-scale.
void add_detector_options(CLI::App& app, TrackerSettings& settings);
// Those, and the settings of each tracker.
void add_tracker_settings(CLI::App& app, TrackerSettings& settings);

// The one tracker of `track` and `follow`.
struct TrackerOptions {
  std::string name = "person";
  CLI::App* command = nullptr;
  std::optional<Box> box;
  TrackerSettings settings;

  void declare(CLI::App& app, const std::vector<std::string>& names);
  // --tracker, or else the one that --model or another option belongs to, or else the default.
  std::string chosen_name() const;
  // Ready for the source's first frame.
  std::unique_ptr<ChosenTracker> start(const Source& source) const;
};

// Refuses a frame that the detector's window does not fit in.
void require_searchable(const PocketTracker& detector, const Source& source,
                        const Capture& capture);

}  // namespace tagalong::cli
