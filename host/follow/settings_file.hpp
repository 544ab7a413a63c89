#pragma once

#include "core/follow/follow_settings.hpp"
#include "host/io/toml_file.hpp"

namespace tagalong {

// In the order of FollowMode.
inline const std::vector<std::string> kModeNames{"distance", "front", "behind",
                                                 "beside",   "orbit", "turn"};

// The keys of docs/flying.md, on top of `settings`. A mode that needs a fence and is given none
// takes `spare_fence`.
FollowSettings read_follow_settings(const TomlTable& table, FollowSettings settings = {},
                                    const Fence& spare_fence = {});

inline FollowSettings read_follow_settings(const std::filesystem::path& path) {
  return read_follow_settings(TomlTable::open(path));
}

}  // namespace tagalong
