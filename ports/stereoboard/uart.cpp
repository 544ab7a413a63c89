#include "ports/stereoboard/board.hpp"
#include "ports/stm32f405/peripheral.hpp"

namespace tagalong::stereoboard {
namespace {

using board::peripheral;

constexpr uintptr_t kAhb1ClockEnable = 0x40023830;
constexpr uintptr_t kApb2ClockEnable = 0x40023844;
constexpr uintptr_t kPortAMode = 0x40020000;
constexpr uintptr_t kPortAHighFunctions = 0x40020024;
constexpr uintptr_t kStatus = 0x40011000;
constexpr uintptr_t kData = 0x40011004;
constexpr uintptr_t kDivisor = 0x40011008;
constexpr uintptr_t kControl = 0x4001100C;
constexpr uintptr_t kInterruptEnable = 0xE000E100;

constexpr int kInterrupt = 37;
constexpr uint32_t kBusHz = 84'000'000;
constexpr uint32_t kBaud = 921'600;
constexpr uint32_t kReadyToSend = 1 << 7;
constexpr uint32_t kEnableBothWaysWithInterrupt = 1 << 13 | 1 << 5 | 1 << 3 | 1 << 2;

// Telemetry keeps coming while a frame is perceived.
constexpr uint32_t kCapacity = 1024;
volatile uint8_t waiting[kCapacity];
volatile uint32_t received = 0;
volatile uint32_t taken = 0;

void on_byte() {
  (void)uint32_t{peripheral(kStatus)};  // reading it and then the data clears an overrun
  const auto byte = static_cast<uint8_t>(peripheral(kData));
  if (received - taken == kCapacity) return;
  waiting[received % kCapacity] = byte;
  received = received + 1;
}

struct Interrupts {
  void (*unused[kInterrupt])();
  void (*usart1)();
};
[[gnu::used, gnu::section(".interrupts")]] constexpr Interrupts kInterrupts{{}, on_byte};

}  // namespace

void open_uart() {
  peripheral(kAhb1ClockEnable) |= 1;
  peripheral(kApb2ClockEnable) |= 1 << 4;
  peripheral(kPortAMode) |= 0xA << 18;
  peripheral(kPortAHighFunctions) |= 0x77 << 4;
  peripheral(kDivisor) = (kBusHz + kBaud / 2) / kBaud;
  peripheral(kControl) = kEnableBothWaysWithInterrupt;
  peripheral(kInterruptEnable + kInterrupt / 32 * 4) = 1 << kInterrupt % 32;
}

bool read_uart(uint8_t& byte) {
  if (taken == received) return false;
  byte = waiting[taken % kCapacity];
  taken = taken + 1;
  return true;
}

void write_uart(const uint8_t* bytes, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    while ((peripheral(kStatus) & kReadyToSend) == 0) {
    }
    peripheral(kData) = bytes[i];
  }
}

}  // namespace tagalong::stereoboard
