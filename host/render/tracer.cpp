#include "host/render/tracer.hpp"

#include <embree4/rtcore.h>

#include <array>
#include <span>

namespace tagalong::render {
namespace {

constexpr int kPacket = 16;
constexpr int kTile = 4;
constexpr float kShadowRadius = 0.55F;  // m
// Neighbours on different surfaces are an edge when they differ by this share of their sum.
constexpr float kEdgeContrast = 0.1F;
// In pixels from the centre. With it, they put three samples across upright and level edges alike.
constexpr std::array<std::array<float, 2>, 2> kSubsamples{{{-0.36F, -0.3F}, {0.36F, 0.3F}}};

struct Sample {
  float radiance = 0;
  int surface = -1;
  uint8_t layer = Picture::kNothing;
  const Material* material = nullptr;
  cv::Vec2f uv = {};
  float texels = 0;  // of its triangle
};

// Sixteen rays from one camera, traced and shaded together.
class Packet {
 public:
  Packet(const Scene& scene, const Shot& shot) : scene_(scene), shot_(shot) {
    for (const Layer* layer : scene.layers) layer_by_id_[layer->id()] = layer;
    std::ranges::fill(rays_.ray.org_x, shot.position[0]);
    std::ranges::fill(rays_.ray.org_y, shot.position[1]);
    std::ranges::fill(rays_.ray.org_z, shot.position[2]);
    std::ranges::fill(rays_.ray.mask, ~0U);
    std::ranges::fill(valid_, -1);
    rtcInitIntersectArguments(&arguments_);
    arguments_.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  }

  void aim(int lane, const Vec3& direction) {
    left_[lane] = direction[1];
    up_[lane] = direction[2];
  }

  // `spread` is the area that a ray stands for at a depth of 1 m.
  const std::array<Sample, kPacket>& trace(float spread) {
    intersect();
    // In stages, so that each loop is short and its lanes overlap in the processor.
    const RTCRay16& ray = rays_.ray;
    const RTCHit16& hit = rays_.hit;
    std::array<float, kPacket> footprints{};
    for (int i = 0; i < kPacket; ++i) {
      const float x = hit.Ng_x[i], y = hit.Ng_y[i], z = hit.Ng_z[i];
      const float facing = x * ray.dir_x[i] + y * ray.dir_y[i] + z * ray.dir_z[i];
      footprints[i] = spread * ray.tfar[i] * ray.tfar[i] / (std::abs(facing) + 1e-12F);
    }
    for (int i = 0; i < kPacket; ++i) samples_[i] = unpainted(i);
    for (int i = 0; i < kPacket; ++i) {
      Sample& sample = samples_[i];
      if (sample.material == nullptr) continue;
      sample.radiance *= sample.material->texture->albedo(sample.uv, sample.texels * footprints[i]);
    }
    return samples_;
  }

 private:
  void intersect() {
    const Rotation turn = shot_.rotation;
    RTCRay16& ray = rays_.ray;
    for (int i = 0; i < kPacket; ++i) {
      ray.dir_x[i] = turn(0, 0) + turn(0, 1) * left_[i] + turn(0, 2) * up_[i];
      ray.dir_y[i] = turn(1, 0) + turn(1, 1) * left_[i] + turn(1, 2) * up_[i];
      ray.dir_z[i] = turn(2, 0) + turn(2, 1) * left_[i] + turn(2, 2) * up_[i];
      ray.tfar[i] = 1e4;
      rays_.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
    if (shot_.cut_away) start_inside(*shot_.cut_away);
    for (const Layer* layer : scene_.layers) {
      rtcIntersect16(valid_.data(), layer->handle(), &rays_, &arguments_);
    }
  }

  // Everything but the texture's albedo.
  Sample unpainted(int lane) const {
    const RTCHit16& hit = rays_.hit;
    if (hit.geomID[lane] == RTC_INVALID_GEOMETRY_ID) return {};
    const Layer& layer = *layer_by_id_[hit.geomID[lane]];
    const unsigned triangle = hit.primID[lane];
    const Layer::Facet& facet = layer.facets[triangle];
    const Material& material = layer.materials[facet.material];
    const int* corner = layer.mesh.triangles[triangle].val;
    const float u = hit.u[lane], v = hit.v[lane];
    const float light = layer.light[corner[0]] * (1 - u - v) + layer.light[corner[1]] * u +
                        layer.light[corner[2]] * v;
    Sample sample{light * material.gain,
                  facet.surface,
                  static_cast<uint8_t>(hit.geomID[lane]),
                  &material,
                  facet.uv + facet.along_u * u + facet.along_v * v,
                  facet.texels};
    if (material.floor)
      sample.radiance *= unshadowed(shot_.position + direction(lane) * rays_.ray.tfar[lane]);
    return sample;
  }

  Vec3 direction(int lane) const {
    return {rays_.ray.dir_x[lane], rays_.ray.dir_y[lane], rays_.ray.dir_z[lane]};
  }

  void start_inside(const Vec3& reach) {
    for (int lane = 0; lane < kPacket; ++lane) {
      float start = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const float from = shot_.position[axis];
        if (std::abs(from) <= reach[axis]) continue;
        const float entry = (std::copysign(reach[axis], from) - from) / direction(lane)[axis];
        start = std::max(start, entry > 0 ? std::min(entry, 1e3F) : 1e3F);
      }
      rays_.ray.tnear[lane] = start;
    }
  }

  float unshadowed(const Vec3& point) const {
    float share = 1;
    for (const cv::Vec2f& feet : scene_.shadows) {
      const cv::Vec2f away = cv::Vec2f(point[0], point[1]) - feet;
      const float inside = std::max(0.0F, 1 - away.dot(away) * (1 / kShadowRadius / kShadowRadius));
      share *= 1 - 0.6F * inside * inside;
    }
    return share;
  }

  RTCRayHit16 rays_{};
  alignas(64) std::array<int, kPacket> valid_{};
  std::array<float, kPacket> left_{};
  std::array<float, kPacket> up_{};
  std::array<Sample, kPacket> samples_;
  const Scene& scene_;
  const Shot& shot_;
  std::array<const Layer*, Picture::kNothing> layer_by_id_{};
  RTCIntersectArguments arguments_{};
};

// Tile by tile, so that a packet's rays stay close together.
std::vector<cv::Point> edge_pixels(const cv::Mat1f& radiance, const cv::Mat1i& surface) {
  cv::Mat1b marked(radiance.size(), 0);
  // Each pixel against the one so many further on, in loops that the compiler can vectorise.
  for (const size_t apart : {1, marked.cols}) {
    const float* light = radiance[0];
    const int* id = surface[0];
    std::vector<uint8_t> differs(marked.total() + apart);
    for (size_t i = apart, end = marked.total(); i < end; ++i) {
      const float a = light[i], b = light[i - apart];
      differs[i] = static_cast<int>(id[i] != id[i - apart]) &
                   static_cast<int>(std::abs(a - b) > kEdgeContrast * (a + b));
    }
    marked |= cv::Mat1b(marked.rows, marked.cols, differs.data()) |
              cv::Mat1b(marked.rows, marked.cols, &differs[apart]);
  }
  std::vector<cv::Point> pixels;
  for (int top = 0; top < marked.rows; top += kTile) {
    for (int x = 0; x < marked.cols; ++x) {
      for (int y = top; y < std::min(top + kTile, marked.rows); ++y) {
        if (marked(y, x) != 0) pixels.emplace_back(x, y);
      }
    }
  }
  return pixels;
}

void smooth(Packet& packet, const cv::Mat3f& directions, const std::vector<cv::Point>& pixels,
            float spread, cv::Mat1f& radiance) {
  constexpr size_t kEach = kSubsamples.size();
  for (size_t first = 0; first < pixels.size(); first += kPacket / kEach) {
    const size_t count = std::min(kPacket / kEach, pixels.size() - first);
    for (size_t lane = 0; lane < count * kEach; ++lane) {
      const cv::Point at = pixels[first + lane / kEach];
      const auto [right, down] = kSubsamples[lane % kEach];
      const Vec3& centre = directions(at);
      packet.aim(lane, centre + (directions(at.y, at.x + 1) - centre) * right +
                           (directions(at.y + 1, at.x) - centre) * down);
    }
    const auto& samples = packet.trace(spread / 2);
    for (size_t i = 0; i < count; ++i) {
      float& pixel = radiance(pixels[first + i]);
      for (size_t k = 0; k < kEach; ++k) pixel += samples[i * kEach + k].radiance;
      pixel /= kEach + 1;
    }
  }
}

void store(std::span<const Sample> samples, cv::Point at, Picture& picture, cv::Mat1i& surface) {
  float* radiance = &picture.radiance(at);
  uint8_t* layer = &picture.layer(at);
  int* id = &surface(at);
  for (const Sample& sample : samples) {
    *radiance++ = sample.radiance;
    *layer++ = sample.layer;
    *id++ = sample.surface;
  }
  if (picture.tint.data == nullptr) return;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (const Material* material = samples[i].material) {
      picture.tint(at.y, at.x + i) = material->tint.mul(material->texture->tint(samples[i].uv));
    }
  }
}

}  // namespace

RayGrid::RayGrid(const Camera& lens) : lens_(lens), directions_(lens.height + 1, lens.width + 1) {
  // Camera::ray iterates, which would cost more than tracing does.
  const bool pinhole = lens.k1 == 0 && lens.k2 == 0 && lens.k3 == 0 && lens.p1 == 0 && lens.p2 == 0;
  for (int y = 0; y < directions_.rows; ++y) {
    for (int x = 0; x < directions_.cols; ++x) {
      const Pixel pixel{x + 0.5F, y + 0.5F};
      directions_(y, x) =
          pinhole ? Vec3(1, (lens.cx - pixel.x) / lens.fx, (lens.cy - pixel.y) / lens.fy)
                  : vec(lens.ray(pixel));
      widest_ = std::max({widest_, std::abs(directions_(y, x)[1]), std::abs(directions_(y, x)[2])});
    }
  }
}

bool RayGrid::may_show(const Vec3& centre, float radius) const {
  const float aside = std::max(std::abs(centre[1]), std::abs(centre[2]));
  return aside - widest_ * centre[0] < radius * std::hypot(1.0F, widest_);
}

Picture trace(const Scene& scene, const RayGrid& rays, const Shot& shot) {
  const cv::Size size(rays.lens().width, rays.lens().height);
  const float spread = 1 / (rays.lens().fx * rays.lens().fy);
  Picture picture{cv::Mat1f(size), cv::Mat1b(size), {}};
  if (shot.colour) picture.tint = cv::Mat3f(size, Vec3::all(1));
  cv::Mat1i surface(size);
  Packet packet(scene, shot);
  for (int top = 0; top < size.height; top += kTile) {
    for (int left = 0; left < size.width; left += kTile) {
      const int rows = std::min(kTile, size.height - top),
                columns = std::min(kTile, size.width - left);
      for (int y = 0; y < rows; ++y) {
        const Vec3* directions = rays.directions()[top + y] + left;
        for (int x = 0; x < columns; ++x) packet.aim(y * kTile + x, directions[x]);
      }
      const auto& samples = packet.trace(spread);
      for (int y = 0; y < rows; ++y) {
        store({&samples[y * kTile], static_cast<size_t>(columns)}, {left, top + y}, picture,
              surface);
      }
    }
  }
  if (shot.smooth_edges) {
    smooth(packet, rays.directions(), edge_pixels(picture.radiance, surface), spread,
           picture.radiance);
  }
  return picture;
}

}  // namespace tagalong::render
