#include "core/trackers/lock.hpp"

#include "bench/mcu/tracker_input.hpp"
#include "bench/mcu/workload.hpp"

int firmware_main() {
  using namespace tagalong;
  static workload::LockInput input;
  static Lock tracker;
  static uint8_t memory[50'000];
  Arena arena(memory, sizeof memory);
  workload::require(tracker.init({}, arena));
  return workload::serve(input, [] { return input.feed(tracker); });
}
