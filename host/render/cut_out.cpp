#include "host/render/cut_out.hpp"

#include <opencv2/imgproc.hpp>

#include "host/pose/labels.hpp"
#include "host/pose/random.hpp"
#include "host/render/posture.hpp"
#include "host/render/tracer.hpp"

namespace tagalong {
namespace {

using namespace render;

constexpr int kOversample = 3;
constexpr float kNearest = 0.35F;  // m; a hand that reaches closer may leave the picture

Vec3 toward(float azimuth, float elevation) {
  return about_z(azimuth) * about_y(-elevation) * Vec3(1, 0, 0);
}

// The camera looks along x. A key light casts shadows, and another may come from behind.
void light_randomly(Layer& person, cv::RNG& random) {
  const float azimuth = kPi + normal(random, 1.2F);
  const Vec3 key = toward(azimuth, random.uniform(0.0F, 1.3F));
  const float rim_azimuth = normal(random, 0.7F);
  const Vec3 rim = toward(rim_azimuth, random.uniform(0.0F, 0.9F));
  const float ambient = random.uniform(0.15F, 0.8F), overhead = random.uniform(0.1F, 0.7F);
  const float key_power = (1 - ambient) * random.uniform(0.9F, 1.7F);
  const float rim_power = chance(random, 0.35F) ? random.uniform(0.3F, 1.6F) : 0;
  const float shadow = random.uniform(0.1F, 0.7F), dimming = random.uniform(0.0F, 0.25F);
  for (size_t i = 0; i < person.light.size(); ++i) {
    const Vec3 &p = person.mesh.positions[i], &n = person.mesh.normals[i];
    float direct = std::max(0.0F, (n.dot(key) + 0.2F) / 1.2F);
    const Vec3 above = p + n * 0.008F;
    if (direct > 0 && person.blocks(above, above + key)) direct *= shadow;
    person.light[i] = (ambient * (1 + overhead * n[2] - 0.25F * n[0]) + key_power * direct +
                       rim_power * std::max(0.0F, n.dot(rim))) *
                      (1 - dimming * (1.6F - p[2]));
  }
}

// A level camera whose picture just holds the mesh.
Camera framing(const Mesh& mesh, const Vec3& eye, float focal) {
  Camera lens{0, 0, focal, focal, 0, 0};
  std::vector<cv::Point2f> points;
  for (const Vec3& position : mesh.positions) {
    const Vec3 p = position - eye;
    const Pixel pixel = lens.project({std::max(p[0], kNearest), p[1], p[2]});
    points.emplace_back(pixel.x, pixel.y);
  }
  const cv::Rect bounds = cv::boundingRect(points);
  lens.cx = kOversample - bounds.x;
  lens.cy = kOversample - bounds.y;
  lens.width = (bounds.width / kOversample + 3) * kOversample;
  lens.height = (bounds.height / kOversample + 3) * kOversample;
  return lens;
}

void develop(const Picture& picture, RenderedPerson& person) {
  cv::Mat1f cover, radiance;
  cv::Mat1b(picture.layer != Picture::kNothing).convertTo(cover, CV_32F, 1.0 / 255);
  cv::resize(cover, cover, cover.size() / kOversample, 0, 0, cv::INTER_AREA);
  cv::resize(picture.radiance, radiance, cover.size(), 0, 0, cv::INTER_AREA);
  // Clear pixels take their neighbours' grey, so that resizing draws no dark outline.
  cv::Mat1f cover_near, radiance_near;
  cv::blur(cover, cover_near, {5, 5});
  cv::blur(radiance, radiance_near, {5, 5});
  cv::sqrt(cv::max((radiance + radiance_near * 0.01) / (cover + cover_near * 0.01 + 1e-7), 0),
           radiance);
  radiance.convertTo(person.grey, CV_8U, 255);
  cover.convertTo(person.alpha, CV_8U, 255);
}

}  // namespace

RenderedPerson render_person(const Assets& assets, uint64_t seed, int rows) {
  const Body body = assets.body(seed);
  cv::RNG random = random_for({seed, static_cast<uint64_t>(assets.share()), 1});
  RenderedPerson person{};
  person.height = body.height;
  person.sitting = chance(random, 0.07F);
  person.range = 0.8F * std::pow(5 / 0.8F, random.uniform(0.0F, 1.0F));
  person.camera_height = (random.uniform(0.6F, 2.2F) + random.uniform(0.6F, 2.2F)) / 2;
  const Posture posture = random_posture(random, person.sitting);
  const Skeleton skeleton(body, posture, {}, random.uniform(-kPi, kPi));
  // Facing back along x is a heading of pi, and turning left from there is to the image's right.
  person.facing = wrapped_angle(skeleton.heading_of(kChest) - kPi);
  person.head_facing = wrapped_angle(skeleton.heading_of(kHead) - kPi);

  Mesh mesh = body.mesh;
  skeleton.skin(body, mesh);
  Layer layer(0, std::move(mesh), {{body.texture}}, {}, true);
  light_randomly(layer, random);

  const Vec3 head = skeleton.carry(kHead, body.head);
  const Vec3 eye(head[0] - person.range, head[1], person.camera_height);
  person.pixels_per_metre = rows / body.height;
  const Camera lens =
      framing(layer.mesh, eye, kOversample * person.pixels_per_metre * person.range);
  const Pixel pixel = lens.project(vector3(head - eye));
  person.head = cv::Point2f(pixel.x, pixel.y) / kOversample;
  develop(trace({{&layer}, {}}, RayGrid(lens), {eye, Rotation::eye(), false}), person);
  return person;
}

}  // namespace tagalong
