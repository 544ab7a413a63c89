#include "ports/board.hpp"

extern "C" uint32_t flash_start[], flash_end[], data_image[], data_start[], data_end[], bss_end[],
    stack_top[], flash_payload[];

namespace tagalong::board {
namespace {

enum Semihosting : uintptr_t { kOpen = 1, kPrint = 4, kWrite = 5, kRead = 6, kExit = 0x20 };
constexpr uintptr_t kApplicationExit = 0x20026;
constexpr uint32_t kUntouched = 0xC5C5C5C5;

uintptr_t address(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
uint32_t bytes_between(const void* low, const void* high) { return address(high) - address(low); }

}  // namespace

void start() {
  __builtin_memcpy(data_start, data_image, bytes_between(data_start, data_end));
  __builtin_memset(data_end, 0, bytes_between(data_end, bss_end));
  // Free memory is marked, to see later how deep the stack went.
  const uintptr_t in_use = address(__builtin_frame_address(0)) - 64;
  for (volatile uint32_t* word = bss_end; reinterpret_cast<uintptr_t>(word) < in_use; ++word) {
    *word = kUntouched;
  }
  exit(firmware_main());
}

void exit(int status) {
  const uintptr_t arguments[] = {kApplicationExit, static_cast<uintptr_t>(status)};
  for (;;) semihost(kExit, arguments);
}

void print(const char* text) { semihost(kPrint, text); }

HostFile::HostFile(const char* name, Mode mode) {
  const uintptr_t arguments[] = {address(name), static_cast<uintptr_t>(mode),
                                 __builtin_strlen(name)};
  handle_ = semihost(kOpen, arguments);
  if (handle_ == ~uintptr_t{0}) {
    print(name);
    print(": cannot open\n");
    exit(1);
  }
}

size_t HostFile::read(void* data, size_t bytes) const {
  const uintptr_t arguments[] = {handle_, address(data), bytes};
  return bytes - semihost(kRead, arguments);
}

void HostFile::write(const void* data, size_t bytes) const {
  const uintptr_t arguments[] = {handle_, address(data), bytes};
  if (semihost(kWrite, arguments) != 0) exit(1);
}

Payload payload() { return {flash_payload + 1, flash_payload[0]}; }

Footprint footprint() {
  const uint32_t* deepest = bss_end;
  while (*deepest == kUntouched) ++deepest;
  return {bytes_between(data_start, bss_end), bytes_between(deepest, stack_top),
          bytes_between(flash_start, flash_end) + flash_payload[0]};
}

}  // namespace tagalong::board
