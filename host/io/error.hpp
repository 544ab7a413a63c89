#pragma once

#include <fmt/format.h>
#include <fmt/std.h>

#include <stdexcept>
#include <string_view>

#include "core/base/status.hpp"

namespace tagalong {

// A failure that users can act on. Its text reads "file:line: cause".
struct Error : std::runtime_error {
  template <class... Args>
  explicit Error(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

// The command line is wrong: exit status 2.
struct UsageError : Error {
  using Error::Error;
};

inline void require(Status status, std::string_view subject) {
  if (!status.ok()) throw Error("{}: {}", subject, status.reason());
}

}  // namespace tagalong
