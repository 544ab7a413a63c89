#pragma once

#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "ports/board.hpp"

// Runs the images of bench/mcu/ under QEMU.
namespace tagalong::bench {

enum class Chip { kCortexM4, kRv32imc };

// The cross build's folder.
std::filesystem::path firmware_folder(Chip chip);
// What must still be installed to run firmware for `chip`; empty when nothing.
std::string missing_tools(Chip chip);

struct FirmwareRun {
  std::vector<uint32_t> instructions;  // of each step
  std::string result_bytes;
  board::Footprint footprint{};

  template <class Result>
  std::vector<Result> results() const {
    std::vector<Result> all(result_bytes.size() / sizeof(Result));
    std::memcpy(all.data(), result_bytes.data(), result_bytes.size());
    return all;
  }
};

// `input` holds the bytes of all steps, one after another.
FirmwareRun run_firmware(Chip chip, const std::string& workload, std::string_view input,
                         size_t result_size);

// The figures that `bench mcu` prints for every workload.
nlohmann::ordered_json summarise(const FirmwareRun& run);

}  // namespace tagalong::bench
