#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/image/box.hpp"

namespace tagalong {

// A box for each frame, or none where the target is absent or lost.
using Boxes = std::vector<std::optional<Box>>;

// A line for each frame: x,y,w,h, or VOT's polygons and masks, whose bounds are taken. NaN or a
// size of 0 is no box. `origin` is the number that the file gives the top-left pixel.
Boxes read_boxes(const std::filesystem::path& path, int origin);

std::string box_line(const std::optional<Box>& box);

}  // namespace tagalong
