#include "ports/board.hpp"

// The libraries are chosen by -march=rv32imc, which by itself forbids control registers.
#define WITH_CONTROL_REGISTERS(code) ".option push\n.option arch, +zicsr\n" code "\n.option pop"

namespace tagalong::board {
namespace {

[[noreturn, gnu::aligned(4)]] void fault() {
  print("processor fault\n");
  exit(1);
}

}  // namespace

// The emulator knows the call by these three uncompressed instructions, within one page.
uintptr_t semihost(uintptr_t operation, const void* arguments) {
  register uintptr_t a0 asm("a0") = operation;
  register const void* a1 asm("a1") = arguments;
  asm volatile(
      ".balign 16\n.option push\n.option norvc\n"
      "slli zero, zero, 0x1f\nebreak\nsrai zero, zero, 7\n.option pop"
      : "+r"(a0)
      : "r"(a1)
      : "memory");
  return a0;
}

uint32_t instruction_count() {
  uint32_t count;
  asm volatile(WITH_CONTROL_REGISTERS("csrr %0, minstret") : "=r"(count));
  return count;
}

extern "C" [[noreturn]] void reset_with_stack() {
  asm volatile(WITH_CONTROL_REGISTERS("csrw mtvec, %0") : : "r"(fault));
  start();
}

extern "C" [[gnu::naked, gnu::section(".reset")]] void reset() {
  asm("la sp, stack_top\ntail reset_with_stack");
}

}  // namespace tagalong::board
