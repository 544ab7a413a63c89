#include "host/sim/suite.hpp"

#include <fmt/format.h>

#include <mutex>
#include <nlohmann/json.hpp>

#include "host/io/progress.hpp"

namespace tagalong {
namespace {

using Json = nlohmann::ordered_json;

constexpr float kSafeDistance = 0.5F;  // m

std::vector<std::string> row(const std::string& name, const FlightScores& scores) {
  const Json figures = scores.json();
  const auto cell = [](const Json& value, int places, const char* unit, double factor = 1) {
    return value.is_null() ? "-"
                           : fmt::format("{:.{}f}{}", factor * value.get<double>(), places, unit);
  };
  const bool close_call = scores.left_out.min_distance < kSafeDistance;
  return {name,
          cell(figures["flights"], 0, ""),
          cell(figures["contacts"], 0, ""),
          cell(figures["min_distance_m"], 2, " m"),
          cell(figures["position_error_median_m"], 3, " m"),
          cell(figures["heading_error_median_deg"], 1, " deg"),
          cell(figures["in_view_share"], 1, "%", 100),
          cell(figures["tracking_share"], 1, "%", 100),
          cell(figures["wrong_person_share"], 1, "%", 100),
          cell(close_call ? figures["left_out"]["min_distance_m"] : Json(), 2, " m")};
}

}  // namespace

std::vector<Scenario> load_suite(const FollowSettings& settings) {
  std::vector<Scenario> suite;
  for (const BuiltInScenario& scenario : built_in_scenarios())
    suite.push_back(load_scenario(scenario.name, settings));
  return suite;
}

SuiteScores::SuiteScores(std::vector<Scenario> scenarios, uint64_t first_seed, size_t seeds,
                         const Flight& flight)
    : scenarios_(std::move(scenarios)),
      first_seed_(first_seed),
      seeds_(seeds),
      flights_(scenarios_.size() * seeds) {
  Progress progress("sim", flights_.size());
  std::mutex mutex;
  std::exception_ptr failure;
  cv::parallel_for_(cv::Range(0, static_cast<int>(flights_.size())), [&](const cv::Range& range) {
    for (size_t index = range.start; index < static_cast<size_t>(range.end); ++index) {
      try {
        flights_[index] = flight(scenarios_[index / seeds], first_seed + index % seeds);
        const std::scoped_lock lock(mutex);
        progress.advance("flights");
      } catch (...) {  // OpenCV's threads would not pass on its type
        const std::scoped_lock lock(mutex);
        failure = std::current_exception();
      }
    }
  });
  if (failure) std::rethrow_exception(failure);
}

FlightScores SuiteScores::sum(const std::function<bool(const Scenario&)>& wanted) const {
  FlightScores scores;
  for (size_t index = 0; index < flights_.size(); ++index) {
    if (wanted(scenarios_[index / seeds_])) scores += flights_[index];
  }
  return scores;
}

FlightScores SuiteScores::total() const {
  return sum([](const Scenario& /*any*/) { return true; });
}

FlightScores SuiteScores::walking() const { return sum(&Scenario::walking); }

FlightScores SuiteScores::of(const Scenario& scenario) const {
  return sum([&](const Scenario& other) { return &other == &scenario; });
}

Json SuiteScores::json() const {
  Json figures = total().json();
  figures["walking"] = walking().json();
  for (const Scenario& scenario : scenarios_)
    figures["scenarios"][scenario.name] = of(scenario).json();
  figures["unsafe"] = Json::array();
  for (size_t index = 0; index < flights_.size(); ++index) {
    const FlightScores& flight = flights_[index];
    if (flight.room_contacts == 0 && flight.counted.min_distance >= kSafeDistance) continue;
    figures["unsafe"].push_back(
        {{"scenario", scenarios_[index / seeds_].name}, {"seed", first_seed_ + index % seeds_}});
  }
  return figures;
}

Table SuiteScores::table() const {
  Table table{{"Scenario", "Flights", "Contacts", "Nearest", "Position error", "Heading error",
               "In view", "Tracking", "Wrong person", "Left out"}};
  for (const Scenario& scenario : scenarios_) table.push_back(row(scenario.name, of(scenario)));
  if (scenarios_.size() == 1) return table;
  if (walking().flights > 0) table.push_back(row("(walking)", walking()));
  table.push_back(row("(all)", total()));
  return table;
}

}  // namespace tagalong
