#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/trackers/pocket.hpp"
#include "host/io/workspace.hpp"

namespace tagalong {

// A model in real numbers. Packing it sets the scales and the count of hidden units.
struct PocketWeights {
  struct Hidden {
    PocketModel::HiddenUnit unit;
    std::vector<float> weights;
  };

  PocketModel::Header header;
  std::vector<float> scan;
  std::vector<Hidden> hidden;
};

// The bytes of a model file.
std::string pack_pocket_model(PocketWeights model);

// Whether the file starts as a Pocket Tracker model does.
bool is_pocket_model(const std::filesystem::path& path);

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
