#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tagalong {

namespace fs = std::filesystem;

constexpr size_t kMiB = size_t{1} << 20;

std::string read_file(const fs::path& path, size_t max_bytes);

// A file that appears whole or not at all: it is written beside its target, which commit()
// replaces. Pipes and devices are written directly.
class PendingFile {
 public:
  explicit PendingFile(const fs::path& target);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  // Where to write. It keeps the target's extension, by which libraries choose a format.
  const fs::path& path() const { return path_; }
  const fs::path& target() const { return target_; }
  void commit();

 private:
  fs::path target_;
  fs::path path_;
};

// Text or bytes through a PendingFile. An empty path or "-" is standard output.
class Output {
 public:
  explicit Output(const fs::path& target);
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  void write(std::string_view bytes);
  void flush();
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::unique_ptr<PendingFile> file_;
  std::FILE* stream_ = stdout;
};

void write_file(const fs::path& path, std::string_view bytes);

// Refuses outputs that would replace an input or each other. Empty paths are skipped.
void check_distinct(const std::vector<fs::path>& outputs, const std::vector<fs::path>& inputs);

// Numbers within names compare by value: frame2 comes before frame10.
void sort_naturally(std::vector<fs::path>& paths);

}  // namespace tagalong
