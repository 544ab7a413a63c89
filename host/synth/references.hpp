#pragma once

#include <nlohmann/json_fwd.hpp>

#include "host/follow/chosen_perceiver.hpp"
#include "host/render/assets.hpp"
#include "host/report/report.hpp"

namespace tagalong {

// The pocket-drone paper's tests of bearing and range, on rendered people. Each run starts with the
// person 2 m straight ahead and moves through the stops on one side of that.
class ReferenceTests {
 public:
  ReferenceTests();

  // One repeat of both tests. Trackers that take a box are given the true one at the start.
  void repeat(const Assets& assets, uint64_t seed, const std::string& camera,
              const PerceiverChoice& perceiver);

  nlohmann::ordered_json json() const;
  std::string text() const;
  void add_to(Report& report) const;

 private:
  struct Test {
    std::string name;
    std::string unit;
    double start;
    std::vector<double> stops;
    std::vector<std::vector<double>> errors;  // at each stop, for each repeat; NaN if not found

    std::vector<double> sizes() const;
    Table table() const;
    std::string summary() const;
  };

  Test bearing_;
  Test range_;
};

}  // namespace tagalong
