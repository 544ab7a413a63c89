#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "core/follow/follower.hpp"
#include "host/io/source.hpp"

namespace tagalong {

// A frame's entry in the log, as docs/following.md describes it.
nlohmann::ordered_json log_entry(const Capture& capture, const Sighting& sighting,
                                 const Guidance& guidance,
                                 const std::optional<DroneState>& drone = {});
// The same as one line of text.
std::string log_line(const Capture& capture, const Sighting& sighting, const Guidance& guidance,
                     const std::optional<DroneState>& drone = {});

// To four places, and toward zero so that no command reads as over its limit.
double brief(double value);
nlohmann::ordered_json brief(Vector3 vector);

}  // namespace tagalong
