#pragma once

#include "host/sim/flight.hpp"

namespace tagalong::bench {

// Flies the open system: Frontnet's raw answers through NanoCockpit's filter and controller,
// written from their published settings. Without a network it has ideal sensing. Its goal is 1.5 m
// in front of the person, but `scored_as` may forgive it the side.
FlightScores fly_nanocockpit(const Scenario& scenario, const Assets& assets, uint64_t seed,
                             const network::PoseModel* frontnet, FollowMode scored_as);

}  // namespace tagalong::bench
