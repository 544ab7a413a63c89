#include "bench/support/process.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "bench/support/child.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"

namespace tagalong::bench {

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "tagalong-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("{}: {}", name, std::strerror(errno));
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Outcome run_process(const std::vector<std::string>& command, const fs::path& folder) {
  const Scratch streams;
  const pid_t child = start_process(command, folder, "/dev/null", streams);
  if (child < 0) return {127, "", fmt::format("{}: {}", command[0], std::strerror(errno))};
  int status = 0;
  waitpid(child, &status, 0);
  return {exit_status(status), read_file(streams / "out", 256 * kMiB),
          read_file(streams / "err", 256 * kMiB)};
}

}  // namespace tagalong::bench
