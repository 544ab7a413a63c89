#include "host/render/assets.hpp"

#include <map>
#include <mutex>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/text.hpp"
#include "host/pose/random.hpp"
#include "host/render/body_file.hpp"
#include "host/render/figure.hpp"

namespace tagalong {
namespace {

// Too few files to divide serve both shares.
std::vector<fs::path> share_of(const std::vector<fs::path>& files, Share share) {
  constexpr size_t kOneIn = 4;
  if (files.size() < kOneIn) return files;
  std::vector<fs::path> chosen;
  for (size_t i = 0; i < files.size(); ++i) {
    if ((i % kOneIn == kOneIn - 1) == (share == Share::kHeldOut)) chosen.push_back(files[i]);
  }
  return chosen;
}

std::vector<fs::path> list_bodies(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw Error("{}: not a folder of .glb people", folder);
  std::vector<fs::path> files;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    if (lower_case(path.extension().native()) == ".glb" &&
        !path.filename().native().starts_with('.')) {
      files.push_back(path);
    }
  }
  if (files.empty()) throw Error("{}: no .glb file in this folder", folder);
  sort_naturally(files);
  return files;
}

}  // namespace

struct Assets::BodyFiles {
  const render::BodyFile& any(cv::RNG& random) {
    const fs::path& path = paths[random(paths.size())];
    const std::scoped_lock lock(mutex);
    return loaded.try_emplace(path, path).first->second;
  }

  std::vector<fs::path> paths;
  std::mutex mutex;
  std::map<fs::path, render::BodyFile> loaded;
};

Assets::Assets(Share share, const fs::path& bodies, const fs::path& backgrounds) : share_(share) {
  if (!bodies.empty()) {
    bodies_ = std::make_shared<BodyFiles>();
    bodies_->paths = share_of(list_bodies(bodies), share);
  }
  if (backgrounds.empty()) return;
  if (!fs::is_directory(backgrounds)) throw Error("{}: not a folder of photos", backgrounds);
  const std::vector<fs::path> images = list_images(backgrounds, true);
  if (images.empty()) throw Error("{}: no image in this folder", backgrounds);
  for (const fs::path& path : images) {
    (path.parent_path().filename() == "textures" ? textures_ : photos_).push_back(path);
  }
  photos_ = share_of(photos_, share);
  textures_ = share_of(textures_, share);
}

render::Body Assets::body(uint64_t seed, std::optional<float> height) const {
  if (height && !(*height >= 1 && *height <= 2.3F)) {
    throw Error("a person's height must be 1 to 2.3 m, not {}", *height);
  }
  cv::RNG random = random_for({seed, static_cast<uint64_t>(share_)});
  const render::Build build = render::random_build(random, height);
  render::Body body =
      bodies_ ? bodies_->any(random).dressed(random) : render::random_figure(random);
  reshape(body, build);
  return body;
}

}  // namespace tagalong
