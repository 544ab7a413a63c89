#include "host/render/body.hpp"

namespace tagalong::render {

float Influence::weight_of(Joint joint) const {
  float sum = 0;
  for (size_t i = 0; i < joints.size(); ++i) sum += joints[i] == joint ? weights[i] : 0;
  return sum;
}

Build random_build(cv::RNG& random, std::optional<float> height) {
  constexpr float kMeanHeight = 1.71F;
  const float drawn = std::clamp(kMeanHeight + normal(random, 0.08F), 1.48F, 1.96F);
  Build build{height.value_or(drawn), 0};
  build.head_length = 0.23F + 0.06F * (build.height - kMeanHeight) + normal(random, 0.006F);
  const float girth = random.uniform(0.0F, 1.0F);
  build.width = 0.94F + 0.22F * girth * girth + normal(random, 0.02F);
  build.depth = 0.94F + 0.36F * girth * girth;
  return build;
}

void reshape(Body& body, const Build& build) {
  const Vec3 pivot = body.joints[kHead];
  const float head_scale = build.head_length / body.head_length;
  const float scale = (build.height - (body.height - pivot[2]) * head_scale) / pivot[2];
  // Arms that stick out are moved aside, not stretched.
  const float shoulder = body.joints[kArm][1];
  const auto in_body = [&](const Vec3& p) {
    return Vec3(pivot[0] + (p[0] - pivot[0]) * build.depth,
                p[1] + (build.width - 1) * std::clamp(p[1], -shoulder, shoulder), p[2]) *
           scale;
  };
  const auto in_head = [&](const Vec3& p) { return pivot * scale + (p - pivot) * head_scale; };
  for (size_t i = 0; i < body.influences.size(); ++i) {
    Vec3& p = body.mesh.positions[i];
    const float share = body.influences[i].weight_of(kHead);
    p = in_head(p) * share + in_body(p) * (1 - share);
  }
  for (Vec3& joint : body.joints) joint = in_body(joint);
  body.head = in_head(body.head);
  body.height = build.height;
  body.head_length = build.head_length;
}

}  // namespace tagalong::render
