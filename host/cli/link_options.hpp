#pragma once

#include "host/cli/options.hpp"
#include "host/link/flight.hpp"

namespace tagalong::cli {

// --link and --camera-delay. Returns the first.
inline CLI::Option* add_link_option(CLI::App& app, link::LinkOptions& options) {
  app.add_option("--camera-delay", options.camera_delay,
                 "Seconds from a live frame's capture to the start of its arrival")
      ->check(between(0, 0.3));
  return app.add_option_function<std::string>(
      "--link", [&options](const std::string& text) { options.url = link::parse_url(text); },
      "The drone: mavlink+udp://HOST:PORT, mavlink+serial:///dev/NAME, crazyflie+tcp://HOST:PORT, "
      "paparazzi+udpin://HOST:PORT?id=N and others; see docs/links.md");
}

// The same, with --dry-run and --check.
inline void add_steering_options(CLI::App& app, link::LinkOptions& options) {
  CLI::Option* url = add_link_option(app, options);
  app.add_flag("--dry-run", options.dry_run, "Leave the link closed, and show what would be sent")
      ->needs(url);
  app.add_flag("--check", options.check_only, "End after the pre-flight check")->needs(url);
}

}  // namespace tagalong::cli
