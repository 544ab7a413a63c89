#pragma once

#include <filesystem>
#include <string>

namespace tagalong {

// A file on Hugging Face.
struct HubFile {
  std::string repository;
  std::string name;
  size_t bytes = 0;
  std::string sha256;
};

// The ONNX Model Zoo's Mask R-CNN (MIT licence).
inline const HubFile kMaskRcnn{"onnxmodelzoo/MaskRCNN-12-int8", "MaskRCNN-12-int8.onnx", 45'769'352,
                               "4409935e855719fd6cd986f7ec2a3de840d0bd9c9cf7a0cba84ce95377f5b476"};

struct Hub {
  std::string endpoint;
  std::filesystem::path cache;

  // HF_ENDPOINT or huggingface.co, cached in tagalong/ under XDG_CACHE_HOME or ~/.cache.
  static Hub from_environment();

  // The cached file, which is downloaded first unless it is there with the right checksum.
  std::filesystem::path fetch(const HubFile& file) const;
};

}  // namespace tagalong
