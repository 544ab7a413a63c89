#include "host/io/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <memory>

#include "host/io/error.hpp"
#include "host/io/interrupt.hpp"
#include "host/io/text.hpp"

namespace tagalong {
namespace {

Error cannot(std::string_view verb, const fs::path& path) {
  return Error("{}: cannot {}: {}", path, verb, std::strerror(errno));
}

// Each run of digits is prefixed with its length, so that byte order is numeric order.
std::string natural_key(const fs::path& path) {
  constexpr std::string_view kDigits = "0123456789";
  const std::string name = lower_case(path.native());
  std::string key;
  for (size_t at = 0; at < name.size();) {
    const size_t end = std::min(name.find_first_not_of(kDigits, at), name.size());
    if (end == at) {
      key += name[at++];
      continue;
    }
    const size_t start = std::min(name.find_first_not_of('0', at), end);
    key += {'0', static_cast<char>(end - start)};
    key += name.substr(start, end - start);
    at = end;
  }
  return key;
}

}  // namespace

std::string read_file(const fs::path& path, size_t max_bytes) {
  const auto close = [](std::FILE* open) { (void)std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) throw cannot("read", path);
  std::error_code unknown_size;
  const uintmax_t size = fs::file_size(path, unknown_size);
  bool too_large = !unknown_size && size > max_bytes;
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (!too_large && std::feof(file.get()) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw cannot("read", path);
    too_large = bytes.size() > max_bytes;
  }
  if (too_large) throw Error("{}: larger than the limit of {} MiB", path, max_bytes / kMiB);
  return bytes;
}

PendingFile::PendingFile(const fs::path& target) : target_(target), path_(target) {
  if (fs::is_directory(target)) throw Error("{}: cannot write: it is a folder", target);
  if (fs::exists(target) && !fs::is_regular_file(target)) return;
  if (fs::exists(target) && fs::is_symlink(target)) target_ = fs::canonical(target);
  static std::atomic<int> serial = 0;
  path_ = target_.parent_path() /
          fmt::format(".tagalong-{}-{}{}", getpid(), serial++, target.extension());
  const int file = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (file < 0) throw cannot("write", target);
  close(file);
  remove_on_interrupt(path_);
}

PendingFile::~PendingFile() {
  forget_on_interrupt(path_);
  if (path_ != target_) unlink(path_.c_str());
}

void PendingFile::commit() {
  if (path_ == target_) return;
  const int file = open(path_.c_str(), O_RDONLY);
  const bool on_disk = file >= 0 && fsync(file) == 0;
  close(file);
  if (!on_disk || std::rename(path_.c_str(), target_.c_str()) != 0) throw cannot("write", target_);
}

Output::Output(const fs::path& target) {
  if (target.empty() || target == "-" || target == "/dev/stdout") return;
  file_ = std::make_unique<PendingFile>(target);
  stream_ = std::fopen(file_->path().c_str(), "wb");
  if (stream_ == nullptr) fail();
}

Output::~Output() {
  if (file_) (void)std::fclose(stream_);
}

void Output::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) fail();
}

void Output::flush() {
  if (std::fflush(stream_) != 0) fail();
}

void Output::commit() {
  flush();
  if (file_) file_->commit();
}

void Output::fail() const { throw cannot("write", file_ ? file_->target() : "standard output"); }

void write_file(const fs::path& path, std::string_view bytes) {
  Output output(path);
  output.write(bytes);
  output.commit();
}

void check_distinct(const std::vector<fs::path>& outputs, const std::vector<fs::path>& inputs) {
  std::vector<fs::path> taken;
  const auto take = [&taken](const fs::path& path) {
    std::error_code not_a_file;
    if (path.empty() || path == "-" || fs::is_other(path, not_a_file)) return true;
    const fs::path real = fs::weakly_canonical(fs::absolute(path), not_a_file);
    taken.push_back(real);
    return std::ranges::count(taken, real) == 1;
  };
  for (const fs::path& input : inputs) take(input);
  for (const fs::path& output : outputs) {
    if (!take(output)) throw UsageError("{}: would overwrite an input or another output", output);
  }
}

void sort_naturally(std::vector<fs::path>& paths) {
  std::vector<std::pair<std::string, fs::path>> keyed;
  keyed.reserve(paths.size());
  for (const fs::path& path : paths) keyed.emplace_back(natural_key(path), path);
  std::ranges::sort(keyed);
  for (size_t i = 0; i < paths.size(); ++i) paths[i] = std::move(keyed[i].second);
}

}  // namespace tagalong
