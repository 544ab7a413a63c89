#pragma once

#include "host/cli/pose_options.hpp"
#include "host/learn/augment/augmenter.hpp"

namespace tagalong::cli {

// --backgrounds, --masks and the switches of the augmentation's steps.
struct AugmentOptions {
  std::vector<std::filesystem::path> background_folders;
  AugmentSettings settings;

  void declare(CLI::App& app, PoseData& data) {
    app.add_option("--backgrounds", background_folders,
                   "A folder tree of images to put behind the person; may be repeated")
        ->allow_extra_args(false)
        ->default_str("");
    app.add_option("--masks", data.masks, "The folder that `masks --out` wrote");
    app.add_option("--background-share", settings.background_share,
                   "Share of the samples whose background is replaced")
        ->check(between(0, 1));
    app.add_option("--vignette", settings.vignette, "Strength of the strongest vignette")
        ->check(between(0, 1));
    const auto add_switch = [&app](const char* name, bool& step, const char* help) {
      app.add_flag_callback(name, [&step] { step = false; }, help);
    };
    add_switch("--no-pitch", settings.pitch, "Always take the middle 96 rows");
    add_switch("--no-photometric", settings.photometric,
               "Leave out exposure, gamma, range, blur and noise");
    add_switch("--no-mirror", settings.mirror, "Never mirror");
  }

  WithMasks with_masks() const {
    return background_folders.empty() ? WithMasks::kNo : WithMasks::kYes;
  }

  // Null without --backgrounds.
  std::shared_ptr<const Backgrounds> load_backgrounds() const {
    return background_folders.empty() ? nullptr : std::make_shared<Backgrounds>(background_folders);
  }
};

}  // namespace tagalong::cli
