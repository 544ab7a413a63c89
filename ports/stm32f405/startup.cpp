#include "ports/board.hpp"
#include "ports/stm32f405/peripheral.hpp"

extern "C" uint32_t stack_top[];
extern "C" [[noreturn]] void reset();

namespace tagalong::board {
namespace {

constexpr uintptr_t kCoprocessorAccess = 0xE000ED88;
constexpr uintptr_t kApb1ClockEnable = 0x40023840;
constexpr uintptr_t kTimerControl = 0x40000000;  // TIM2
constexpr uintptr_t kTimerCount = 0x40000024;
constexpr uintptr_t kTimerPrescaler = 0x40000028;
constexpr uintptr_t kTimerReload = 0x4000002C;

[[noreturn]] void fault() {
  print("processor fault\n");
  exit(1);
}

struct Vectors {
  const void* stack;
  void (*handlers[15])();  // an image's section .interrupts follows
};
[[gnu::used, gnu::section(".vectors")]] constexpr Vectors kVectors{
    stack_top, {reset, fault, fault, fault, fault, fault}};

}  // namespace

uintptr_t semihost(uintptr_t operation, const void* arguments) {
  register uintptr_t r0 asm("r0") = operation;
  register const void* r1 asm("r1") = arguments;
  asm volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
  return r0;
}

uint32_t instruction_count() { return peripheral(kTimerCount); }

}  // namespace tagalong::board

void reset() {
  using namespace tagalong::board;
  peripheral(kCoprocessorAccess) = 0xFU << 20;  // turns the FPU on
  asm volatile("dsb\nisb" ::: "memory");
  peripheral(kApb1ClockEnable) = 1;
  peripheral(kTimerPrescaler) = 0;
  peripheral(kTimerReload) = ~0U;
  peripheral(kTimerControl) = 1;
  start();
}
