#pragma once

#include "host/link/autopilot.hpp"
#include "host/link/stand_in.hpp"

// Both ends of each platform, for make_autopilot() and make_stand_in() to choose from.
namespace tagalong::link {

// A slow round trip is measured again, or one late answer would fail every pre-flight check.
inline bool needs_ping(const Condition& drone) { return drone.round_trip.value_or(1) > 0.1; }

std::unique_ptr<Autopilot> make_mavlink(Autopilot::Wiring wiring);
std::unique_ptr<Autopilot> make_crazyflie(Autopilot::Wiring wiring);
std::unique_ptr<Autopilot> make_paparazzi(Autopilot::Wiring wiring);
std::unique_ptr<Autopilot> make_stereocam(Autopilot::Wiring wiring);

std::unique_ptr<StandIn> make_mavlink_stand_in(const Url& url, Send send);
std::unique_ptr<StandIn> make_crazyflie_stand_in(const Url& url, Send send);
std::unique_ptr<StandIn> make_paparazzi_stand_in(const Url& url, Send send);
std::unique_ptr<StandIn> make_stereocam_stand_in(const Url& url, Send send);

}  // namespace tagalong::link
