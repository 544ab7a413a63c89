#pragma once

#include <memory>

#include "host/render/geometry.hpp"
#include "host/render/texture.hpp"

struct RTCSceneTy;

namespace tagalong::render {

struct Material {
  std::shared_ptr<const Texture> texture;
  float gain = 1;  // multiplies the texture's albedo
  Vec3 tint{1, 1, 1};
  bool floor = false;  // people cast shadows on it
};

// A mesh that rays can hit: the room, or one person. It is lit at its vertices.
class Layer {
 public:
  struct Facet {
    int material;
    int surface;  // facets that share it meet without an edge in the picture
    cv::Vec2f uv, along_u, along_v;
    float texels;  // twice as many as it covers, as Embree's normals are twice its area
  };

  // `material_of` has an entry for each triangle, or none if there is one material. Hits report
  // `id`. A layer that `moves` is quick to update, and a little slower to trace.
  Layer(unsigned id, Mesh shape, std::vector<Material> surfaces,
        const std::vector<int>& material_of, bool moves);

  // After the mesh's positions have changed.
  void update();
  bool blocks(const Vec3& from, const Vec3& to) const;
  RTCSceneTy* handle() const { return scene_.get(); }
  unsigned id() const { return id_; }

  Mesh mesh;
  std::vector<float> light;  // falling on each vertex
  std::vector<Material> materials;
  std::vector<Facet> facets;

 private:
  unsigned id_;
  std::unique_ptr<RTCSceneTy, void (*)(RTCSceneTy*)> scene_;
};

}  // namespace tagalong::render
