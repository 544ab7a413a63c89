#pragma once

#include <string>

#include "core/follow/follower.hpp"
#include "host/io/source.hpp"

namespace tagalong {

const char* name_of(FollowState state);

// One line of JSON, as docs/following.md describes it.
std::string log_line(const Capture& capture, const Sighting& sighting, const Guidance& guidance);

}  // namespace tagalong
