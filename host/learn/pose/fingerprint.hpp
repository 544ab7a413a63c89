#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "host/pose/random.hpp"

namespace tagalong::learn {

// Of contents, so that a data set may move to another folder between two sittings.
class Fingerprint {
 public:
  void add(const void* data, size_t bytes) {
    const std::string_view view(static_cast<const char*>(data), bytes);
    value_ = random_for({value_, std::hash<std::string_view>()(view)}).state;
  }
  std::string text(size_t count) const { return fmt::format("{} ({:016x})", count, value_); }

 private:
  uint64_t value_ = 0;
};

}  // namespace tagalong::learn
