#pragma once

#include <CLI/CLI.hpp>

#include "host/follow/chosen_tracker.hpp"
#include "host/io/files.hpp"
#include "host/io/source.hpp"
#include "host/network/person_file.hpp"

namespace tagalong::cli {

// The detector of `detect` and `eval detector`, with its options.
class ChosenDetector {
 public:
  void declare(CLI::App& app);
  const fs::path& model() const { return settings_.model; }

  void open();
  // The best box of the capture, searched whole and on its own.
  Track detect(const Source& source, const Capture& capture);

 private:
  std::string name_;
  TrackerSettings settings_;
  std::unique_ptr<OwnedPocketTracker> pocket_;
  std::optional<network::PersonFile> person_model_;
  std::unique_ptr<network::OwnedPersonDetector> person_;
  std::pair<int, int> person_size_;
};

}  // namespace tagalong::cli
