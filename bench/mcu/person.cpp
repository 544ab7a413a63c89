#include "bench/mcu/person_input.hpp"
#include "bench/mcu/workload.hpp"

using namespace tagalong;

// From a frame to a command, through the C interface. The payload is the camera.
int firmware_main() {
  static workload::PersonInput input;
  const tagalong_config config =
      workload::person_config(*static_cast<const tagalong_camera*>(board::payload().data));
  const size_t bytes = tagalong_workspace_bytes(&config);
  tagalong_follower* follower = nullptr;
  if (const char* reason = tagalong_create(&config, __builtin_alloca(bytes), bytes, &follower)) {
    workload::require(Status::refused(reason));
  }
  int index = 0;
  return workload::serve(input, [&] { return workload::step(follower, input, index++); });
}
