#include "host/learn/person/gather.hpp"

#include "host/learn/augment/backgrounds.hpp"
#include "host/learn/person/photos.hpp"
#include "host/learn/person/rendered.hpp"

namespace tagalong::learn {

Material gather(const Sources& sources) {
  Material material;
  if (!sources.people.empty()) {
    Photos photos = read_photos(sources.people);
    material.groups = {{std::move(photos.standing), 0.2F},
                       {std::move(photos.frontal), 0.2F},
                       {std::move(photos.turned), 0.17F}};
  }
  if (!sources.backgrounds.empty()) {
    const Backgrounds photos(sources.backgrounds, {224, 160});
    for (size_t i = 0; i < photos.size(); ++i) material.backgrounds.push_back(photos[i]);
  }
  const Assets built_in(Share::kTraining);
  const int from_files = sources.bodies.empty() ? 0 : sources.rendered * 2 / 3;
  if (from_files > 0) {
    material.groups.push_back(
        {render_figures(Assets(Share::kTraining, sources.bodies), from_files, ~sources.seed),
         0.28F});
  }
  material.groups.push_back(
      {render_figures(built_in, sources.rendered - from_files, sources.seed), 0.15F});
  const int rooms = std::clamp(sources.rendered / 2, 1, 500);
  std::ranges::move(render_rooms(built_in, rooms, sources.seed),
                    std::back_inserter(material.backgrounds));
  return material;
}

void centre_on(Material& material, std::vector<Figure> own, std::optional<float> height) {
  float shares = 0;
  for (FigureGroup& group : material.groups) {
    shares += group.share;
    for (Figure& figure : group.figures) {
      figure.truth.mark.scale *= network::kNominalHeight / height.value_or(network::kNominalHeight);
    }
  }
  material.groups.push_back({std::move(own), shares});
}

}  // namespace tagalong::learn
