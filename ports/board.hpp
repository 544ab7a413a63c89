#pragma once

#include <stddef.h>
#include <stdint.h>

// What a bare-metal image needs of an emulated board.
namespace tagalong::board {

// Defined by each board.
uintptr_t semihost(uintptr_t operation, const void* arguments);
uint32_t instruction_count();  // wraps; meaningful under QEMU's -icount shift=0

// Defined once, on top of those and of the symbols in each board's link.ld.
[[noreturn]] void start();  // prepares memory, then runs firmware_main()
[[noreturn]] void exit(int status);
void print(const char* text);

// A file in the emulator's working folder.
class HostFile {
 public:
  enum class Mode { kRead = 1, kWrite = 5 };
  constexpr HostFile() = default;
  HostFile(const char* name, Mode mode);

  size_t read(void* data, size_t bytes) const;  // returns the bytes read
  void write(const void* data, size_t bytes) const;

 private:
  uintptr_t handle_ = 0;
};

// What the emulator put in the upper half of flash, beside the image: a word, then that many bytes.
struct Payload {
  const void* data;
  size_t bytes;
};
Payload payload();

struct Footprint {
  uint32_t static_bytes;
  uint32_t stack_bytes;  // the deepest so far
  uint32_t flash_bytes;  // with the payload
};
Footprint footprint();

}  // namespace tagalong::board

// Defined by each image; the result becomes the emulator's exit status.
int firmware_main();
