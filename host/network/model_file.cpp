#include "host/network/model_file.hpp"

#include <bit>
#include <cstring>

#include "core/base/checksum.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"

namespace tagalong::network {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class T>
void append(std::string& bytes, const std::vector<T>& values) {
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

std::vector<int8_t> interleaved_weights(const IntegerLayer& layer) {
  const LayerShape& shape = layer.shape;
  std::vector<int8_t> stored(shape.stored_weights());
  for (int i = 0; i < shape.channels * shape.taps(); ++i) {
    stored[shape.weight_index(i / shape.taps(), i % shape.taps())] = layer.weights.at(i);
  }
  return stored;
}

std::string encode(Task task, const Camera& camera, const std::vector<IntegerLayer>& layers) {
  std::string bytes(sizeof(FileHeader), '\0');
  for (const IntegerLayer& layer : layers) {
    append<LayerRecord>(bytes, {{layer.shape, layer.activation_scale}});
  }
  for (const IntegerLayer& layer : layers) {
    append(bytes, interleaved_weights(layer));
    append(bytes, layer.rescales);
    append(bytes, layer.output_scales);
  }
  FileHeader header{kModelMagic, kModelVersion, static_cast<uint32_t>(bytes.size()), 0,
                    task,        camera,        static_cast<int>(layers.size())};
  std::memcpy(bytes.data(), &header, sizeof header);
  header.checksum = crc32(&bytes[kChecksumEnd], bytes.size() - kChecksumEnd);
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

}  // namespace

ModelFile::ModelFile(std::string bytes, std::string_view name, Task task)
    : bytes_(std::make_shared<const std::string>(std::move(bytes))) {
  const Status status = model_.open(bytes_->data(), bytes_->size(), task);
  const int layer = model_.faulty_layer();
  require(status, layer < 0 ? std::string(name) : fmt::format("{}: layer {}", name, layer));
}

ModelFile::ModelFile(const Camera& camera, const std::vector<IntegerLayer>& layers,
                     std::string_view name, Task task)
    : ModelFile(encode(task, camera, layers), name, task) {}

ModelFile read_model_file(const fs::path& path) {
  return {read_file(path, 64 * kMiB), path.native()};
}

}  // namespace tagalong::network
