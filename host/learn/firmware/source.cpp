#include "host/learn/firmware/source.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "core/base/checksum.hpp"
#include "core/network/engine.hpp"
#include "host/io/images.hpp"
#include "host/io/workspace.hpp"
#include "host/network/test_pattern.hpp"

namespace tagalong::network {
namespace {

constexpr std::string_view kEngine =
#include "engine.inc"
    ;
constexpr std::string_view kPlainKernel =
#include "plain_kernel.inc"
    ;
constexpr std::string_view kDspKernel =
#include "dsp_kernel.inc"
    ;

constexpr std::string_view kHeader =
    R"(/* A pose network in integers, written by `tagalong export`.
 * It takes {width}x{height} grey frames from a camera with fx {fx}, fy {fy}, cx {cx} and cy {cy}. */
#ifndef {macro}_H
#define {macro}_H

#include <stddef.h>
#include <stdint.h>

#define {macro}_WIDTH {width}
#define {macro}_HEIGHT {height}
/* For one core, and for up to eight. */
#define {macro}_WORKSPACE_BYTES {one_core}
#define {macro}_WORKSPACE_BYTES_8_CORES {eight_cores}

#ifdef __cplusplus
extern "C" {{
#endif

/* `run` must call task(job, i) once for each i below `count`, in any order or all at once, and
 * return when all have ended. `count` is at most `workers`. */
typedef struct {{
  int workers;
  void (*run)(void* context, int count, void (*task)(void* job, int index), void* job);
  void* context;
}} {name}_parallel_for;

/* Checks the weights and takes the workspace. `parallel` may be null, for one core.
 * Returns null, or the reason for refusing. */
const char* {name}_init(void* workspace, size_t bytes, const {name}_parallel_for* parallel);

/* Runs the built-in test vector. Returns -1 if every layer gives the bytes that it gave at export,
 * and otherwise the first that differs, counted from 0; so 0, too, if init has not succeeded. */
int {name}_first_differing_layer(void);

/* Fills `pose` with x, y, z (m; forward, left, up) and phi (rad). `stride` is the bytes of a row.
 * Returns a confidence of up to 0.5, or 0 when the frame is blank or the pose impossible. */
float {name}_run(const uint8_t* pixels, ptrdiff_t stride, float pose[4]);

#ifdef __cplusplus
}}
#endif
#endif
)";

constexpr std::string_view kSource = R"({header}
// Compile as C++17, best with -O3. No heap, exceptions, static constructors or C++ library.
#if defined(__ARM_FEATURE_SIMD32)
#include <arm_acle.h>
#define TAGALONG_TUNED_KERNELS
#else
#undef TAGALONG_TUNED_KERNELS
#endif

// A namespace of its own lets this share a program with other exports and with Tagalong's core.
namespace {name}_private {{
{engine}
#ifdef TAGALONG_TUNED_KERNELS
{dsp_kernel}
#else
{plain_kernel}
#endif

alignas(4) const uint8_t kModel[] = {{
{model}}};

const uint8_t kTestImage[] = {{
{image}}};

// The CRC-32 of each layer's output for that image.
const uint32_t kTestChecksums[] = {{{checksums:#010x}}};

tagalong::network::Model model;
tagalong::network::Engine engine;
bool ready = false;

}}  // namespace {name}_private

const char* {name}_init(void* workspace, size_t bytes, const {name}_parallel_for* parallel) {{
  namespace own = {name}_private;
  own::tagalong::network::EngineSettings settings;
  if (parallel != nullptr) settings.parallel = {{parallel->workers, parallel->run, parallel->context}};
  own::tagalong::Arena arena(workspace, bytes);
  own::tagalong::Status status = own::model.open(own::kModel, sizeof own::kModel);
  if (status.ok()) status = own::engine.init(own::model, settings, arena);
  own::ready = status.ok();
  return status.reason();
}}

int {name}_first_differing_layer(void) {{
  namespace own = {name}_private;
  if (!own::ready) return 0;
  return own::engine.first_difference({{own::kTestImage, {macro}_WIDTH, {macro}_HEIGHT, {macro}_WIDTH}},
                                      own::kTestChecksums);
}}

float {name}_run(const uint8_t* pixels, ptrdiff_t stride, float pose[4]) {{
  namespace own = {name}_private;
  if (!own::ready || pixels == nullptr || stride < {macro}_WIDTH) return 0;
  const own::tagalong::GreyView image{{pixels, {macro}_WIDTH, {macro}_HEIGHT, stride}};
  const auto answer = own::tagalong::network::pose_of(own::model, own::engine.run(image));
  pose[0] = answer.head.x;
  pose[1] = answer.head.y;
  pose[2] = answer.head.z;
  pose[3] = answer.phi;
  return sighting_of(answer, image, own::model.camera()).confidence;
}}
)";

std::string identifier(std::string_view name) {
  std::string word(name);
  std::ranges::replace_if(word, [](uint8_t letter) { return std::isalnum(letter) == 0; }, '_');
  return !word.empty() && std::isalpha(word[0]) != 0 ? word : "net" + word;
}

std::string byte_list(const void* data, size_t size) {
  constexpr size_t kPerLine = 24;
  const auto* bytes = static_cast<const uint8_t*>(data);
  std::string text;
  for (size_t at = 0; at < size; at += kPerLine) {
    text += fmt::format("{},\n", fmt::join(bytes + at, bytes + std::min(at + kPerLine, size), ","));
  }
  return text;
}

size_t workspace_for_up_to(int cores, const Model& model) {
  size_t most = 0;
  for (int workers = 1; workers <= cores; ++workers) {
    most = std::max(most, Engine::firmware_workspace_bytes(model, {{workers}}));
  }
  return most;
}

}  // namespace

FirmwareSource firmware_source(const ModelFile& file, std::string_view name) {
  using fmt::arg;
  const Model& model = file.model();
  const Camera& camera = model.camera();
  const std::string prefix = identifier(name);
  std::string macro = prefix;
  for (char& letter : macro) letter = static_cast<char>(std::toupper(letter));

  const cv::Mat image = test_pattern(camera.width, camera.height);
  WithWorkspace<Engine> engine(name, model, EngineSettings());
  std::vector<uint32_t> checksums(model.layer_count());
  for (int i = 0; i < model.layer_count(); ++i) {
    const LayerOutput output = engine.run_layer(i, view_of(image));
    checksums[i] = crc32(output.bytes, output.size);
  }

  const std::string header = fmt::format(
      fmt::runtime(kHeader), arg("name", prefix), arg("macro", macro), arg("width", camera.width),
      arg("height", camera.height), arg("fx", camera.fx), arg("fy", camera.fy),
      arg("cx", camera.cx), arg("cy", camera.cy), arg("one_core", workspace_for_up_to(1, model)),
      arg("eight_cores", workspace_for_up_to(8, model)));
  return {header, fmt::format(fmt::runtime(kSource), arg("header", header), arg("name", prefix),
                              arg("macro", macro), arg("engine", kEngine),
                              arg("dsp_kernel", kDspKernel), arg("plain_kernel", kPlainKernel),
                              arg("model", byte_list(file.bytes().data(), file.bytes().size())),
                              arg("image", byte_list(image.data, image.total())),
                              arg("checksums", fmt::join(checksums, ", ")))};
}

}  // namespace tagalong::network
