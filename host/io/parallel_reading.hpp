#pragma once

#include <functional>
#include <string>

namespace tagalong {

// Calls read(0) to read(count - 1) on OpenCV's threads, with progress. Every item is tried, so that
// one error can name the first ten that failed and count the rest. A UsageError is thrown alone.
void read_in_parallel(const std::string& label, size_t count,
                      const std::function<void(size_t)>& read);

}  // namespace tagalong
