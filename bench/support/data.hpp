#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>

namespace tagalong::bench {

// A path under the folder of real data that TAGALONG_DATA names; nothing when it is not set.
inline std::optional<std::filesystem::path> real_data(const std::filesystem::path& relative) {
  const char* root = std::getenv("TAGALONG_DATA");
  if (root == nullptr || *root == '\0') return std::nullopt;
  return root / relative;
}

}  // namespace tagalong::bench
