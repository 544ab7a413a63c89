#include <cmath>
#include <complex>
#include <numbers>
#include <random>
#include <vector>

#include "core/kernels/compare.hpp"
#include "core/kernels/directions.hpp"
#include "core/kernels/fourier.hpp"
#include "tests/support/kernel_forms.hpp"

namespace tagalong::kernels {
namespace {

struct alignas(64) Square {
  float real[32 * 32] = {};
  float imaginary[32 * 32] = {};
  bool operator==(const Square&) const = default;
};

Square random_square() {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> value(-1, 1);
  Square square;
  for (float& x : square.real) x = value(random);
  for (float& x : square.imaginary) x = value(random);
  return square;
}

// Random values up to `top`; every third trial has nothing but the two extremes.
std::vector<uint8_t> random_bytes(size_t count, int top, int trial) {
  std::mt19937 random(trial * 7919 + count);
  std::vector<uint8_t> bytes(count);
  for (uint8_t& byte : bytes) byte = trial % 3 == 0 ? random() % 2 * top : random() % (top + 1);
  return bytes;
}

TEST(FourierKernel, IsTheTransposedTransformAndSwappingInvertsIt) {
  const Square input = random_square();
  for (const int side : {16, 24, 32}) {
    Square output = input;
    plain::fourier(output.real, output.imaginary, side);
    for (int u = 0; u < side; ++u) {
      const int v = (5 * u + 3) % side;
      std::complex<double> expected;
      for (int i = 0; i < side * side; ++i) {
        const int steps = u * (i % side) + v * (i / side);
        expected += std::complex<double>(input.real[i], input.imaginary[i]) *
                    std::polar(1.0, -2 * std::numbers::pi * steps / side);
      }
      EXPECT_NEAR(output.real[u * side + v], expected.real(), 1e-4);
      EXPECT_NEAR(output.imaginary[u * side + v], expected.imag(), 1e-4);
    }
    plain::fourier(output.imaginary, output.real, side);
    for (int i = 0; i < side * side; ++i) {
      ASSERT_NEAR(output.real[i] / (side * side), input.real[i], 1e-5);
      ASSERT_NEAR(output.imaginary[i] / (side * side), input.imaginary[i], 1e-5);
    }
  }
}

TEST(FourierKernel, MatchesItsDefinition) {
  test::for_each_form([] {
    for (const int side : {16, 24, 32}) {
      Square expected = random_square();
      Square actual = expected;
      plain::fourier(expected.real, expected.imaginary, side);
      fast::fourier(actual.real, actual.imaginary, side);
      EXPECT_TRUE(actual == expected) << side;
    }
  });
}

// The cells between two bands of `pixels`, plane by plane.
std::vector<float> pool(PoolBand* down, PoolAcross* across, Band band) {
  std::vector<int16_t> rising(kPooledPlanes * band.pitch());
  std::vector<int16_t> sums(rising.size());
  std::vector<float> cells(kPooledPlanes * band.cells);
  down(band, rising.data(), sums.data());
  band.pixels += band.cell * (band.pitch() + 2);
  down(band, rising.data(), sums.data());
  across(band, sums.data(), band.cells, cells.data());
  return cells;
}

TEST(DirectionKernels, SplitAGradientBetweenAnAxisAndADiagonal) {
  Band band{nullptr, 2, 4};
  std::vector<uint8_t> ramp;
  for (int y = 0; y < 6; ++y) {
    for (int x = 0; x < band.pitch() + 2; ++x) ramp.push_back(20 + 5 * x - 2 * y);
  }
  band.pixels = ramp.data();
  const std::vector<float> cells = pool(plain::pool_band, plain::pool_across, band);
  // The gradient (10, -4) is 6 to the right and 4 up-right. A cell's weights add up to 64.
  const float expected[] = {6, 0, 0, 0, 0, 0, 0, 4, 27.5F};
  for (int plane = 0; plane < kPooledPlanes; ++plane) {
    EXPECT_EQ(cells[plane * band.cells], 64 * expected[plane]) << plane;
  }
}

TEST(DirectionKernels, MatchTheirDefinitions) {
  test::for_each_form([] {
    for (int trial = 0; trial < 48; ++trial) {
      Band band{nullptr, trial % 2 == 0 ? 2 : 4, 4 + trial / 4 * 4};
      const auto pixels = random_bytes((2 * band.cell + 2) * (band.pitch() + 2), 255, trial);
      band.pixels = pixels.data();
      ASSERT_EQ(pool(fast::pool_band, fast::pool_across, band),
                pool(plain::pool_band, plain::pool_across, band));
    }
  });
}

TEST(CompareKernels, GiveTheGaussianAndTheIntersectionInEveryForm) {
  test::for_each_form([] {
    for (int trial = 0; trial < 12; ++trial) {
      const int length = 16 * (trial % 5 + 1);
      const int count = kTableGroup * (trial + 1);
      const auto query = random_bytes(length, kMaxFeature, trial);
      const auto bytes = random_bytes(length * count, kMaxFeature, trial);
      std::vector<int32_t> energies(count);
      std::vector<double> distances(count);
      std::vector<double> shared(count);
      Gaussian kernel{0.5F, 1e-6F * static_cast<float>(trial * trial), 0, energies.data()};
      for (int i = 0; i < length; ++i) {
        kernel.energy += query[i] * query[i];
        for (int v = 0; v < count; ++v) {
          const uint8_t stored = bytes[table_index(v, i, length)];
          energies[v] += stored * stored;
          distances[v] += (stored - query[i]) * (stored - query[i]);
          shared[v] += std::min(stored, query[i]);
        }
      }
      const Table table{bytes.data(), length, count};
      std::vector<float> expected(count, 1);
      std::vector<float> actual = expected;
      plain::add_gaussian(query.data(), table, kernel, expected.data());
      plain::add_intersection(query.data(), table, 1e-3F, expected.data());
      fast::add_gaussian(query.data(), table, kernel, actual.data());
      fast::add_intersection(query.data(), table, 1e-3F, actual.data());
      ASSERT_EQ(actual, expected);
      for (int v = 0; v < count; ++v) {
        ASSERT_NEAR(actual[v], 1 + 0.5 * std::exp(-kernel.rate * distances[v]) + 1e-3 * shared[v],
                    1e-5);
      }
    }
  });
}

}  // namespace
}  // namespace tagalong::kernels
