#pragma once

#include <nlohmann/json_fwd.hpp>

#include "host/sim/simulation.hpp"

// docs/simulator.md defines each score.
namespace tagalong {

// Of one flight, or of several added up.
struct FlightScores {
  struct Safety {
    int contacts = 0;
    float min_distance = INFINITY;  // m
  };

  int flights = 0;
  int engaged_flights = 0;
  Safety counted;
  Safety left_out;  // people whom no follower could have kept away from
  int room_contacts = 0;
  std::vector<float> position_errors;  // m, for each frame with the person in the room
  std::vector<float> heading_errors;   // rad
  int frames = 0;
  int could_see = 0;
  int in_view = 0;
  int tracking = 0;
  int on_other_person = 0;
  int on_nobody = 0;

  FlightScores& operator+=(const FlightScores& more);
  nlohmann::ordered_json json() const;
};

// How things truly stand between the drone and the person to follow, who is in the room.
struct Truth {
  Vector3 wanted;  // where the mode wants the drone
  float position_error = 0;
  float heading_error = 0;  // rad, positive when the person is to the left
  bool in_view = false;
};

class Scorer {
 public:
  // With `fixed_height` the mode wants that height above the floor, whoever it follows.
  explicit Scorer(const FollowSettings& settings, std::optional<float> fixed_height = {})
      : settings_(settings), fixed_height_(fixed_height) {
    scores_.flights = 1;
  }

  // At every tick.
  void watch(Simulation& simulation);
  // At every frame's capture.
  std::optional<Truth> score(Simulation& simulation, const Sighting& sighting,
                             const Guidance& guidance);

  const FlightScores& scores() const { return scores_; }

 private:
  struct Approach {
    double seen_at = -1e9;  // s, when they were last in view and not yet near
    double fast_at = -1e9;
    bool near = false;
    bool unseen = false;
    bool touched[2] = {};  // counted, and left out
  };

  Vector3 wanted(Simulation& simulation) const;
  void attribute(Simulation& simulation, const Sighting& sighting);

  FollowSettings settings_;
  std::optional<float> fixed_height_;
  std::vector<Approach> approaches_;
  FlightScores scores_;
};

}  // namespace tagalong
