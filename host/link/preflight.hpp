#pragma once

#include <string>
#include <vector>

#include "host/link/autopilot.hpp"

namespace tagalong::link {

// Watches the frames and the drone for a moment, and says what is wrong with them.
class Preflight {
 public:
  static constexpr double kSeconds = 2;

  struct Report {
    std::string text;
    bool passed;
  };

  Preflight(const Autopilot& autopilot, double time)
      : start_(time), states_(autopilot.condition().states) {}

  // `delay` is the seconds from its capture to its command.
  void add_frame(double delay) { delays_.push_back(delay); }
  bool done(double time) const { return time - start_ >= kSeconds; }
  // A recording is not played for the check, and gives its own rate.
  Report report(const Autopilot& autopilot, const FollowSettings& settings, double time,
                std::optional<double> recording_rate) const;

 private:
  double start_;
  size_t states_;
  std::vector<double> delays_;
};

}  // namespace tagalong::link
