#pragma once

#include <nlohmann/json.hpp>

#include "host/eval/tracking_run.hpp"
#include "host/report/report.hpp"

namespace tagalong {

struct TrackingResults {
  std::vector<Sequence> sequences;
  std::vector<Contender> contenders;  // a name comes once for each frame rate, the highest first
  double fps = 30;                    // of the footage

  Table summary() const;
  nlohmann::ordered_json json() const;
  Report report(std::string_view subject) const;
};

nlohmann::ordered_json to_json(const TrackingScores& scores);

}  // namespace tagalong
