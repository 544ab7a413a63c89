#pragma once

#include "core/follow/follow_settings.hpp"
#include "host/cli/tracker_options.hpp"
#include "host/follow/chosen_perceiver.hpp"

namespace tagalong::cli {

// What finds the person, for `follow` and `sim`: --tracker, --model and the trackers' settings.
struct PerceiverOptions {
  TrackerOptions tracker;
  float person_height = network::kNominalHeight;
  CLI::App* app = nullptr;

  void declare(CLI::App& command, const std::vector<std::string>& names = kPerceiverNames);
  // It may start the command again in tagalong-learn, so call it before opening anything.
  PerceiverChoice choice() const;
};

// --settings, and the options that override its keys.
struct SettingsOptions {
  std::filesystem::path file;
  FollowSettings given;
  CLI::App* app = nullptr;

  void declare(CLI::App& command);
  FollowSettings settings() const;
  // Sets what the options name, and checks the whole.
  FollowSettings overriding(FollowSettings settings) const;
};

}  // namespace tagalong::cli
