#include "host/learn/person/scenes.hpp"

#include <opencv2/imgproc.hpp>

#include "host/learn/augment/backgrounds.hpp"
#include "host/learn/person/faults.hpp"

namespace tagalong::learn {
namespace {

const cv::Rect kFrame(0, 0, 160, 96);
constexpr float kSmallestScale = 12;  // pixels a metre: 6.7 m away at a focal length of 80
constexpr float kLargestScale = 215;  // 0.58 m away at 125

// Takes `from` to `to`, magnified and then turned about it. OpenCV's pixel centres are whole
// numbers.
cv::Matx23f placing(Pixel from, Pixel to, float across, float down, float turn) {
  const cv::Matx22f m =
      cv::Matx22f(std::cos(turn), -std::sin(turn), std::sin(turn), std::cos(turn)) *
      cv::Matx22f(across, 0, 0, down);
  const cv::Vec2f shift =
      cv::Vec2f(to.x - 0.5F, to.y - 0.5F) - m * cv::Vec2f(from.x - 0.5F, from.y - 0.5F);
  return {m(0, 0), m(0, 1), shift[0], m(1, 0), m(1, 1), shift[1]};
}

// A picture as it falls on the frame.
struct Layer {
  Layer(cv::Size size, cv::Matx23f placement) : map(placement) {
    std::vector<cv::Point2f> corners;
    for (const cv::Point2f corner :
         {cv::Point(), {size.width, 0}, {0, size.height}, cv::Point(size)}) {
      corners.emplace_back(map * cv::Vec3f(corner.x, corner.y, 1));
    }
    place = cv::boundingRect(corners) & kFrame;
    map(0, 2) -= place.x;
    map(1, 2) -= place.y;
  }
  cv::Mat warp(const cv::Mat& picture, cv::BorderTypes border) const {
    cv::Mat out;
    cv::warpAffine(picture, out, map, place.size(), cv::INTER_LINEAR, border);
    return out;
  }

  cv::Matx23f map;
  cv::Rect place;
};

// Whoever's head it hides is no longer asked for, nor held against the network.
void cover(Scene& scene, const cv::Rect& place, const cv::Mat& grey, const cv::Mat& alpha) {
  composite(grey, alpha, scene.image(place)).copyTo(scene.image(place));
  std::erase_if(scene.people, [&](const Truth& truth) {
    const auto& [evidence, head, scale, toward, rightward] = truth.mark;
    const cv::Point at(cvFloor(head.x), cvFloor(head.y));
    if (!place.contains(at) || alpha.at<uint8_t>(at - place.tl()) < 128) return false;
    scene.unlabelled.emplace_back(head.x, head.y, 0, 0);
    return true;
  });
}

// A head that is only just out of the frame may be marked or not.
void list(Scene& scene, const Truth& truth) {
  const network::Mark& mark = truth.mark;
  if (cv::Rect2f(kFrame).contains(cv::Point2f(mark.head.x, mark.head.y))) {
    scene.people.push_back(truth);
  } else if (mark.head.y > -0.2F * mark.scale) {
    scene.unlabelled.emplace_back(mark.head.x, std::max(mark.head.y, 0.0F), 0, 0);
  }
}

float pick_scale(cv::RNG& random) {
  // Following happens between 1 and 3 m.
  return chance(random, 0.6F) ? log_uniform(random, 30, 105)
                              : log_uniform(random, kSmallestScale, kLargestScale);
}

}  // namespace

SceneMaker::SceneMaker(const Material& material)
    : backgrounds_(material.backgrounds), stills_(material.stills) {
  for (const FigureGroup& group : material.groups) {
    if (group.figures.empty()) continue;
    shares_.push_back(group.share + (shares_.empty() ? 0 : shares_.back()));
    std::vector<Pyramid>& pyramids = groups_.emplace_back();
    for (const Figure& figure : group.figures) {
      Pyramid& pyramid = pyramids.emplace_back(1, figure);
      while (pyramid.back().truth.mark.scale > 1.7F * kSmallestScale)
        pyramid.push_back(shrunk(pyramid.back(), 0.63F));
    }
  }
  CV_Assert(!groups_.empty() && !backgrounds_.empty());
}

const SceneMaker::Pyramid& SceneMaker::pick_figure(cv::RNG& random) const {
  const auto share = std::ranges::lower_bound(shares_, random.uniform(0.0F, 1.0F) * shares_.back());
  const std::vector<Pyramid>& group = groups_[share - shares_.begin()];
  return group[random(static_cast<unsigned>(group.size()))];
}

cv::Mat SceneMaker::pick_background(cv::Size size, cv::RNG& random) const {
  const cv::Mat& photo = backgrounds_[random(static_cast<unsigned>(backgrounds_.size()))];
  const float widest =
      std::min({1.0F * photo.cols / size.width, 1.0F * photo.rows / size.height, 1.6F});
  const float step =
      widest * (chance(random, 0.5F) ? random.uniform(0.8F, 1.0F) : log_uniform(random, 0.25F, 1));
  const cv::Size part(std::max(cvFloor(size.width * step), 1),
                      std::max(cvFloor(size.height * step), 1));
  const cv::Point corner(random.uniform(0, photo.cols - part.width + 1),
                         random.uniform(0, photo.rows - part.height + 1));
  cv::Mat out;
  cv::resize(photo({corner, part}), out, size);
  if (chance(random, 0.5F)) cv::flip(out, out, chance(random, 0.85F) ? 1 : 0);
  if (chance(random, 0.08F)) out = ~out;
  return out;
}

void SceneMaker::add_person(Scene& scene, const Pyramid& pyramid, float scale, float roll,
                            cv::RNG& random) const {
  const auto too_coarse = [scale](const Figure& level) {
    return level.truth.mark.scale < 0.9F * scale;
  };
  const Figure& figure = *(std::find_if(pyramid.begin() + 1, pyramid.end(), too_coarse) - 1);
  const float mirror = chance(random, 0.5F) ? -1 : 1;
  Truth truth = figure.truth;
  network::Mark& mark = truth.mark;
  const float lowest = chance(random, 0.25F) ? 90 : 62;
  mark.head = {
      random.uniform(-0.1F * scale, kFrame.width + 0.1F * scale),
      chance(random, 0.06F) ? random.uniform(-0.7F, 0.0F) * scale : random.uniform(0.0F, lowest)};
  mark.scale = scale;
  mark.rightward *= mirror;
  // A wide pinhole stretches whatever is off its axis.
  const float off_axis = (mark.head.x - 80) / 90 * random.uniform(0.0F, 1.0F);
  const float stretch = std::hypot(1.0F, off_axis) * log_uniform(random, 0.94F, 1.16F);
  const float zoom = scale / figure.truth.mark.scale;
  const Layer layer(figure.grey.size(),
                    placing(figure.truth.mark.head, mark.head, mirror * stretch * zoom, zoom,
                            roll + static_cast<float>(random.gaussian(0.03))));
  if (layer.place.empty()) return;

  cv::Mat grey = layer.warp(figure.grey, cv::BORDER_REPLICATE);
  relight(grey, random);
  // Some keep their own surroundings, or the networks would learn the edges of cut-outs.
  const bool whole = figure.alpha.empty() || (figure.has_surroundings && chance(random, 0.3F));
  cover(scene, layer.place, grey,
        layer.warp(whole ? cv::Mat(figure.grey.size(), CV_8U, 255) : figure.alpha,
                   cv::BORDER_CONSTANT));
  if (whole) scene.unlabelled.emplace_back(layer.place);
  list(scene, truth);
}

// Furniture, pillars and blobs, which also teach that a pasted edge is no sign of a person.
void SceneMaker::add_clutter(Scene& scene, cv::RNG& random) const {
  const int width = cvRound(log_uniform(random, 6, 110));
  const int height = cvRound(log_uniform(random, 8, 1500.0F / width + 60));
  const cv::Rect whole(random.uniform(-width / 2, kFrame.width - width / 2),
                       random.uniform(-height / 3, kFrame.height - height / 3), width, height);
  const cv::Rect place = whole & kFrame;
  cv::Mat alpha(place.size(), CV_8U, 255);
  if (chance(random, 0.4F)) {
    alpha = 0;
    const cv::Point2f middle = cv::Point2f(whole.tl() + whole.br()) / 2 - cv::Point2f(place.tl());
    cv::ellipse(alpha, {middle, cv::Size2f(whole.size()), random.uniform(-20.0F, 20.0F)}, 255,
                cv::FILLED);
    cv::blur(alpha, alpha, {2, 2});
  }
  cv::Mat grey = pick_background(place.size(), random);
  relight(grey, random);
  cover(scene, place, grey, alpha);
}

Scene SceneMaker::reframe_still(cv::RNG& random) const {
  const Scene& still = stills_[random(static_cast<unsigned>(stills_.size()))];
  const float zoom = random.uniform(1.0F, 1.25F);
  const float across = chance(random, 0.5F) ? -zoom : zoom;
  const auto middle = [&](int whole, int part) {
    return whole / 2.0F + (whole - part / zoom) * random.uniform(-0.5F, 0.5F);
  };
  const Pixel from{middle(still.image.cols, kFrame.width), middle(still.image.rows, kFrame.height)};
  const auto moved = [&](float x, float y) {
    return Pixel{80 + across * (x - from.x), 48 + zoom * (y - from.y)};
  };
  Scene scene;
  cv::warpAffine(still.image, scene.image, placing(from, {80, 48}, across, zoom, 0), kFrame.size(),
                 cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  for (Truth truth : still.people) {
    network::Mark& mark = truth.mark;
    mark = {0, moved(mark.head.x, mark.head.y), mark.scale * zoom, mark.toward,
            mark.rightward * across / zoom};
    list(scene, truth);
  }
  for (const cv::Rect2f& head : still.unlabelled) {
    const Pixel at = moved(head.x, head.y);
    scene.unlabelled.emplace_back(at.x, at.y, 0, 0);
  }
  if (chance(random, 0.4F)) add_camera_faults(scene.image, random);
  return scene;
}

Scene SceneMaker::make(cv::RNG& random) const {
  if (!stills_.empty() && chance(random, 0.3F)) return reframe_still(random);
  constexpr std::array kCrowds{0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4};
  Scene scene{pick_background(kFrame.size(), random), {}, {}};
  const auto roll = static_cast<float>(random.gaussian(chance(random, 0.25F) ? 0.17 : 0.04));
  if (std::abs(roll) > 0.08F) {
    const Pixel middle{80, 48};
    cv::warpAffine(scene.image.clone(), scene.image, placing(middle, middle, 1, 1, roll),
                   kFrame.size(), cv::INTER_LINEAR, cv::BORDER_REFLECT);
  }
  while (chance(random, 0.35F)) add_clutter(scene, random);

  std::vector<std::pair<float, const Pyramid*>> cast(kCrowds[random(kCrowds.size())]);
  for (auto& [scale, pyramid] : cast) {
    pyramid = &pick_figure(random);
    const float finest = 2 * pyramid->front().truth.mark.scale;
    scale = pick_scale(random);
    if (scale > finest) scale = finest * random.uniform(0.4F, 1.0F);
  }
  std::ranges::sort(cast, {}, [](const auto& member) { return member.first; });
  for (const auto& [scale, pyramid] : cast) add_person(scene, *pyramid, scale, roll, random);
  if (chance(random, 0.2F)) add_clutter(scene, random);
  add_camera_faults(scene.image, random);
  return scene;
}

}  // namespace tagalong::learn
