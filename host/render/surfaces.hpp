#pragma once

#include "host/render/assets.hpp"
#include "host/render/layer.hpp"

namespace tagalong::render {

// A material, and the metres that one repeat of its texture covers. At 0 the texture is stretched
// once over whatever it is put on.
struct Surface {
  Material material;
  float repeat = 0;
};

// Chooses what a room is made of: drawn patterns, or the photos and textures of `assets`.
class Surfaces {
 public:
  Surfaces(const Assets& assets, cv::RNG& random);

  Surface paint(float least_grey, float most_grey);
  Surface wall();
  Surface floor();
  Surface ceiling();
  Surface wood();
  Surface books();
  Surface picture();
  Surface daylight();
  // A surface that gives this radiance, where a white wall gives about 0.6.
  Surface glowing(float radiance);

 private:
  Surface finish(const cv::Mat1b& pattern, float repeat, float least_grey, float most_grey);
  cv::Mat1b any_file(const std::vector<std::filesystem::path>& files, int side);

  const Assets& assets_;
  cv::RNG& random_;
  std::shared_ptr<const Texture> plaster_;
};

}  // namespace tagalong::render
