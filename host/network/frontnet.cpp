#include "host/network/frontnet.hpp"

#include <array>
#include <cstring>

#include "core/base/checksum.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"

namespace tagalong::network {
namespace {

// The authors shift by 24 bits where the engine shifts by 32.
constexpr int64_t kToOurShift = 1 << 8;

// The folder holds neither scales nor checksums. These scales are in the authors' network.c, and
// hold only for the files that have these CRC-32s.
constexpr std::array kOutputScales{7.3591854743e-6F, 1.33181438287e-5F, 5.1428660299e-6F,
                                   9.50413596e-6F};
constexpr std::array<uint32_t, 8> kFileChecksums{0xC685E13E, 0x685CCAD8, 0xEBED2EDD, 0x569C52A3,
                                                 0xD2EEF641, 0x09470E83, 0xDE000CE7, 0xF0FFA08E};

template <class T>
T value_at(const std::string& bytes, size_t offset) {
  T value;
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

// After the weights come all the multipliers and then all the offsets, or the last layer's biases.
IntegerLayer read_layer(const fs::path& folder, const LayerShape& shape, size_t index) {
  const bool last = index + 1 == kFileChecksums.size();
  // The authors count the pooling as layer 1.
  const fs::path path = folder / fmt::format("layer{}_{}_weights.hex", index == 0 ? 0 : index + 1,
                                             last ? "FullyConnected" : "BNReluConvolution");
  const std::string bytes = read_file(path, kMiB);
  const size_t weights = shape.channels * shape.taps();
  const size_t size = weights + shape.channels * (last ? sizeof(int32_t) : 2 * sizeof(int64_t));
  if (bytes.size() != size) {
    throw Error("{}: has {} bytes, where this layer of Frontnet 160x32 has {}", path, bytes.size(),
                size);
  }
  if (crc32(bytes.data(), size) != kFileChecksums[index]) {
    throw Error(
        "{}: damaged, or not from frontnet-160x32-bgaug, the only deployed network whose output "
        "scales are known",
        path);
  }
  IntegerLayer layer;
  layer.shape = shape;
  layer.weights.assign(bytes.data(), bytes.data() + weights);
  for (int i = 0; i < shape.channels; ++i) {
    if (last) {
      layer.output_scales.push_back({value_at<int32_t>(bytes, weights + 4 * i), kOutputScales[i]});
    } else {
      const auto multiplier = value_at<int64_t>(bytes, weights + 8 * i);
      const auto offset = value_at<int64_t>(bytes, weights + 8 * (shape.channels + i));
      layer.rescales.push_back(
          make_rescale(static_cast<int32_t>(multiplier * kToOurShift), offset * kToOurShift));
    }
  }
  return layer;
}

}  // namespace

FloatNetwork frontnet_layers(int width, int channels) {
  FloatNetwork network{frontnet_camera(width, width * 3 / 5), {}};
  network.add_convolution(channels, 5, 2, 2);
  for (const int factor : {1, 2, 4}) {
    network.add_convolution(channels * factor, 3, 2);
    network.add_convolution(channels * factor, 3, 1);
  }
  network.add_dense(4);
  return network;
}

std::vector<IntegerLayer> read_deployed_layers(const fs::path& folder) {
  std::vector<IntegerLayer> layers;
  for (const FloatLayer& layer : frontnet_layers(160, 32).layers) {
    layers.push_back(read_layer(folder, layer.shape, layers.size()));
  }
  return layers;
}

ModelFile read_deployed_frontnet(const fs::path& folder) {
  return {frontnet_camera(160, 96), read_deployed_layers(folder), folder.native()};
}

}  // namespace tagalong::network
