#include "host/io/pocket_file.hpp"

#include <cmath>
#include <fstream>

#include "core/base/checksum.hpp"
#include "host/io/files.hpp"

namespace tagalong {
namespace {

template <class Value>
void append(std::string& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// Appends the weights as int16, and returns what one step of them stands for.
float append_quantised(std::string& bytes, const std::vector<float>& weights) {
  float largest = 1e-6F;
  float total = 0;
  for (const float weight : weights) {
    largest = std::max(largest, std::abs(weight));
    total += std::abs(weight);
  }
  const float scale = std::max(largest / INT16_MAX, total / (0.99F * PocketModel::kMaxTotalWeight));
  for (const float weight : weights)
    append(bytes, static_cast<int16_t>(std::lround(weight / scale)));
  return scale;
}

}  // namespace

std::string pack_pocket_model(PocketWeights model) {
  std::string weights;
  model.header.weight_scale = append_quantised(weights, model.scan);
  model.header.hidden_units = static_cast<int32_t>(model.hidden.size());
  std::string bytes;
  append(bytes, model.header);
  for (auto& [unit, inputs] : model.hidden) {
    unit.weight_scale = append_quantised(weights, inputs);
    append(bytes, unit);
  }
  bytes += weights;
  append(bytes, crc32(bytes.data(), bytes.size()));
  return bytes;
}

bool is_pocket_model(const fs::path& path) {
  uint32_t magic = 0;
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(&magic), sizeof magic);
  return magic == PocketModel::kMagic;
}

PocketFile::PocketFile(std::string bytes, std::string_view name)
    : bytes_(std::make_shared<std::string>(std::move(bytes))) {
  require(model_.read(bytes_->data(), bytes_->size()), name);
}

PocketFile PocketFile::open(const fs::path& path) {
  if (!path.empty()) return {read_file(path, 8 * kMiB), path.native()};
  return {std::string(reinterpret_cast<const char*>(kShippedPocketModel), kShippedPocketModelSize),
          "the shipped model"};
}

}  // namespace tagalong
