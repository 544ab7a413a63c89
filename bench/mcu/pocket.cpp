#include "bench/mcu/pocket_input.hpp"
#include "bench/mcu/workload.hpp"

using namespace tagalong;

// From a stereoboard pair to a command, through the C interface. The workspace goes on the stack,
// so that the footprint is just what it needs.
int firmware_main() {
  static workload::StereoPair pair;
  const tagalong_config config = workload::pocket_config();
  const size_t bytes = tagalong_workspace_bytes(&config);
  tagalong_follower* follower = nullptr;
  if (const char* reason = tagalong_create(&config, __builtin_alloca(bytes), bytes, &follower)) {
    workload::require(Status::refused(reason));
  }
  int index = 0;
  return workload::serve(pair, [&] { return workload::step(follower, &pair[0][0], index++); });
}
