#pragma once

#include <functional>

#include "host/report/report.hpp"
#include "host/sim/scores.hpp"

namespace tagalong {

// The built-in scenarios, on top of `settings`.
std::vector<Scenario> load_suite(const FollowSettings& settings = {});

// Several scenarios, each flown with several seeds.
class SuiteScores {
 public:
  using Flight = std::function<FlightScores(const Scenario&, uint64_t seed)>;

  // Calls `flight` on all cores. The scores do not depend on how many there are.
  SuiteScores(std::vector<Scenario> scenarios, uint64_t first_seed, size_t seeds,
              const Flight& flight);

  FlightScores total() const;
  FlightScores walking() const;
  // The total, with `walking`, each of the `scenarios`, and the `unsafe` flights.
  nlohmann::ordered_json json() const;
  Table table() const;

 private:
  FlightScores sum(const std::function<bool(const Scenario&)>& wanted) const;
  FlightScores of(const Scenario& scenario) const;

  std::vector<Scenario> scenarios_;
  uint64_t first_seed_;
  size_t seeds_;
  std::vector<FlightScores> flights_;  // by scenario, then seed
};

}  // namespace tagalong
