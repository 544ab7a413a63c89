#include "host/learn/pose/checkpoint.hpp"

#include <fmt/ranges.h>

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "core/base/checksum.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"

namespace tagalong::learn {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EpochLosses, training, validation, plain_validation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Checkpoint, recipe, step, loss_sum, epochs)

namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kFormat = "tagalong checkpoint ";
constexpr std::string_view kFirstLine = "tagalong checkpoint 1\n";
constexpr size_t kChecksumBytes = sizeof(uint32_t);

std::string checksum_of(std::string_view bytes) {
  const uint32_t checksum = crc32(bytes.data(), bytes.size());
  return {reinterpret_cast<const char*>(&checksum), kChecksumBytes};
}

[[noreturn]] void refuse(const fs::path& path, std::string_view cause) {
  throw Error("{}: {}. Add --restart to train afresh, or choose another --out", path, cause);
}

Checkpoint parse(const fs::path& path, std::string_view bytes) {
  if (!bytes.starts_with(kFormat)) refuse(path, "not a checkpoint");
  if (!bytes.starts_with(kFirstLine)) refuse(path, "a checkpoint of another version");
  std::string_view body = bytes.substr(0, bytes.size() - kChecksumBytes);
  const size_t line_end = body.find('\n', kFirstLine.size());
  if (line_end == std::string::npos || !bytes.ends_with(checksum_of(body))) {
    refuse(path, "the checkpoint is damaged");
  }
  Checkpoint checkpoint;
  try {
    nlohmann::json::parse(body.begin() + kFirstLine.size(), body.begin() + line_end)
        .get_to(checkpoint);
  } catch (const nlohmann::json::exception&) {
    refuse(path, "the checkpoint is damaged");
  }
  body.remove_prefix(line_end + 1);
  if (checkpoint.step < 0 || body.size() < sizeof(float)) refuse(path, "the checkpoint is damaged");
  checkpoint.state.resize(body.size() / sizeof(float));
  std::memcpy(checkpoint.state.data(), body.data(), checkpoint.state.size() * sizeof(float));
  return checkpoint;
}

}  // namespace

void write_checkpoint(const fs::path& path, const Checkpoint& checkpoint) {
  std::string bytes = fmt::format("{}{}\n", kFirstLine, nlohmann::json(checkpoint).dump());
  bytes.append(reinterpret_cast<const char*>(checkpoint.state.data()),
               checkpoint.state.size() * sizeof(float));
  write_file(path, bytes + checksum_of(bytes));
}

Checkpoint read_checkpoint(const fs::path& path, const std::map<std::string, std::string>& recipe) {
  Checkpoint checkpoint = parse(path, read_file(path, 64 * kMiB));
  std::vector<std::string> changes;
  for (const auto& [name, now] : recipe) {
    const std::string& then = checkpoint.recipe[name];
    if (then != now) changes.push_back(fmt::format("{} was {} and is now {}", name, then, now));
  }
  if (!changes.empty()) refuse(path, fmt::format("cannot resume: {}", fmt::join(changes, "; ")));
  return checkpoint;
}

}  // namespace tagalong::learn
