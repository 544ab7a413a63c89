#pragma once

#include <string>
#include <string_view>

#include "host/network/model_file.hpp"

namespace tagalong::network {

// A model with the engine and a test vector, as one C++17 file that needs no other, and the header
// of its C interface.
struct FirmwareSource {
  std::string header;
  std::string source;
};

// The functions' names start with `name`, made into a C identifier.
FirmwareSource firmware_source(const ModelFile& file, std::string_view name);

}  // namespace tagalong::network
