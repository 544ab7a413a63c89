#include "core/trackers/cells.hpp"

#include "core/image/resample.hpp"
#include "core/trackers/planes.hpp"

namespace tagalong {
namespace {

// Gradients weaker than this, in grey levels across two pixels, are mostly noise and stay weak.
constexpr float kNoiseFloor = 4;
// No direction may hold more than this share of its neighbourhood's contrast.
constexpr float kClip = 0.5F;

// Averaging a large region down would cost several times more than all the rest. Cells pool many
// samples anyway, so it is enough to skip pixels until the Resampler only has to interpolate.
Resampler thinned(GreyView image, Box region, int samples) {
  const auto thin = [samples](float& start, float& length, int& pixels, ptrdiff_t& bytes) {
    const int every = static_cast<int>(length / (1.99F * samples)) + 1;
    start = (start - 0.5F) / every + 0.5F;
    length /= every;
    pixels = (pixels + every - 1) / every;
    bytes *= every;
  };
  thin(region.x, region.width, image.width, image.step);
  thin(region.y, region.height, image.height, image.stride);
  return {image, region, samples, samples};
}

}  // namespace

void Cells::reserve(int side, int cell, Arena& arena) {
  const int pitch = kernels::Band{nullptr, cell, side}.pitch();
  cell_ = cell;
  band_ = arena.take<uint8_t>((cell + 2) * (pitch + 2));
  rising_ = arena.take<int16_t>(kPlanes * pitch);
  sums_ = arena.take<int16_t>(kPlanes * pitch);
  energy_ = arena.take<float>(side * side);
  gain_ = arena.take<float>(side * side);
}

void Cells::describe(const GreyView& image, const Box& region, int side, float* planes) {
  pool(image, region, side, planes);
  even_out(side, planes);
}

void Cells::pool(const GreyView& image, const Box& region, int side, float* planes) {
  const kernels::Band band{band_, cell_, side};
  const int pixels = band.width() + 2;
  const int down = band.pitch() + 2;
  const Resampler patch =
      thinned(image, region.scaled(static_cast<float>(pixels) / (side * cell_)), pixels);
  patch.row(0, band_);
  patch.row(1, band_ + down);
  for (int y = 0; y <= side; ++y) {
    for (int row = 2; row < cell_ + 2; ++row) patch.row(y * cell_ + row, band_ + row * down);
    kernels::fast::pool_band(band, rising_, sums_);
    __builtin_memcpy(band_, band_ + cell_ * down, 2 * down);
    if (y > 0) kernels::fast::pool_across(band, sums_, side * side, planes + (y - 1) * side);
  }
}

void Cells::even_out(int side, float* planes) {
  const int area = side * side;
  const auto length = [](int direction) { return direction < kDirections / 2 ? 1.0F : 1.4142F; };
  float* __restrict const energy = energy_;
  float* __restrict const gain = gain_;
  planes::clear(energy, area);
  for (int direction = 0; direction < kDirections; direction += 2) {
    const float* const pair = planes + direction * area;
    for (int i = 0; i < area; ++i) {
      const float edge = (pair[i] + pair[area + i]) * length(direction);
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
  const auto weight = static_cast<float>(4 * cell_ * cell_ * cell_ * cell_);
  const float floor = kNoiseFloor * kNoiseFloor * weight * weight;
  for (int i = 0; i < area; ++i) gain[i] = 1 / (kClip * math::sqrt(energy[i] / 16 + floor));
  for (int direction = 0; direction < kDirections; ++direction) {
    float* const plane = planes + direction * area;
    for (int i = 0; i < area; ++i)
      plane[i] = math::min(plane[i] * gain[i] * length(direction), 1.0F);
  }
  const float to_mean = 1 / weight;
  for (int i = 0; i < area; ++i) planes[kDirections * area + i] *= to_mean;
}

}  // namespace tagalong
