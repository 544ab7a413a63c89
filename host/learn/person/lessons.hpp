#pragma once

#include "host/learn/person/scenes.hpp"
#include "host/learn/pose/mark_learner.hpp"

// Turns scenes into what each network should answer.
namespace tagalong::learn {

// Fills image `index` of `lessons`.
void teach_finder(const Scene& scene, Lessons& lessons, int64_t index);

// A guess near one of the scene's people, as the finder or the last frame would give.
void teach_refiner_a_person(const Scene& scene, cv::RNG& random, Lessons& lessons, int64_t index);

// The finder's most convincing mistake in a scene, from its values for that scene.
std::optional<network::Mark> worst_mistake(const Scene& scene, const float* finder_values);

void teach_refiner_nobody(const Scene& scene, const network::Mark& mistake, Lessons& lessons,
                          int64_t index);

}  // namespace tagalong::learn
