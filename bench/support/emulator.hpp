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
// Runs an ELF image, and ends with its exit status.
std::vector<std::string> emulator_command(Chip chip, const std::filesystem::path& image);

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

// `input` holds the bytes of all steps, one after another. `payload` is put in flash, where
// board::payload() finds it.
FirmwareRun run_firmware(Chip chip, const std::string& workload, std::string_view input,
                         size_t result_size, std::string_view payload = {});

// The figures that `bench mcu` prints for every workload.
nlohmann::ordered_json summarise(const FirmwareRun& run);

}  // namespace tagalong::bench
