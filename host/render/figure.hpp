#pragma once

#include "host/render/body.hpp"

namespace tagalong::render {

// A built-in person of random shape, face, hair and clothes, in about 3,000 triangles.
Body random_figure(cv::RNG& random);

}  // namespace tagalong::render
