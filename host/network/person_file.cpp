#include "host/network/person_file.hpp"

#include <fstream>

#include "host/io/files.hpp"

namespace tagalong::network {

PersonFile::PersonFile(std::string bytes, std::string_view name)
    : bytes_(std::make_shared<const std::string>(std::move(bytes))) {
  require(model_.open(bytes_->data(), bytes_->size()), name);
}

PersonFile PersonFile::open(const fs::path& path) {
  if (!path.empty()) return {read_file(path, 64 * kMiB), path.native()};
  return {{kShippedPersonModel, kShippedPersonModel + kShippedPersonModelSize},
          "the shipped model"};
}

bool is_person_file(const fs::path& path) {
  std::array<char, sizeof(FileHeader)> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return is_person_model(start.data(), start.size());
}

}  // namespace tagalong::network
