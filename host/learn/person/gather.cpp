#include "host/learn/person/gather.hpp"

#include "host/learn/augment/backgrounds.hpp"
#include "host/learn/person/photos.hpp"
#include "host/learn/person/rendered.hpp"

namespace tagalong::learn {

Material gather(const Sources& sources) {
  Material material;
  if (!sources.people.empty()) {
    Photos photos = read_photos(sources.people);
    material.groups = {{std::move(photos.standing), 0.15F},
                       {std::move(photos.frontal), 0.2F},
                       {std::move(photos.turned), 0.13F}};
  }
  if (!sources.backgrounds.empty()) {
    const Backgrounds photos(sources.backgrounds, {224, 160});
    for (size_t i = 0; i < photos.size(); ++i) material.backgrounds.push_back(photos[i]);
  }
  const Assets built_in(Share::kTraining);
  const Assets files(Share::kTraining, sources.bodies);
  const int from_files = sources.bodies.empty() ? 0 : sources.rendered * 2 / 3;
  if (from_files > 0) {
    material.groups.push_back({render_figures(files, from_files, ~sources.seed), 0.3F});
  }
  material.groups.push_back(
      {render_figures(built_in, sources.rendered - from_files, sources.seed), 0.22F});
  for (const Scene& room :
       render_stills(built_in, std::clamp(sources.rendered / 2, 1, 500), 0, sources.seed)) {
    material.backgrounds.push_back(room.image);
  }
  material.stills = render_stills(built_in, sources.rendered, 2, sources.seed);
  if (from_files > 0) {
    std::ranges::move(render_stills(files, sources.rendered / 4, 2, ~sources.seed),
                      std::back_inserter(material.stills));
  }
  return material;
}

void centre_on(Material& material, std::vector<Figure> own, std::optional<float> height) {
  const float factor = network::kNominalHeight / height.value_or(network::kNominalHeight);
  float shares = 0;
  for (FigureGroup& group : material.groups) {
    shares += group.share;
    for (Figure& figure : group.figures) figure.truth.mark.scale *= factor;
  }
  for (Scene& still : material.stills) {
    for (Truth& truth : still.people) truth.mark.scale *= factor;
  }
  material.groups.push_back({std::move(own), shares});
}

}  // namespace tagalong::learn
