#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/base/status.hpp"
#include "core/image/camera.hpp"
#include "core/kernels/convolve.hpp"

// A model file is little-endian: a FileHeader, a LayerRecord for each layer, and then each layer's
// weights followed by a Rescale for each channel, or in the last layer an OutputScale.
namespace tagalong::network {

using kernels::LayerShape;

constexpr uint32_t kModelMagic = 0x4E4E4754;  // "TGNN"
constexpr uint32_t kModelVersion = 1;

// These keep every sum, and every size, within 32 bits.
constexpr int kMaxLayers = 64;
constexpr int kMaxSide = 2048;
constexpr int kMaxChannels = 1024;
constexpr int kMaxTaps = 1 << 15;
constexpr int kMaxLayerOutputs = 1 << 24;
constexpr int32_t kMaxBias = 1 << 30;
constexpr int32_t kMaxOffsetHigh = 1 << 29;

// What the last layer's outputs mean.
enum class Task : uint32_t {
  kPose = 1,     // x, y, z in m and phi in rad
  kFinder = 2,   // a mark for each cell of a grid; see marks.hpp
  kRefiner = 3,  // one mark
  kFramer = 4,   // how a box should change; see trackers/lock_framer.hpp
};

enum MarkValue { kEvidence, kOffsetX, kOffsetY, kLogScale, kToward, kRightward, kMarkValues };

struct FileHeader {
  uint32_t magic;
  uint32_t version;
  uint32_t file_bytes;
  uint32_t checksum;  // CRC-32 of all that follows it
  Task task;
  Camera camera;  // whose size is that of the input
  int layer_count;
};
constexpr size_t kChecksumEnd = 16;

struct LayerRecord {
  LayerShape shape;
  float activation_scale;  // what one step of an output byte stands for; 1 in the last layer
};

// An output of the last layer is its sum plus `bias`, and stands for that times `scale`.
struct OutputScale {
  int32_t bias;
  float scale;
};

static_assert(sizeof(FileHeader) == 68 && sizeof(LayerRecord) == 40 && sizeof(OutputScale) == 8 &&
              sizeof(kernels::Rescale) == 12);

// Whether the engine can run `shape` on the output of `before`, which is null for the first layer.
Status check_shape(const LayerShape& shape, const LayerShape* before, bool last);
// Whether such layers take the frames of `camera` and give what `task` needs.
Status check_ends(Task task, const Camera& camera, const LayerShape& first, const LayerShape& last);

// A model file, read where it lies. The bytes must be aligned to 4 and outlive it.
class Model {
 public:
  // Checks every field. Nothing else may be called unless this has succeeded.
  Status open(const void* bytes, size_t size, Task task = Task::kPose);
  // After a refusal: the layer at fault, counted from 0, or -1.
  int faulty_layer() const { return faulty_layer_; }

  bool is_open() const { return header_ != nullptr; }
  Task task() const { return header_->task; }
  const Camera& camera() const { return header_->camera; }
  int layer_count() const { return header_->layer_count; }
  const LayerRecord& layer(int index) const { return records_[index]; }
  kernels::Filters filters(int index) const;
  const OutputScale* output_scales() const;

 private:
  Status check_layers(size_t size);
  Status check_numbers(int index) const;
  size_t layer_bytes(int index) const;

  const FileHeader* header_ = nullptr;
  const LayerRecord* records_ = nullptr;
  int faulty_layer_ = -1;
};

}  // namespace tagalong::network
