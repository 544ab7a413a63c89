#pragma once

#include "core/network/model.hpp"

namespace tagalong {

extern const uint8_t kShippedPersonModel[];
extern const size_t kShippedPersonModelSize;

namespace network {

// A finder's model file followed by a refiner's, read where they lie.
struct PersonModel {
  Status open(const void* bytes, size_t size);

  Model finder;
  Model refiner;
};

// Whether the bytes start as a person model does. They need no alignment.
bool is_person_model(const void* bytes, size_t size);

}  // namespace network
}  // namespace tagalong
