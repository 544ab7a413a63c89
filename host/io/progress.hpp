#pragma once

#include <chrono>
#include <memory>
#include <string>

namespace indicators {
class ProgressBar;
}

namespace tagalong {

// Progress on standard error, once work has lasted a second: a bar on a terminal, and elsewhere a
// line every ten seconds. A total of 0 means unknown. Use it from one thread.
class Progress {
 public:
  Progress(std::string label, size_t total);
  ~Progress();

  void advance(std::string_view note = {});

 private:
  std::string label_;
  size_t total_;
  size_t done_ = 0;
  std::chrono::steady_clock::time_point next_report_;
  std::unique_ptr<indicators::ProgressBar> bar_;
};

}  // namespace tagalong
