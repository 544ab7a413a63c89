#include "host/render/surfaces.hpp"

#include <opencv2/imgproc.hpp>

#include "host/io/images.hpp"

namespace tagalong::render {
namespace {

constexpr int kSide = 128;
constexpr int kMiddleGrey = 128;

// Adds streaks or specks, `cells` across and down, which repeat without a seam.
cv::Mat1b roughened(const cv::Mat1b& pattern, cv::RNG& random, cv::Size cells, float contrast) {
  cv::Mat1f half = blotches(random, pattern.size() / 2, cells, contrast), whole;
  cv::copyMakeBorder(half, whole, 0, half.rows, 0, half.cols, cv::BORDER_REFLECT);
  cv::Mat1b rough;
  cv::add(pattern, whole, rough, cv::noArray(), CV_8U);
  return rough;
}

cv::Mat1b plain() { return cv::Mat1b(kSide, kSide, kMiddleGrey); }

// Tiles, or bricks and planks when the rows are staggered.
cv::Mat1b courses(cv::RNG& random, cv::Size count, bool staggered, float variety) {
  cv::Mat1b pattern(kSide, kSide, random.uniform(70, 170));
  const cv::Size piece(kSide / count.width, kSide / count.height);
  for (int row = 0; row < count.height; ++row) {
    const int shift = staggered ? random.uniform(0, piece.width) : 0;
    for (int column = 0; column < count.width; ++column) {
      const cv::Rect place({column * piece.width + shift, row * piece.height},
                           piece - cv::Size(1, 1));
      const float grey = kMiddleGrey + normal(random, variety);
      for (const int wrap : {0, kSide})
        cv::rectangle(pattern, place - cv::Point(wrap, 0), grey, cv::FILLED);
    }
  }
  return pattern;
}

cv::Mat1b painting(cv::RNG& random) {
  cv::Mat1b canvas =
      roughened(cv::Mat1b(kSide, kSide, random.uniform(60, 220)), random, {3, 4}, 25);
  for (int i = random.uniform(4, 22); i > 0; --i) {
    const cv::Point from{random.uniform(0, kSide), random.uniform(0, kSide)};
    const cv::Point size{random.uniform(-45, 45), random.uniform(-45, 45)};
    const int grey = random.uniform(15, 245);
    if (i % 3 == 0) cv::circle(canvas, from, std::abs(size.x) / 2, grey, cv::FILLED);
    if (i % 3 == 1) cv::rectangle(canvas, from, from + size, grey, cv::FILLED);
    if (i % 3 == 2) cv::line(canvas, from, from + 2 * size, grey, 3);
  }
  return canvas;
}

}  // namespace

Surfaces::Surfaces(const Assets& assets, cv::RNG& random)
    : assets_(assets),
      random_(random),
      plaster_(std::make_shared<Texture>(roughened(plain(), random, {12, 12}, 2))) {}

cv::Mat1b Surfaces::any_file(const std::vector<std::filesystem::path>& files, int side) {
  cv::Mat1b square;
  cv::resize(read_grey(files[random_(files.size())]), square, {side, side}, 0, 0, cv::INTER_AREA);
  return square;
}

Surface Surfaces::finish(const cv::Mat1b& pattern, float repeat, float least_grey,
                         float most_grey) {
  Surface surface = paint(least_grey, most_grey);
  surface.material.texture = std::make_shared<Texture>(pattern);
  surface.material.gain *= std::pow(kMiddleGrey / (cv::mean(pattern)[0] + 1), 2);
  surface.repeat = repeat;
  return surface;
}

Surface Surfaces::paint(float least_grey, float most_grey) {
  const float ratio = random_.uniform(least_grey, most_grey) / kMiddleGrey;
  return {{plaster_, ratio * ratio, random_tint(random_, ratio > 1.2F ? 0.08F : 0.35F)}, 2};
}

Surface Surfaces::wall() {
  if (!assets_.textures().empty() && chance(random_, 0.5F)) {
    return finish(any_file(assets_.textures(), kSide), 1.5F, 130, 220);
  }
  if (chance(random_, 0.6F)) return paint(150, 235);
  const bool bricks = chance(random_, 0.5F);
  return finish(courses(random_, bricks ? cv::Size(4, 16) : cv::Size(8, 1), bricks, 8), 1.3F, 120,
                210);
}

Surface Surfaces::floor() {
  Surface surface;
  if (!assets_.textures().empty()) {
    surface = finish(any_file(assets_.textures(), kSide), 1.5F, 70, 180);
  } else if (chance(random_, 0.5F)) {
    surface =
        finish(roughened(courses(random_, {2, 16}, true, 12), random_, {3, 48}, 5), 2.4F, 80, 170);
    surface.material.tint = {0.7F, 0.96F, 1.2F};
  } else {
    surface =
        finish(roughened(courses(random_, {4, 4}, false, 8), random_, {40, 40}, 5), 2, 70, 180);
  }
  surface.material.floor = true;
  return surface;
}

Surface Surfaces::ceiling() {
  return chance(random_, 0.5F) ? paint(200, 245)
                               : finish(courses(random_, {2, 2}, false, 2), 1.2F, 190, 240);
}

Surface Surfaces::wood() {
  Surface surface = finish(roughened(plain(), random_, {40, 2}, 7), 1, 50, 190);
  surface.material.tint = {0.72F, 0.96F, 1.19F};
  return surface;
}

Surface Surfaces::books() {
  constexpr int kShelf = kSide / 4;
  cv::Mat1b shelves(kSide, kSide, 35);
  for (int bottom = kShelf; bottom <= kSide; bottom += kShelf) {
    for (int x = 0; x < kSide;) {
      const int thickness = random_.uniform(2, 8), top = bottom - random_.uniform(16, 29);
      if (chance(random_, 0.8F)) {
        cv::rectangle(shelves, {x, top}, {x + thickness, bottom}, random_.uniform(40, 240),
                      cv::FILLED);
      }
      x += thickness;
    }
    shelves.rowRange(bottom - 3, bottom) = 170;
  }
  return finish(shelves, 1.4F, 85, 125);
}

Surface Surfaces::picture() {
  const bool drawn = assets_.photos().empty();
  const Vec3 tint = random_tint(random_, drawn ? 0.3F : 0);
  return {
      {std::make_shared<Texture>(drawn ? painting(random_) : any_file(assets_.photos(), 2 * kSide)),
       1, tint}};
}

Surface Surfaces::daylight() {
  cv::Mat1b view = roughened(cv::Mat1b(kSide, kSide, 235), random_, {4, 4}, 6);
  for (int left = 0; left < kSide; left += 16) {
    cv::rectangle(view, {left, random_.uniform(50, 110)}, {left + 16, kSide},
                  random_.uniform(110, 200), cv::FILLED);
  }
  const int blind = random_.uniform(-kSide, kSide);
  for (int y = 0; y < blind; y += 6) cv::line(view, {0, y}, {kSide, y}, 150, 2);
  view.colRange(kSide / 2 - 2, kSide / 2 + 2) = 70;
  return {{std::make_shared<Texture>(view), random_.uniform(1.2F, 3.0F), {1.08F, 1, 0.96F}}};
}

Surface Surfaces::glowing(float radiance) { return {{plaster_, 4 * radiance}, 2}; }

}  // namespace tagalong::render
