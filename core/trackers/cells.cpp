#include "core/trackers/cells.hpp"

#include "core/trackers/planes.hpp"

namespace tagalong {

void Cells::reserve(int side, int cell, Arena& arena) {
  rows_.reserve(side, cell, arena);
  energy_ = arena.take<float>(side * side);
  gain_ = arena.take<float>(side * side);
}

void Cells::describe(const GreyView& image, const Box& region, int side, float* planes) {
  rows_.pool(image, region, side, side,
             [&](int y) { rows_.write(side * side, planes + y * side); });
  even_out(side, planes);
}

void Cells::even_out(int side, float* planes) {
  const int area = side * side;
  float* __restrict const energy = energy_;
  float* __restrict const gain = gain_;
  planes::clear(energy, area);
  for (int direction = 0; direction < kDirections; direction += 2) {
    const float* const pair = planes + direction * area;
    for (int i = 0; i < area; ++i) {
      const float edge = (pair[i] + pair[area + i]) * CellRows::length(direction);
      energy[i] += edge * edge;
    }
  }
  // A 1-2-1 blur down and then across, which multiplies by 16.
  for (int y = 0; y < side; ++y) {
    const float* const above = energy + math::max(y - 1, 0) * side;
    const float* const below = energy + math::min(y + 1, side - 1) * side;
    for (int x = 0; x < side; ++x)
      gain[y * side + x] = above[x] + 2 * energy[y * side + x] + below[x];
  }
  for (int i = 1; i < area - 1; ++i) energy[i] = gain[i - 1] + 2 * gain[i] + gain[i + 1];
  for (int first = 0, last = side - 1; first < area; first += side, last += side) {
    energy[first] = 3 * gain[first] + gain[first + 1];
    energy[last] = 3 * gain[last] + gain[last - 1];
  }
  const float weight = rows_.weight();
  for (int i = 0; i < area; ++i) gain[i] = CellRows::gain(energy[i] / 16, weight);
  for (int direction = 0; direction < kDirections; ++direction) {
    float* const plane = planes + direction * area;
    for (int i = 0; i < area; ++i)
      plane[i] = math::min(plane[i] * gain[i] * CellRows::length(direction), 1.0F);
  }
  const float to_mean = 1 / weight;
  for (int i = 0; i < area; ++i) planes[kDirections * area + i] *= to_mean;
}

}  // namespace tagalong
