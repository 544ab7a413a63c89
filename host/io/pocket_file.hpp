#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "core/trackers/pocket.hpp"
#include "host/io/workspace.hpp"

namespace tagalong {

// The bytes of a model file. `weights` are real numbers; the header's scale is chosen here.
std::string pack_pocket_model(PocketModel::Header header, std::span<const float> weights);

// A model together with the bytes that it is read from.
class PocketFile {
 public:
  PocketFile(std::string bytes, std::string_view name);
  // An empty path is the shipped model.
  static PocketFile open(const std::filesystem::path& path);

  const PocketModel& model() const { return model_; }
  const std::string& bytes() const { return *bytes_; }

 private:
  std::shared_ptr<const std::string> bytes_;
  PocketModel model_;
};

// A tracker that owns its model and its workspace.
class OwnedPocketTracker : private PocketFile, public WithWorkspace<PocketTracker> {
 public:
  OwnedPocketTracker(const PocketFile& file, const PocketSettings& settings)
      : PocketFile(file), WithWorkspace("Pocket Tracker", file.model(), settings) {}
  using PocketTracker::model;
};

}  // namespace tagalong
