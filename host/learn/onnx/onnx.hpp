#pragma once

#include <filesystem>
#include <string>

#include "host/network/float_network.hpp"

namespace tagalong::network {

// The metadata entry that holds "fx,fy,cx,cy,k1,k2,p1,p2,k3". Without it the camera is Frontnet's.
inline constexpr const char* kOnnxCameraKey = "tagalong.camera";

// A chain of the layers that the engine runs, in floats or with QuantizeLinear and
// DequantizeLinear. Any other layer is refused by name.
FloatNetwork read_onnx(const std::filesystem::path& path);

// "image" (1x1xHxW, 0 to 255) to "pose" (1x4). Where the network has ranges and weight scales, as
// dequantise() gives it, they become QuantizeLinear and DequantizeLinear.
std::string onnx_bytes(const FloatNetwork& network);

}  // namespace tagalong::network
