#include "bench/benchmark.hpp"
#include "bench/support/data.hpp"
#include "bench/support/nanocockpit.hpp"
#include "host/sim/suite.hpp"

namespace tagalong::bench {
namespace {

constexpr size_t kSeeds = 3;

Figures over_suite(const SuiteScores::Flight& flight) {
  const SuiteScores scores(load_suite(), 1, kSeeds, flight);
  const Figures all = scores.total().json();
  Figures row;
  for (const char* key : {"flights", "contacts", "min_distance_m", "position_error_median_m",
                          "heading_error_median_deg", "in_view_share", "wrong_person_share"})
    row[key] = all[key];
  row["walking_position_error_median_m"] = scores.walking().json()["position_error_median_m"];
  return row;
}

// The open system is scored on distance and height alone, which is kinder than its own goal.
Figures compare() {
  const Assets assets(Share::kHeldOut);
  const auto ours = [&](const std::string& name) {
    return over_suite([&](const Scenario& scenario, uint64_t seed) {
      return fly(scenario, assets, seed, {{.name = name}});
    });
  };
  const auto theirs = [&](const network::PoseModel* frontnet) {
    return over_suite([&](const Scenario& scenario, uint64_t seed) {
      return fly_nanocockpit(scenario, assets, seed, frontnet, FollowMode::kDistance);
    });
  };
  Figures figures{{"tagalong", ours(kDefaultPerceiver)}};
  if (const auto deployed = real_data("frontnet/bgaug-int8")) {
    const network::PoseModel frontnet = network::load_pose_model(*deployed);
    figures["frontnet with nanocockpit"] = theirs(&frontnet);
  }
  figures["tagalong, ideal sensing"] = ours(kIdealSensing);
  figures["nanocockpit, ideal sensing"] = theirs(nullptr);
  return figures;
}

const Benchmark flight("host", "flight", compare);

}  // namespace
}  // namespace tagalong::bench
