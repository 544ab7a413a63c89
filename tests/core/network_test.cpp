#include <gmock/gmock.h>

#include <cstring>
#include <random>
#include <thread>
#include <vector>

#include "core/base/checksum.hpp"
#include "core/network/pose_perceiver.hpp"

namespace tagalong::network {
namespace {

using testing::HasSubstr;

// A model file written from the format's description alone.
struct File {
  File() {
    const LayerShape shapes[] = {
        {40, 32, 1, 5, 5, 2, 2, 2, 3}, {10, 8, 3, 3, 3, 2, 1, 1, 40}, {5, 4, 40, 5, 4, 1, 0, 1, 4}};
    add(FileHeader{kModelMagic, kModelVersion, 0, 0, Task::kPose, {40, 32, 22, 22, 20, 16}, 3});
    for (const LayerShape& shape : shapes) add(LayerRecord{shape, 1});
    std::mt19937 random(1);
    for (const LayerShape& shape : shapes) {
      const size_t start = bytes.size();
      bytes.resize(start + shape.stored_weights());
      for (int i = 0; i < shape.channels * shape.taps(); ++i) {
        bytes[start + shape.weight_index(i / shape.taps(), i % shape.taps())] = random();
      }
      for (int channel = 0; channel < shape.channels; ++channel) {
        if (&shape == &shapes[2]) {
          add(OutputScale{channel == 0 ? 1 << 29 : 0, 3e-9F});
        } else {
          add(kernels::Rescale{0, 90, 1 << 22});
        }
      }
    }
    seal();
  }

  template <class T>
  void add(const T& value) {
    bytes.resize(bytes.size() + sizeof value);
    std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
  }
  FileHeader& header() { return *reinterpret_cast<FileHeader*>(bytes.data()); }
  LayerRecord& record(int index) { return reinterpret_cast<LayerRecord*>(&header() + 1)[index]; }
  void seal() {
    bytes.shrink_to_fit();
    header().file_bytes = bytes.size();
    header().checksum = crc32(&bytes[kChecksumEnd], bytes.size() - kChecksumEnd);
  }
  std::string refusal() {
    const Status status = model.open(bytes.data(), bytes.size());
    return status.ok() ? "" : status.reason();
  }

  std::vector<uint8_t> bytes;
  Model model;
};

struct Running : PosePerceiver {
  Running(const Model& model, const Camera& camera, const ParallelFor& parallel = {}) {
    Arena sizing;
    (void)init(model, camera, parallel, sizing);
    memory.resize(sizing.needed());
    Arena arena(memory.data(), memory.size());
    EXPECT_TRUE(init(model, camera, parallel, arena).ok());
  }
  std::vector<uint8_t> memory;
};

struct Image {
  explicit Image(const Camera& camera) : pixels(camera.width * camera.height) {
    view = {pixels.data(), camera.width, camera.height, camera.width};
    for (size_t i = 0; i < pixels.size(); ++i) {
      pixels[i] = static_cast<uint8_t>((i % camera.width / 7) * (i / camera.width / 5) * 71);
    }
  }
  std::vector<uint8_t> pixels;
  GreyView view;
};

std::vector<uint32_t> checksums(Engine& engine, const GreyView& image) {
  std::vector<uint32_t> sums;
  for (int layer = 0; layer < 3; ++layer) {
    const LayerOutput output = engine.run_layer(layer, image);
    sums.push_back(crc32(output.bytes, output.size));
  }
  return sums;
}

TEST(Model, RefusesEveryTruncationAndEveryChangedByte) {
  File file;
  ASSERT_EQ(file.refusal(), "");
  for (size_t size = 0; size < file.bytes.size(); size += size < 300 ? 1 : 37) {
    const std::vector<uint8_t> part(file.bytes.data(), file.bytes.data() + size);
    EXPECT_FALSE(file.model.open(part.data(), size).ok()) << size;
    file.bytes[size] ^= 0x10;
    EXPECT_NE(file.refusal(), "") << size;
    EXPECT_FALSE(file.model.is_open());
    file.bytes[size] ^= 0x10;
  }
}

TEST(Model, NamesTheCauseAndTheLayer) {
  const auto expect = [](auto damage, const char* reason, int layer) {
    File file;
    damage(file);
    file.seal();
    EXPECT_THAT(file.refusal(), HasSubstr(reason));
    EXPECT_EQ(file.model.faulty_layer(), layer) << reason;
  };
  expect([](File& file) { file.header().version = 2; }, "version", -1);
  expect([](File& file) { file.header().camera.fx = NAN; }, "focal", -1);
  expect([](File& file) { file.header().camera.width = 41; }, "camera", -1);
  expect([](File& file) { file.bytes.resize(file.bytes.size() + 4); }, "follow the last", -1);
  expect([](File& file) { file.record(0).shape.stride = 0; }, "stride", 0);
  expect([](File& file) { file.record(1).shape.input_channels = 4; }, "previous layer", 1);
  expect([](File& file) { file.record(1).activation_scale = 0; }, "scale", 1);
  expect([](File& file) { file.record(2).shape.channels = 9; }, "past the end", 2);
  expect([](File& file) { file.bytes.back() = 0xFF; }, "scale or bias", 2);
}

// With its checksum made right again, a damaged file must be refused or else run in bounds.
TEST(Model, SurvivesSeededDamageBehindTheChecksum) {
  constexpr int32_t kTelling[] = {0,  1,    2,     3,         5,         -1,
                                  64, 2048, 65536, INT32_MAX, INT32_MIN, 0x7FC00000};
  const File original;
  std::mt19937 random(2);
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    File file = original;
    for (int change = 0; change <= trial % 3; ++change) {
      const size_t words = trial % 8 == 0 ? file.bytes.size() / 4 : 80;
      int32_t& word = reinterpret_cast<int32_t*>(file.bytes.data())[random() % words];
      word = random() % 4 == 0 ? static_cast<int32_t>(random())
                               : kTelling[random() % std::size(kTelling)];
    }
    file.seal();
    if (!file.refusal().empty()) continue;
    ++accepted;
    const Camera camera = trial % 2 == 0 ? file.model.camera() : Camera{33, 37, 30, 30, 16, 16};
    const Sighting sighting = Running(file.model, camera).perceive({Image(camera).view, {}});
    ASSERT_TRUE(std::isfinite(sighting.range() + sighting.position.z + sighting.facing +
                              sighting.box.area()));
  }
  EXPECT_GT(accepted, 300);
  EXPECT_LT(accepted, 2000);
}

void run_on_threads(void* /*context*/, int count, ParallelFor::Job* task, void* job) {
  std::vector<std::jthread> threads(count);
  for (int i = 0; i < count; ++i) threads[i] = std::jthread(task, job, i);
}

TEST(Engine, GivesTheSameBytesForAnySplit) {
  File file;
  ASSERT_EQ(file.refusal(), "");
  const Camera camera = file.model.camera();
  const Image image(camera);
  const auto expected = checksums(Running(file.model, camera).engine(), image.view);
  for (const int workers : {2, 3, 8, 64}) {
    Running split(file.model, camera, {workers, run_on_threads});
    EXPECT_EQ(checksums(split.engine(), image.view), expected) << workers;
  }
}

TEST(Engine, NamesTheFirstLayerToDiffer) {
  File file;
  ASSERT_EQ(file.refusal(), "");
  const Image image(file.model.camera());
  const auto expected = checksums(Running(file.model, file.model.camera()).engine(), image.view);
  const auto first_difference = [&] {
    return Running(file.model, file.model.camera())
        .engine()
        .first_difference(image.view, expected.data());
  };
  EXPECT_EQ(first_difference(), -1);
  const_cast<int8_t*>(file.model.filters(1).weights)[40] ^= 0x40;
  EXPECT_EQ(first_difference(), 1);
}

TEST(Engine, RefusesBadSettings) {
  File file;
  Engine engine;
  std::vector<uint8_t> memory(100);
  Arena arena(memory.data(), memory.size());
  EXPECT_THAT(engine.init(file.model, {}, arena).reason(), HasSubstr("not open"));
  ASSERT_EQ(file.refusal(), "");
  EXPECT_THAT(engine.init(file.model, {{0}}, arena).reason(), HasSubstr("1 to 64"));
  EXPECT_THAT(engine.init(file.model, {{8}}, arena).reason(), HasSubstr("function"));
  EXPECT_THAT(engine.init(file.model, {}, arena).reason(), HasSubstr("too small"));
}

TEST(PosePerceiver, ReadsUyvyInPlaceAndRefusesAnotherSize) {
  File file;
  ASSERT_EQ(file.refusal(), "");
  const Image grey(file.model.camera());
  std::vector<uint8_t> uyvy;
  for (const uint8_t luma : grey.pixels) uyvy.insert(uyvy.end(), {7, luma});
  Running perceiver(file.model, file.model.camera());
  const Sighting expected = perceiver.perceive({grey.view, {}});
  ASSERT_TRUE(expected.found);
  EXPECT_EQ(perceiver.perceive(view_frame(uyvy.data(), 40, 32, 80, PixelFormat::kUyvy)).facing,
            expected.facing);
  EXPECT_FALSE(perceiver.perceive(view_frame(uyvy.data(), 39, 32, 80, PixelFormat::kUyvy)).found);
  EXPECT_FALSE(perceiver.perceive({}).found);
}

}  // namespace
}  // namespace tagalong::network
