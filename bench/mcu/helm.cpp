#include "bench/mcu/crazyflie_input.hpp"
#include "bench/mcu/workload.hpp"

using namespace tagalong;

// What the Crazyflie's app does at each tick.
int firmware_main() {
  static tagalong_packet sighting;
  static workload::HoveringHelm helm;
  return workload::serve(sighting, [] { return helm.tick(sighting); });
}
