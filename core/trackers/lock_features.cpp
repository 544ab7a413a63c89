#include "core/trackers/lock_features.hpp"

namespace tagalong {
namespace {

using kernels::kDirections;
constexpr int kChannels = CellGrid::kChannels;
constexpr int kSide = CellGrid::kMaxSide;
// A pooled row holds the directions, the brightness and then the gradients' energy.
constexpr int kEnergy = kernels::kPooledPlanes * kSide;
constexpr int kRowSize = kEnergy + kSide;

constexpr int kLevelSpacing = 45;  // grey levels

}  // namespace

void LockFeatures::reserve(Arena& passing) {
  rows_.reserve(kSide, 4, passing);
  pooled_ = passing.take<float>(3 * kRowSize);
}

void LockFeatures::meter(const GreyView& image, float adapt) {
  constexpr int kPoints = 16;  // on a side
  int sum = 0;
  for (int y = 1; y < 2 * kPoints; y += 2) {
    for (int x = 1; x < 2 * kPoints; x += 2) {
      sum += image.at(x * image.width / (2 * kPoints), y * image.height / (2 * kPoints));
    }
  }
  const float light = 4 + static_cast<float>(sum) / (kPoints * kPoints);
  usual_light_ = (1 - adapt) * usual_light_ + adapt * light;
  exposure_ = usual_light_ / light;
}

float* LockFeatures::pooled(int y) const { return pooled_ + y % 3 * kRowSize; }

void LockFeatures::describe(const GreyView& image, const CellGrid& grid, float adapt) {
  rows_.pool(image, grid.region, grid.columns, grid.rows, [&](int y) {
    float* const row = pooled(y);
    rows_.write(kSide, row);
    for (int x = 0; x < grid.columns; ++x) {
      float energy = 0;
      for (int direction = 0; direction < kDirections; direction += 2) {
        const float* const pair = row + direction * kSide + x;
        const float edge = (pair[0] + pair[kSide]) * CellRows::length(direction);
        energy += edge * edge;
      }
      row[kEnergy + x] = energy;
    }
    if (y > 0) describe_row(grid, y - 1);
  });
  describe_row(grid, grid.rows - 1);
  add_levels(grid, adapt);
  centre(image, grid, adapt);
}

// Evens out contrast over the 3x3 cells around each.
void LockFeatures::describe_row(const CellGrid& grid, int y) const {
  const int columns = grid.columns;
  const float* const row = pooled(y);
  const float* const above = pooled(math::max(y - 1, 0)) + kEnergy;
  const float* const below = pooled(math::min(y + 1, grid.rows - 1)) + kEnergy;
  float energy[kSide + 2];
  for (int x = 0; x < columns; ++x) energy[x + 1] = above[x] + 2 * row[kEnergy + x] + below[x];
  energy[0] = energy[1];
  energy[columns + 1] = energy[columns];
  const float weight = rows_.weight();
  const float to_tone = exposure_ / weight;
  int16_t* out = grid.features + y * columns * kChannels;
  uint8_t* const tones = grid.tones + y * columns;
  for (int x = 0; x < columns; ++x, out += kChannels) {
    const float around = (energy[x] + 2 * energy[x + 1] + energy[x + 2]) * (1.0F / 16);
    const float gain = CellGrid::kOne * CellRows::gain(around, weight);
    for (int direction = 0; direction < kDirections; ++direction) {
      const float share = row[direction * kSide + x] * (gain * CellRows::length(direction));
      out[direction] = static_cast<int16_t>(math::min(static_cast<int>(share), CellGrid::kOne - 1));
    }
    tones[x] = math::min(static_cast<int>(row[kDirections * kSide + x] * to_tone), 255);
  }
}

// Each cell is shared between the two nearest levels, so that a linear filter can prefer mid-grey
// clothes to both darker and brighter ones.
void LockFeatures::add_levels(const CellGrid& grid, float adapt) {
  constexpr int kOne = CellGrid::kOne;
  constexpr int kTop = (CellGrid::kLevels - 1) * kOne;
  const int cells = grid.columns * grid.rows;
  if (adapt > 0) {
    int sum = 0;
    for (int i = 0; i < cells; ++i) sum += grid.tones[i];
    usual_tone_ = (1 - adapt) * usual_tone_ + adapt * sum / cells;
  }
  const int middle = math::round_to_int(usual_tone_);
  int16_t* levels = grid.features + kDirections;
  for (int i = 0; i < cells; ++i, levels += kChannels) {
    const unsigned place =
        math::clamp((grid.tones[i] - middle) * kOne / kLevelSpacing + kTop / 2, 0, kTop - 1);
    for (int level = 0; level < CellGrid::kLevels; ++level) levels[level] = 0;
    levels[place / kOne] = static_cast<int16_t>(kOne - place % kOne);
    levels[place / kOne + 1] = static_cast<int16_t>(place % kOne);
  }
}

// Cells beyond the frame's edge are left at nothing, since its repeated pixels match too well.
void LockFeatures::centre(const GreyView& image, const CellGrid& grid, float adapt) {
  const int cells = grid.columns * grid.rows;
  int16_t usual[kChannels];
  for (int channel = 0; channel < kChannels; ++channel) {
    if (adapt > 0) {
      constexpr int kEvery = 5;
      int sum = 0;
      for (int i = 0; i < cells; i += kEvery) sum += grid.features[i * kChannels + channel];
      const int counted = (cells + kEvery - 1) / kEvery;
      usual_[channel] = (1 - adapt) * usual_[channel] + adapt * sum / counted;
    }
    usual[channel] = static_cast<int16_t>(usual_[channel]);
  }
  const auto cell_at = [](float pixels, float size, int count) {
    return math::round_to_int(math::clamp<float>(pixels / size, 0, count));
  };
  const int left = cell_at(-grid.region.x, grid.cell_width(), grid.columns);
  const int right = cell_at(image.width - grid.region.x, grid.cell_width(), grid.columns);
  const int top = cell_at(-grid.region.y, grid.cell_height(), grid.rows);
  const int bottom = cell_at(image.height - grid.region.y, grid.cell_height(), grid.rows);
  int16_t* cell = grid.features;
  for (int y = 0; y < grid.rows; ++y) {
    for (int x = 0; x < grid.columns; ++x, cell += kChannels) {
      if (x >= left && x < right && y >= top && y < bottom) {
        for (int i = 0; i < kChannels; ++i) cell[i] = static_cast<int16_t>(cell[i] - usual[i]);
      } else {
        __builtin_memset(cell, 0, sizeof usual);
      }
    }
  }
}

}  // namespace tagalong
