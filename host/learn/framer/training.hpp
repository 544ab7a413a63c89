#pragma once

#include "host/learn/framer/scenes.hpp"
#include "host/network/float_network.hpp"
#include "host/network/model_file.hpp"

namespace tagalong::learn {

struct FramerSchedule {
  int steps = 24'000;  // of 128 crops
  uint64_t seed = 1;
};

// Trains the lock's framer from scratch.
network::FloatNetwork train_framer(const Subjects& subjects, const Backgrounds& backgrounds,
                                   const FramerSchedule& schedule);

network::ModelFile quantise_framer(network::FloatNetwork framer, const Subjects& subjects,
                                   const Backgrounds& backgrounds);

}  // namespace tagalong::learn
