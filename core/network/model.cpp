#include "core/network/model.hpp"

#include "core/base/checksum.hpp"

namespace tagalong::network {
namespace {

bool usable_scale(float scale) { return math::within(scale, 1e-30F, 1e20F); }

Status check_header(const FileHeader* header, size_t size, Task task) {
  if (reinterpret_cast<uintptr_t>(header) % alignof(FileHeader) != 0) {
    return Status::refused("the model must lie at an address that is a multiple of 4");
  }
  if (header == nullptr || size < sizeof header->magic || header->magic != kModelMagic) {
    return Status::refused("not a Tagalong model");
  }
  if (size < sizeof *header) return Status::refused("the model is cut short");
  if (header->version != kModelVersion) {
    return Status::refused("the model's format version is unknown to this Tagalong");
  }
  if (header->task != task) {
    return Status::refused(header->task == Task::kPose     ? "a pose model, not a person model"
                           : header->task == Task::kFinder ? "a person model, not a pose model"
                           : header->task == Task::kFramer ? "the lock's framer, which is built in"
                                                           : "the model's task is unknown");
  }
  if (size < header->file_bytes) return Status::refused("the model is cut short");
  if (size > header->file_bytes) return Status::refused("bytes follow the end of the model");
  const auto* bytes = reinterpret_cast<const uint8_t*>(header);
  if (crc32(bytes + kChecksumEnd, size - kChecksumEnd) != header->checksum) {
    return Status::refused("the model is damaged: its checksum does not match");
  }

  if (!math::within(header->layer_count, 1, kMaxLayers)) {
    return Status::refused("a model has 1 to 64 layers");
  }
  if (size < sizeof *header + header->layer_count * sizeof(LayerRecord)) {
    return Status::refused("the list of layers runs past the end of the model");
  }
  return header->camera.check();
}

}  // namespace

Status check_shape(const LayerShape& shape, const LayerShape* before, bool last) {
  if (!math::within(shape.input_width, 1, kMaxSide) ||
      !math::within(shape.input_height, 1, kMaxSide)) {
    return Status::refused("the input must be 1 to 2048 pixels on each side");
  }
  if (before == nullptr && shape.input_channels != 1) {
    return Status::refused("the input must be one grey channel");
  }
  if (before != nullptr &&
      (shape.input_width != before->width() || shape.input_height != before->height() ||
       shape.input_channels != before->channels)) {
    return Status::refused("the input is not the shape of the previous layer's output");
  }
  if (!math::within(shape.channels, 1, kMaxChannels)) {
    return Status::refused("a layer has 1 to 1024 channels");
  }
  if (!math::within(shape.stride, 1, 8)) return Status::refused("the stride must be 1 to 8");
  if (!math::within(shape.pool, 1, last ? 1 : 2)) {
    return Status::refused("pooling must be 2x2, and not in the last layer");
  }
  if (!math::within(shape.padding, 0, kMaxSide) ||
      !math::within(shape.kernel_width, shape.padding + 1, shape.input_width + 2 * shape.padding) ||
      !math::within(shape.kernel_height, shape.padding + 1,
                    shape.input_height + 2 * shape.padding)) {
    return Status::refused("the kernel must exceed the padding and fit the padded input");
  }
  if (shape.kernel_width * shape.kernel_height > kMaxTaps / shape.input_channels) {
    return Status::refused("a filter has at most 32768 weights");
  }
  if (!math::within(shape.width() * shape.height(), 1, kMaxLayerOutputs / shape.channels)) {
    return Status::refused("a layer has 1 to 16777216 outputs");
  }
  return {};
}

Status check_ends(Task task, const Camera& camera, const LayerShape& first,
                  const LayerShape& last) {
  if (first.input_width != camera.width || first.input_height != camera.height) {
    return Status::refused("the model's camera is not the size of its input");
  }
  if (task == Task::kFramer) return {};  // the Framer checks its own
  if (task != Task::kPose) {
    const bool fits =
        last.channels == kMarkValues && (task == Task::kFinder || last.outputs() == kMarkValues);
    return fits ? Status() : Status::refused("a person model's networks end in six values a mark");
  }
  if (last.channels != 4 || last.outputs() != 4) {
    return Status::refused("a pose model ends in four values: x, y, z and phi");
  }
  return {};
}

Status Model::open(const void* bytes, size_t size, Task task) {
  *this = Model();
  const auto* header = static_cast<const FileHeader*>(bytes);
  if (const Status status = check_header(header, size, task); !status.ok()) return status;
  header_ = header;
  records_ = reinterpret_cast<const LayerRecord*>(header + 1);
  const Status status = check_layers(size);
  if (!status.ok()) header_ = nullptr;
  return status;
}

Status Model::check_layers(size_t size) {
  size_t left = size - sizeof(FileHeader) - layer_count() * sizeof(LayerRecord);
  for (int i = 0; i < layer_count(); ++i) {
    faulty_layer_ = i;
    const LayerShape* before = i > 0 ? &records_[i - 1].shape : nullptr;
    const bool last = i + 1 == layer_count();
    if (const Status status = check_shape(records_[i].shape, before, last); !status.ok()) {
      return status;
    }
    if (layer_bytes(i) > left) return Status::refused("its weights run past the end of the model");
    left -= layer_bytes(i);
    if (const Status status = check_numbers(i); !status.ok()) return status;
  }
  faulty_layer_ = -1;
  if (left != 0) return Status::refused("bytes follow the last layer");
  return check_ends(task(), camera(), records_[0].shape, records_[layer_count() - 1].shape);
}

Status Model::check_numbers(int index) const {
  const kernels::Filters stored = filters(index);
  const LayerShape& shape = stored.shape;
  if (!usable_scale(records_[index].activation_scale)) {
    return Status::refused("a scale is not a positive number");
  }
  for (int channel = 0; channel < shape.channels; ++channel) {
    if (shape.taps() % 2 != 0 && stored.weights[shape.weight_index(channel, shape.taps())] != 0) {
      return Status::refused("a filter's padding is not zero");
    }
    if (stored.rescales != nullptr) {
      const kernels::Rescale& rescale = stored.rescales[channel];
      if (rescale.multiplier < 0 ||
          !math::within(rescale.offset_high, -kMaxOffsetHigh, kMaxOffsetHigh)) {
        return Status::refused("a multiplier or offset is out of range");
      }
    } else {
      const OutputScale& output = output_scales()[channel];
      if (!usable_scale(output.scale) || !math::within(output.bias, -kMaxBias, kMaxBias)) {
        return Status::refused("an output's scale or bias is out of range");
      }
    }
  }
  return {};
}

size_t Model::layer_bytes(int index) const {
  const LayerShape& shape = records_[index].shape;
  const bool last = index + 1 == layer_count();
  return shape.stored_weights() +
         shape.channels * (last ? sizeof(OutputScale) : sizeof(kernels::Rescale));
}

kernels::Filters Model::filters(int index) const {
  const auto* weights = reinterpret_cast<const int8_t*>(records_ + layer_count());
  for (int i = 0; i < index; ++i) weights += layer_bytes(i);
  const LayerShape& shape = records_[index].shape;
  if (index + 1 == layer_count()) return {shape, weights};
  return {shape, weights,
          reinterpret_cast<const kernels::Rescale*>(weights + shape.stored_weights())};
}

const OutputScale* Model::output_scales() const {
  const kernels::Filters last = filters(layer_count() - 1);
  return reinterpret_cast<const OutputScale*>(last.weights + last.shape.stored_weights());
}

}  // namespace tagalong::network
