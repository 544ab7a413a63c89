#pragma once

#include <cstddef>
#include <cstdint>

namespace tagalong {

// The text of player.html: the report's style and script.
extern const uint8_t kPlayer[];
extern const size_t kPlayerSize;

}  // namespace tagalong
