#pragma once

#include "host/link/channel.hpp"

namespace tagalong::link {

// A channel that opens nothing. At its other end is the platform's stand-in, hovering on the spot
// whatever it is told.
std::unique_ptr<Channel> open_dry_channel(const Url& url, Listener listener);

}  // namespace tagalong::link
