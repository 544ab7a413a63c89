#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace tagalong {

// Ends in a newline, and is one line with an `indent` of -1. File names need not be UTF-8, so bytes
// that are not become U+FFFD.
inline std::string json_text(const nlohmann::ordered_json& json, int indent = 2) {
  return json.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace tagalong
