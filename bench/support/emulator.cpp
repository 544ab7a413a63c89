#include "bench/support/emulator.hpp"

#include <algorithm>
#include <numeric>

#include "bench/support/process.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"

namespace tagalong::bench {
namespace {

constexpr double kInstructionsPerSecond = 168e6 / 1.5;

struct Toolset {
  const char* toolchain;
  const char* packages;
  const char* payload_address;  // as in the board's link.ld
  std::vector<std::string> emulator;
};

Toolset toolset(Chip chip) {
  if (chip == Chip::kCortexM4) {
    return {"cortex-m4",
            "gcc-arm-none-eabi libstdc++-arm-none-eabi-newlib qemu-system-arm",
            "0x08080000",
            {"qemu-system-arm", "-M", "netduinoplus2"}};
  }
  return {"rv32imc",
          "gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf qemu-system-misc",
          "0x80080000",
          {"qemu-system-riscv32", "-M", "virt", "-bios", "none"}};
}

}  // namespace

fs::path firmware_folder(Chip chip) {
  return fs::path(TAGALONG_BUILD_DIR) / toolset(chip).toolchain;
}

std::string missing_tools(Chip chip) {
  const Toolset tools = toolset(chip);
  if (fs::exists(firmware_folder(chip) / "bin") &&
      run_process({tools.emulator[0], "--version"}).status == 0) {
    return {};
  }
  return fmt::format("this needs a cross compiler and QEMU (on Debian: apt install {})",
                     tools.packages);
}

std::vector<std::string> emulator_command(Chip chip, const fs::path& image) {
  std::vector<std::string> command = toolset(chip).emulator;
  command.insert(command.begin(), {"timeout", "600"});
  // With -icount shift=0, the boards' timers count instructions.
  command.insert(command.end(),
                 {"-nographic", "-monitor", "none", "-serial", "none", "-icount", "shift=0",
                  "-semihosting-config", "enable=on,target=native", "-kernel", image});
  return command;
}

FirmwareRun run_firmware(Chip chip, const std::string& workload, std::string_view input,
                         size_t result_size, std::string_view payload) {
  if (const std::string missing = missing_tools(chip); !missing.empty()) throw Error("{}", missing);
  const Scratch folder;
  write_file(folder / "input.bin", input);
  std::vector<std::string> command =
      emulator_command(chip, firmware_folder(chip) / "bin" / (workload + ".elf"));
  const auto size = static_cast<uint32_t>(payload.size());
  write_file(folder / "payload.bin",
             std::string(reinterpret_cast<const char*>(&size), sizeof size).append(payload));
  command.insert(command.end(),
                 {"-device", fmt::format("loader,file=payload.bin,force-raw=on,addr={}",
                                         toolset(chip).payload_address)});
  const Outcome outcome = run_process(command, folder.path());
  if (outcome.status != 0)
    throw Error("firmware {}: status {}: {}", workload, outcome.status, outcome.err);

  const std::string output = read_file(folder / "output.bin", 256 * kMiB);
  FirmwareRun run;
  const size_t record = sizeof(uint32_t) + result_size;
  if (output.size() % record != sizeof run.footprint % record) {
    throw Error("firmware {}: its results are not {} bytes each", workload, result_size);
  }
  const size_t end = output.size() - sizeof run.footprint;
  for (size_t at = 0; at < end; at += record) {
    std::memcpy(&run.instructions.emplace_back(), &output[at], sizeof(uint32_t));
    run.result_bytes.append(output, at + sizeof(uint32_t), result_size);
  }
  std::memcpy(&run.footprint, &output[end], sizeof run.footprint);
  return run;
}

nlohmann::ordered_json summarise(const FirmwareRun& run) {
  const auto& counts = run.instructions;
  const uint64_t mean = std::accumulate(counts.begin(), counts.end(), uint64_t{0}) / counts.size();
  return {{"instructions_mean", mean},
          {"instructions_max", std::ranges::max(counts)},
          {"ram_bytes", run.footprint.static_bytes + run.footprint.stack_bytes},
          {"flash_bytes", run.footprint.flash_bytes},
          {"frames", counts.size()},
          {"estimated_fps", kInstructionsPerSecond / static_cast<double>(mean)}};
}

}  // namespace tagalong::bench
