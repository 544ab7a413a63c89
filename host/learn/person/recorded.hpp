#pragma once

#include "host/learn/person/figure.hpp"
#include "host/network/person_file.hpp"
#include "host/pose/labels.hpp"

namespace tagalong::learn {

// The person in a user's own frames, at their true scale. With labels.csv the labels say where they
// are. Otherwise their masks do, with `height` in m; `model` then supplies the facing, and the
// scale of frames that do not show them whole.
std::vector<Figure> read_recording(const PoseData& data, std::optional<float> height,
                                   const network::PersonFile& model);

// The height in m that makes the model's range right for these figures; nothing if it finds none.
std::optional<float> implied_height(const std::vector<Figure>& figures,
                                    const network::PersonFile& model);

}  // namespace tagalong::learn
