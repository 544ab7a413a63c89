#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tagalong::bench {

// A new folder that is removed with the object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

struct Outcome {
  int status = 0;  // 127: the program is not installed; over 128: a signal ended it
  std::string out;
  std::string err;
};

// Runs a program from the PATH to its end, with no shell in between.
Outcome run_process(const std::vector<std::string>& command,
                    const std::filesystem::path& folder = ".");

}  // namespace tagalong::bench
