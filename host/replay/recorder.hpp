#pragma once

#include "host/io/files.hpp"
#include "host/sim/flight.hpp"

namespace tagalong {

// An empty path leaves that one out.
struct FlightFiles {
  fs::path log;
  fs::path video;
  fs::path report;

  bool pictured() const { return !video.empty() || !report.empty(); }
  bool any() const { return pictured() || !log.empty(); }
};

// Flies once, and writes the flight's log, video and report.
FlightScores fly_recorded(const Scenario& scenario, const Assets& assets, uint64_t seed,
                          FlightOptions options, const FlightFiles& files);

}  // namespace tagalong
