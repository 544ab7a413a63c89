#pragma once

#include "host/learn/person/figure.hpp"
#include "host/render/assets.hpp"

namespace tagalong::learn {

// People with exact labels, facing every way.
std::vector<Figure> render_figures(const Assets& assets, int count, uint64_t seed);

// Views of rooms with nobody in them.
std::vector<cv::Mat> render_rooms(const Assets& assets, int count, uint64_t seed);

}  // namespace tagalong::learn
