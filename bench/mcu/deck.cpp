#include "bench/mcu/crazyflie_input.hpp"
#include "bench/mcu/workload.hpp"

using namespace tagalong;

// What the AI-deck's application does with each frame.
int firmware_main() {
  static workload::DeckInput input;
  const tagalong_config config = workload::deck_config();
  const size_t bytes = tagalong_eye_bytes(&config, 0);
  tagalong_eye* eye = nullptr;
  if (const char* reason = tagalong_eye_create(&config, 0, __builtin_alloca(bytes), bytes, &eye)) {
    workload::require(Status::refused(reason));
  }
  return workload::serve(input, [&] { return workload::look(eye, input); });
}
