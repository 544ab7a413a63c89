#pragma once

#include "core/follow/follower.hpp"
#include "core/include/tagalong.h"

// The C++ objects behind the C interface.
namespace tagalong {

Follower& follower_of(tagalong_follower& follower);
// It must have one: not tagalong_external.
Perceiver& perceiver_of(tagalong_follower& follower);
// Not valid() if the pixels, format or stride are wrong.
Frame view_of(const tagalong_frame& frame, int width, int height);

}  // namespace tagalong
