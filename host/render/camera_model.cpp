#include "host/render/camera_model.hpp"

#include <opencv2/imgproc.hpp>

#include "host/io/camera_choice.hpp"
#include "host/io/error.hpp"
#include "host/io/text.hpp"
#include "host/pose/random.hpp"
#include "host/render/tracer.hpp"

namespace tagalong {
namespace {

using namespace render;

// Apart from the frames' sizes, these are plausible values and not measured ones.
struct Sensor {
  std::string_view name;
  int width, height;
  bool pair;
  float k1;
  float corner_light;  // as a share of the centre's
  float softness;      // the lens's blur, in pixels
  float shutter;       // seconds, in an ordinary room
  float longest_shutter;
  float most_gain;
  float mean_grey;  // that the exposure aims for
  float noise;      // grey levels, without gain
};

constexpr std::array<Sensor, 3> kSensors{{
    {"himax", 160, 96, false, -0.04F, 0.4F, 0.5F, 0.010F, 0.025F, 4, 95, 2.0F},
    {"stereoboard", 128, 96, true, -0.08F, 0.6F, 0.5F, 0.008F, 0.030F, 4, 115, 2.0F},
    {"bebop", 124, 96, false, -0.02F, 0.85F, 0.4F, 0.006F, 0.030F, 8, 120, 1.2F},
}};

constexpr float kOrdinaryRadiance = 0.25F;
constexpr float kAdaptation = 0.3F;      // s
constexpr float kLeakPastCover = 3e-4F;  // radiance
constexpr int kLongestBlur = 31;         // pixels

const Sensor& sensor_named(const std::string& preset) {
  const auto* sensor = std::ranges::find(kSensors, lower_case(preset), &Sensor::name);
  if (sensor == kSensors.end())
    throw UsageError("the simulated cameras are himax, stereoboard and bebop, not {:?}", preset);
  return *sensor;
}

Camera lens_of(const Sensor& sensor, int rows) {
  Camera lens = CameraChoice{std::string(sensor.name), {}}.resolve(sensor.width,
                                                                   rows > 0 ? rows : sensor.height);
  lens.k1 = sensor.k1;
  return lens;
}

cv::Mat1f vignette_of(const Sensor& sensor, const Camera& lens) {
  const float corner = (sensor.width * sensor.width + sensor.height * sensor.height) / 4.0F;
  cv::Mat1f vignette(lens.height, lens.width);
  for (int y = 0; y < vignette.rows; ++y) {
    for (int x = 0; x < vignette.cols; ++x) {
      const cv::Vec2f away(x + 0.5F - lens.cx, y + 0.5F - lens.cy);
      vignette(y, x) = std::pow(sensor.corner_light, away.dot(away) / corner);
    }
  }
  return vignette;
}

// Smears the picture along `slide`, evenly about the moment of capture.
void smear(cv::Mat1f& picture, cv::Vec2f slide) {
  const auto span = static_cast<float>(cv::norm(slide));
  if (span < 0.5F) return;
  slide *= std::min(1.0F, kLongestBlur / span);
  const cv::Point middle(cvCeil(std::abs(slide[0]) / 2 + 0.01F),
                         cvCeil(std::abs(slide[1]) / 2 + 0.01F));
  cv::Mat1f kernel(2 * middle.y + 1, 2 * middle.x + 1, 0.0F);
  constexpr int kSteps = 2 * kLongestBlur;
  for (int step = 0; step < kSteps; ++step) {
    const cv::Vec2f at = cv::Vec2f(middle.x, middle.y) + slide * ((step + 0.5F) / kSteps - 0.5F);
    for (const int y : {cvFloor(at[1]), cvFloor(at[1]) + 1}) {
      for (const int x : {cvFloor(at[0]), cvFloor(at[0]) + 1}) {
        kernel(y, x) += (1 - std::abs(at[0] - x)) * (1 - std::abs(at[1] - y)) / kSteps;
      }
    }
  }
  // The offset keeps black from rounding to below zero.
  cv::filter2D(picture, picture, -1, kernel, {-1, -1}, 1e-5);
}

}  // namespace

struct CameraModel::State {
  State(const Sensor& kind, uint64_t seed, int rows)
      : sensor(kind),
        rays(lens_of(kind, rows)),
        vignette(vignette_of(kind, rays.lens())),
        random(random_for({seed, 3})),
        grain(2 * vignette.rows, 2 * vignette.cols),
        stereo(kind.pair) {
    random.fill(grain, cv::RNG::NORMAL, 0, 1);
  }

  cv::Mat1f light_at(World& world, const Viewpoint& viewpoint, cv::Mat1b& layer) const {
    if (covered) {
      layer = cv::Mat1b(vignette.size(), Picture::kNothing);
      return vignette * kLeakPastCover;
    }
    const Picture picture = world.look(rays, viewpoint);
    layer = picture.layer;
    return picture.radiance.mul(vignette, world.light());
  }

  // The shutter lengthens first, and then the gain rises.
  float shutter() const { return std::min(sensor.shutter * exposure, sensor.longest_shutter); }

  void adapt(const cv::Mat1f& light, float share) {
    const float most = sensor.longest_shutter / sensor.shutter * sensor.most_gain;
    const float wanted = std::min<float>(kOrdinaryRadiance / (cv::mean(light)[0] + 1e-6), most);
    exposure *= std::pow(wanted / exposure, share);
  }

  cv::Mat1b read_out(cv::Mat1f light, const cv::Vec2f& slide) {
    smear(light, slide);
    cv::GaussianBlur(light, light, {3, 3}, sensor.softness);
    cv::sqrt(light, light);
    // After the square root, shot noise is the same at every brightness.
    const double noise =
        sensor.noise * std::sqrt(std::max(1.0F, sensor.shutter * exposure / shutter()));
    const cv::Point corner{random.uniform(0, light.cols), random.uniform(0, light.rows)};
    cv::Mat1b frame;
    cv::addWeighted(light, sensor.mean_grey * std::sqrt(exposure / kOrdinaryRadiance),
                    grain(cv::Rect(corner, light.size())), noise, 0, frame, CV_8U);
    return frame;
  }

  const Sensor& sensor;
  RayGrid rays;
  cv::Mat1f vignette;
  cv::RNG random;
  cv::Mat1f grain;  // each frame's noise is a window of this
  bool stereo;
  bool covered = false;
  float exposure = 1;  // shutter times gain, relative to an ordinary room's
  double last_time = INFINITY;
  Rotation last_turn;
  cv::Mat1b layers;
};

CameraModel::CameraModel(const std::string& preset, uint64_t seed, int rows)
    : state_(std::make_unique<State>(sensor_named(preset), seed, rows)) {}

CameraModel::~CameraModel() = default;

const Camera& CameraModel::lens() const { return state_->rays.lens(); }

PixelFormat CameraModel::format() const {
  return state_->stereo ? PixelFormat::kStereoPair : PixelFormat::kGrey;
}

void CameraModel::set_stereo(bool on) { state_->stereo = on && state_->sensor.pair; }

void CameraModel::set_covered(bool covered) { state_->covered = covered; }

cv::Mat CameraModel::capture(World& world, const Viewpoint& viewpoint, double time) {
  State& state = *state_;
  const Rotation turn = rotation_of(viewpoint.attitude);
  const cv::Mat1f light = state.light_at(world, viewpoint, state.layers);
  const auto elapsed = static_cast<float>(time - state.last_time);
  state.adapt(light, elapsed > 0 ? 1 - std::exp(-elapsed / kAdaptation) : 1);
  cv::Vec2f slide;
  if (elapsed > 0) {
    const Vec3 before = turn.t() * state.last_turn * Vec3(1, 0, 0);
    slide = cv::Vec2f(before[1], before[2]) * (lens().fx * state.shutter() / elapsed);
  }
  state.last_time = time;
  state.last_turn = turn;
  cv::Mat frame = state.read_out(light, slide);
  if (!state.stereo) return frame;

  const Vec3 right = vec(viewpoint.position) - turn * Vec3(0, kStereoBaseline, 0);
  cv::Mat1b unused;
  const cv::Mat partner =
      state.read_out(state.light_at(world, {vector3(right), viewpoint.attitude}, unused), slide);
  cv::Mat pair;
  cv::merge(std::vector{frame, partner}, pair);
  return pair.reshape(1);
}

cv::Mat CameraModel::mask(size_t person) const {
  return state_->layers == static_cast<double>(person + 1);
}

Vector3 seen_from(const Viewpoint& viewpoint, Vector3 point) {
  return vector3(rotation_of(viewpoint.attitude).t() * (vec(point) - vec(viewpoint.position)));
}

}  // namespace tagalong
