#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

namespace tagalong {

namespace render {
struct Body;
}

// Which people and photos may be drawn. The shipped network learns from the training share alone,
// and the simulator scores on the held-out one: every fourth file, and other built-in people.
enum class Share { kTraining, kHeldOut };

// What rooms and people are made from. Files are read when first drawn; threads may share it.
class Assets {
 public:
  // `bodies` is a folder of rigged glTF people, and `backgrounds` a tree of photos. An empty path
  // leaves the built-in people, or drawn pictures and surfaces.
  explicit Assets(Share share, const std::filesystem::path& bodies = {},
                  const std::filesystem::path& backgrounds = {});

  Share share() const { return share_; }
  // The person that a seed stands for, of the height that it draws unless one is given.
  render::Body body(uint64_t seed, std::optional<float> height = {}) const;
  const std::vector<std::filesystem::path>& photos() const { return photos_; }
  // The backgrounds in a folder named `textures`, which cover walls and floors.
  const std::vector<std::filesystem::path>& textures() const { return textures_; }

 private:
  struct BodyFiles;

  Share share_;
  std::shared_ptr<BodyFiles> bodies_;
  std::vector<std::filesystem::path> photos_;
  std::vector<std::filesystem::path> textures_;
};

}  // namespace tagalong
