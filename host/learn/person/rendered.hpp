#pragma once

#include "host/learn/person/scenes.hpp"
#include "host/render/assets.hpp"

namespace tagalong::learn {

// People with exact labels, facing every way.
std::vector<Figure> render_figures(const Assets& assets, int count, uint64_t seed);

// Views of rooms through a Himax, with so many people in each.
std::vector<Scene> render_stills(const Assets& assets, int count, size_t people, uint64_t seed);

}  // namespace tagalong::learn
