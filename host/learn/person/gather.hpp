#pragma once

#include <filesystem>
#include <optional>

#include "host/learn/person/scenes.hpp"

namespace tagalong::learn {

// Every path may be empty: built-in people and rooms are always rendered.
struct Sources {
  std::filesystem::path people;
  std::vector<std::filesystem::path> backgrounds;
  std::filesystem::path bodies;
  int rendered = 0;  // people
  uint64_t seed = 1;
};

Material gather(const Sources& sources);

// Makes half of all scenes' people the user's own. The rest keep the network from forgetting, and
// are given the same `height`, so that the two never disagree about scale.
void centre_on(Material& material, std::vector<Figure> own, std::optional<float> height);

}  // namespace tagalong::learn
