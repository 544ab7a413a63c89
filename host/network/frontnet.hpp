#pragma once

#include <filesystem>

#include "host/network/float_network.hpp"
#include "host/network/model_file.hpp"

namespace tagalong::network {

// Frontnet's layers without weights: 160x32 has a width of 160 and 32 channels.
FloatNetwork frontnet_layers(int width, int channels);

// A folder of layerN_..._weights.hex, as IDSIA deploys Frontnet 160x32 with background
// randomization. The integers are kept exactly.
std::vector<IntegerLayer> read_deployed_layers(const std::filesystem::path& folder);
ModelFile read_deployed_frontnet(const std::filesystem::path& folder);

}  // namespace tagalong::network
