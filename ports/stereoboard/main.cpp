#include "core/onboard/coprocessor.hpp"
#include "ports/board.hpp"
#include "ports/stereoboard/board.hpp"

using namespace tagalong;

int firmware_main() {
  constexpr uint32_t kTickUs = 50'000;
  static Coprocessor coprocessor;
  stereoboard::open_uart();
  const tagalong_config config = stereoboard::open_camera();
  const size_t bytes = tagalong_eye_bytes(&config, 0);
  tagalong_eye* eye = nullptr;
  if (const char* refusal = tagalong_eye_create(&config, 0, __builtin_alloca(bytes), bytes, &eye)) {
    board::print(refusal);
    return 1;
  }
  coprocessor.init(eye, config, stereoboard::write_uart);

  for (uint32_t ticked_us = 0;;) {
    tagalong_frame frame;
    const bool has_frame = stereoboard::next_frame(frame);
    for (uint8_t byte = 0; stereoboard::read_uart(byte);) {
      coprocessor.receive(byte, stereoboard::now_us());
    }
    if (has_frame) coprocessor.add_frame(frame);
    if (has_frame || stereoboard::now_us() - ticked_us >= kTickUs) {
      ticked_us = stereoboard::now_us();
      coprocessor.tick(ticked_us);
    }
  }
}
