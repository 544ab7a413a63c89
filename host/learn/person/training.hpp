#pragma once

#include <filesystem>

#include "core/network/person_model.hpp"
#include "host/learn/person/scenes.hpp"
#include "host/learn/pose/backend.hpp"
#include "host/network/float_network.hpp"

namespace tagalong::learn {

struct PersonNetworks {
  network::FloatNetwork finder;
  network::FloatNetwork refiner;
};

// The two networks' layers, without weights.
PersonNetworks person_design();

// A model's networks in floating point. `name` starts the refusal of one with other layers.
PersonNetworks fine_tunable(const network::PersonModel& model, const std::filesystem::path& name);

struct PersonSchedule {
  int steps = 0;
  int batch = 0;             // scenes; the refiner gets twice as many crops
  double learning_rate = 0;  // after a short warm-up; it then falls to zero
  uint64_t seed = 1;
};

// Trains both networks together, the refiner on the finder's current mistakes, and returns the
// bytes of a person model. It resumes from `checkpoint`, unless `restart`, and keeps it current.
std::string train_person(const PersonNetworks& start, const Material& material,
                         const PersonSchedule& schedule, Backend backend,
                         const std::filesystem::path& checkpoint, bool restart);

}  // namespace tagalong::learn
