#pragma once

#include <optional>

#include "core/follow/follow_settings.hpp"
#include "core/follow/perceiver.hpp"
#include "host/io/source.hpp"
#include "host/link/url.hpp"

namespace tagalong::link {

struct LinkOptions {
  std::optional<Url> url;
  bool dry_run = false;
  bool check_only = false;
  double camera_delay = 0.04;  // s from a live frame's capture to the start of its arrival
};

struct FlightFiles {
  std::filesystem::path log;
  std::filesystem::path video;
};

// `follow --link`: checks, then follows until the source ends or Ctrl-C.
void fly(const LinkOptions& link, Source& source, const SourceOptions& source_options,
         Perceiver& perceiver, const FollowSettings& settings, const FlightFiles& files);

}  // namespace tagalong::link
