#include "host/cli/perceiver_options.hpp"

#include <algorithm>

#include "host/cli/model_option.hpp"
#include "host/cli/options.hpp"
#include "host/follow/settings_file.hpp"

namespace tagalong::cli {
namespace {

struct Shortcut {
  const char* option;
  float FollowSettings::* member;
  const char* help;
};

constexpr Shortcut kShortcuts[] = {
    {"--distance", &FollowSettings::distance, "Metres to keep"},
    {"--max-speed", &FollowSettings::max_speed, "m/s"},
    {"--max-climb", &FollowSettings::max_climb, "m/s"},
    {"--max-acceleration", &FollowSettings::max_acceleration, "m/s^2"},
    {"--max-yaw-rate", &FollowSettings::max_yaw_rate, "rad/s"}};

// The double that is written like this float.
double as_written(float value) { return std::stod(fmt::format("{}", value)); }

}  // namespace

void PerceiverOptions::declare(CLI::App& command, const std::vector<std::string>& names) {
  app = &command;
  tracker.name = kDefaultPerceiver;
  tracker.declare(command, names);
  command.get_option("--model")->description(
      fmt::format("{}; or a detector from `train pocket`", kModelHelp));
  add_person_height_option(command, person_height);
}

PerceiverChoice PerceiverOptions::choice() const {
  PerceiverChoice choice{.name = tracker.chosen_name(),
                         .tracker = tracker.settings,
                         .box = tracker.box,
                         .person_height = person_height};
  const std::filesystem::path& model = tracker.settings.model;
  if (model.empty()) return choice;
  if (app->count("--tracker") == 0 && choice.name == "pocket" && !is_pocket_model(model))
    choice.name = "pose";
  if (choice.name == "pose")
    choice.pose_model = std::make_shared<network::PoseModel>(open_model(model));
  return choice;
}

void SettingsOptions::declare(CLI::App& command) {
  app = &command;
  command.add_option("--settings", file, "A TOML file with the mode, distance and limits");
  for (const auto& [option, member, help] : kShortcuts) {
    const auto* number = std::ranges::find(kFollowNumbers, member, &FollowNumber::member);
    command.add_option(option, given.*member, help)
        ->check(between(as_written(number->least), as_written(number->most)));
  }
}

FollowSettings SettingsOptions::settings() const {
  return overriding(file.empty() ? FollowSettings() : read_follow_settings(file));
}

FollowSettings SettingsOptions::overriding(FollowSettings settings) const {
  for (const Shortcut& shortcut : kShortcuts) {
    if (app->count(shortcut.option) > 0) settings.*shortcut.member = given.*shortcut.member;
  }
  require(settings.check(), "settings");
  return settings;
}

}  // namespace tagalong::cli
