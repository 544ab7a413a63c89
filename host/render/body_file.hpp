#pragma once

#include <filesystem>

#include "host/render/body.hpp"

namespace tagalong::render {

// A rigged glTF person, whose joints have Mixamo's names. Its animations are not used.
class BodyFile {
 public:
  explicit BodyFile(const std::filesystem::path& path);

  // With the skin, the top and the trousers each in a new tone.
  Body dressed(cv::RNG& random) const;

 private:
  Body body_;
  cv::Mat1b grey_;
  cv::Mat3b colours_;
  cv::Mat1b garments_;  // which of them each texel belongs to
};

}  // namespace tagalong::render
