#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/network/model.hpp"

namespace tagalong::network {

inline constexpr std::string_view kModelExtension = ".tgnn";

struct IntegerLayer {
  LayerShape shape;
  std::vector<int8_t> weights;  // (out, row, column, in)
  float activation_scale = 1;
  std::vector<kernels::Rescale> rescales;  // in every layer but the last
  std::vector<OutputScale> output_scales;  // in the last
};

// The bytes of a valid model file. Copies share them. Save it with write_file(path, bytes()).
class ModelFile {
 public:
  // `name` starts the message when either refuses.
  ModelFile(std::string bytes, std::string_view name, Task task = Task::kPose);
  ModelFile(const Camera& camera, const std::vector<IntegerLayer>& layers, std::string_view name,
            Task task = Task::kPose);

  std::string_view bytes() const { return *bytes_; }
  const Model& model() const { return model_; }

 private:
  std::shared_ptr<const std::string> bytes_;
  Model model_;
};

ModelFile read_model_file(const std::filesystem::path& path);

// `offset` is in 2^-32 of an output step, as the multiplier is.
constexpr kernels::Rescale make_rescale(int32_t multiplier, int64_t offset) {
  return {static_cast<uint32_t>(offset), static_cast<int32_t>(offset >> 32), multiplier};
}

}  // namespace tagalong::network
