#include "host/render/layer.hpp"

#include <embree4/rtcore.h>

#include <mutex>

#include "host/io/error.hpp"

namespace tagalong::render {
namespace {

// Each thread borrows a device of its own: the meshes are too small to gain from sharing the work.
// None is ever released, because a pool's threads can outlive Embree's static objects.
class DeviceLoan {
 public:
  DeviceLoan() {
    const std::scoped_lock lock(spare().mutex);
    if (spare().devices.empty()) {
      device_ = rtcNewDevice("threads=1");
      if (!device_) throw Error("Embree cannot start: {}", rtcGetDeviceLastErrorMessage(nullptr));
    } else {
      device_ = spare().devices.back();
      spare().devices.pop_back();
    }
  }
  ~DeviceLoan() {
    const std::scoped_lock lock(spare().mutex);
    spare().devices.push_back(device_);
  }
  DeviceLoan(const DeviceLoan&) = delete;
  DeviceLoan& operator=(const DeviceLoan&) = delete;

  RTCDevice device() const { return device_; }

 private:
  struct Spare {
    std::mutex mutex;
    std::vector<RTCDevice> devices;
  };
  static Spare& spare() {
    static auto* const everlasting = new Spare;
    return *everlasting;
  }

  RTCDevice device_;
};

RTCDevice device() {
  thread_local const DeviceLoan loan;
  return loan.device();
}

}  // namespace

Layer::Layer(unsigned id, Mesh shape, std::vector<Material> surfaces,
             const std::vector<int>& material_of, bool moves)
    : mesh(std::move(shape)),
      light(mesh.positions.size(), 1),
      materials(std::move(surfaces)),
      id_(id),
      scene_(rtcNewScene(device()), rtcReleaseScene) {
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    const int material = material_of.empty() ? 0 : material_of[i];
    const cv::Vec3i& corners = mesh.triangles[i];
    const cv::Vec2f uv = mesh.uvs[corners[0]];
    const cv::Vec2f u = mesh.uvs[corners[1]] - uv, v = mesh.uvs[corners[2]] - uv;
    const int side = materials[material].texture->side();
    facets.push_back({material, material_of.empty() ? -2 - static_cast<int>(i) : material, uv, u, v,
                      std::abs(u[0] * v[1] - u[1] * v[0]) * side * side});
  }
  RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3),
                          mesh.positions.size());
  void* indices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                          sizeof(cv::Vec3i), mesh.triangles.size());
  std::ranges::copy(mesh.triangles, static_cast<cv::Vec3i*>(indices));
  if (moves) {
    rtcSetSceneFlags(handle(), RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(handle(), RTC_BUILD_QUALITY_LOW);
    rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_REFIT);
  } else {
    rtcSetSceneBuildQuality(handle(), RTC_BUILD_QUALITY_HIGH);
  }
  rtcAttachGeometryByID(handle(), geometry, id_);
  rtcReleaseGeometry(geometry);
  update();
}

void Layer::update() {
  RTCGeometry geometry = rtcGetGeometry(handle(), id_);
  void* positions = rtcGetGeometryBufferData(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
  std::ranges::copy(mesh.positions, static_cast<Vec3*>(positions));
  rtcUpdateGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
  rtcCommitGeometry(geometry);
  rtcCommitScene(handle());
  if (const RTCError error = rtcGetDeviceError(device()); error != RTC_ERROR_NONE) {
    throw Error("Embree cannot build a scene: {}", rtcGetErrorString(error));
  }
}

bool Layer::blocks(const Vec3& from, const Vec3& to) const {
  const Vec3 along = to - from;
  RTCRay ray{from[0], from[1], from[2], 0, along[0], along[1], along[2], 0, 1, ~0U, 0, 0};
  rtcOccluded1(handle(), &ray);
  return ray.tfar < 0;
}

}  // namespace tagalong::render
