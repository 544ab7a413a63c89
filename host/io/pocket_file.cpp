#include "host/io/pocket_file.hpp"

#include <cmath>

#include "core/base/checksum.hpp"
#include "host/io/files.hpp"

namespace tagalong {

std::string pack_pocket_model(PocketModel::Header header, std::span<const float> weights) {
  float largest = 1e-6F;
  float total = 0;
  for (const float weight : weights) {
    largest = std::max(largest, std::abs(weight));
    total += std::abs(weight);
  }
  header.weight_scale =
      std::max(largest / INT16_MAX, total / (0.99F * PocketModel::kMaxTotalWeight));
  std::string bytes;
  const auto append = [&bytes](const auto& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  append(header);
  for (const float weight : weights)
    append(static_cast<int16_t>(std::lround(weight / header.weight_scale)));
  append(crc32(bytes.data(), bytes.size()));
  return bytes;
}

PocketFile::PocketFile(std::string bytes, std::string_view name)
    : bytes_(std::make_shared<std::string>(std::move(bytes))) {
  require(model_.read(bytes_->data(), bytes_->size()), name);
}

PocketFile PocketFile::open(const fs::path& path) {
  if (!path.empty()) return {read_file(path, kMiB), path.native()};
  return {std::string(reinterpret_cast<const char*>(kShippedPocketModel), kShippedPocketModelSize),
          "the shipped model"};
}

}  // namespace tagalong
