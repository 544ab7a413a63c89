#include "host/learn/pocket/training_set.hpp"

#include <opencv2/imgproc.hpp>

#include "host/io/images.hpp"

namespace tagalong::learn {
namespace {

bool belongs(size_t index, size_t count, Side side) {
  const bool held_out = (2 * index + 1) * 15 / (2 * count) % 5 == 2;
  return side == Side::kBoth || held_out == (side == Side::kValidation);
}

std::vector<const Example*> select(const std::vector<Example>& all, Side side) {
  std::vector<const Example*> chosen;
  for (size_t i = 0; i < all.size(); ++i) {
    if (belongs(i, all.size(), side)) chosen.push_back(&all[i]);
  }
  return chosen;
}

void swap_background(Example& scene, const cv::Mat& photo, cv::RNG& random) {
  const double zoom = random.uniform(1.0, 1.5) * std::max({1.0, 1.0 * scene.image.cols / photo.cols,
                                                           1.0 * scene.image.rows / photo.rows});
  cv::Mat back;
  cv::resize(photo, back, {cvCeil(photo.cols * zoom), cvCeil(photo.rows * zoom)});
  const cv::Point corner(random.uniform(0, back.cols - scene.image.cols + 1),
                         random.uniform(0, back.rows - scene.image.rows + 1));
  back = back({corner, scene.image.size()});
  // The hardest case, and the paper's failure, is a person against a wall of their own shade.
  if (random.uniform(0, 2) == 0) {
    const double contrast = random.uniform(0.2, 1.0);
    const double shade = cv::mean(scene.image, scene.mask)[0] + random.uniform(-25, 25);
    back.convertTo(back, CV_8U, contrast, shade - contrast * cv::mean(back)[0]);
  }
  scene.image = composite(scene.image, scene.mask, back);
  scene.all_labelled = true;
}

// Cutting close on some sides teaches that a person may stand at the frame's edge.
void crop_near(Example& scene, cv::RNG& random) {
  Box& person = scene.people[0];
  const auto margin = [&](float least, float usual) {
    return person.height * (random.uniform(0, 8) == 0 ? random.uniform(least, 0.3F) : usual);
  };
  const cv::Point first(cvFloor(person.x - margin(-0.05F, 4)),
                        cvFloor(person.y - margin(-0.15F, 3)));
  const cv::Point last(cvCeil(person.x + person.width + margin(-0.05F, 4)),
                       cvCeil(person.y + person.height + margin(0, 3)));
  const cv::Rect kept = cv::Rect(first, last) & cv::Rect({}, scene.image.size());
  scene.image = scene.image(kept);
  if (!scene.mask.empty()) scene.mask = scene.mask(kept);
  person.x -= static_cast<float>(kept.x);
  person.y -= static_cast<float>(kept.y);
}

cv::Mat relit(const cv::Mat& image, cv::RNG& random) {
  const double gamma = std::exp(random.uniform(-0.5, 0.5));
  const double gain = 255 * std::exp(random.uniform(-0.6, 0.2));
  cv::Mat curve(1, 256, CV_8U);
  for (int level = 0; level < 256; ++level) {
    curve.at<uint8_t>(level) = cv::saturate_cast<uint8_t>(gain * std::pow(level / 255.0, gamma));
  }
  cv::Mat result;
  cv::LUT(image, curve, result);
  if (random.uniform(0, 3) == 0) cv::GaussianBlur(result, result, {5, 5}, random.uniform(0.4, 0.9));
  return result;
}

}  // namespace

PocketPart part_of(const PocketData& data, Side side) {
  PocketPart part{select(data.own, side), select(data.strangers, side), {}};
  const size_t photos = data.backgrounds ? data.backgrounds->size() : 0;
  for (size_t i = 0; i < photos; ++i) {
    if (belongs(i, photos, side)) part.backgrounds.push_back((*data.backgrounds)[i]);
  }
  return part;
}

Example vary(const Example& example, std::span<const cv::Mat> backgrounds, cv::RNG& random) {
  Example scene = example;
  if (random.uniform(0, 2) == 0) scene.mirror();
  if (scene.people.size() == 1) crop_near(scene, random);
  if (!scene.mask.empty() && !backgrounds.empty() && random.uniform(0, 3) > 0) {
    swap_background(scene, backgrounds[random.next() % backgrounds.size()], random);
  }
  scene.image = relit(scene.image, random);
  return scene;
}

Example close_up(const Example& example, cv::RNG& random) {
  const cv::Mat& image = example.image;
  Box view = bounds_of(view_of(image)).scaled(random.uniform(0.2F, 0.9F));
  if (!example.people.empty()) {
    const Box& person = example.people[0];
    const float width = person.height * random.uniform(0.5F, 2.0F);
    view = {person.centre_x() - width * random.uniform(0.25F, 0.75F),
            person.y + person.height * random.uniform(0.6F, 1.0F), width, 0.75F * width};
  }
  const cv::Size size = cv::Size(4, 3) * random.uniform(9, 20);
  Example scene{cv::Mat(size, CV_8U), {}, {}};
  resample(view_of(image), view, size.width, size.height, scene.image.data);
  return scene;
}

void SceneSupply::each_person(int copies,
                              const std::function<void(const Example&, const Box&)>& visit) {
  for (const auto* examples : {&part_.own, &part_.strangers}) {
    for (const Example* example : *examples) {
      const int wanted = example->people.empty()  ? 0
                         : examples == &part_.own ? copies
                                                  : (copies + 3) / 4;
      for (int copy = 0; copy < wanted; ++copy) {
        const Example scene = vary(*example, part_.backgrounds, random_);
        for (const Box& person : scene.people) visit(scene, person);
      }
    }
  }
}

void SceneSupply::each_scene(const std::function<void(const Example&)>& visit) {
  const auto far_and_near = [&](const Example& example) {
    const Example scene = vary(example, part_.backgrounds, random_);
    visit(scene);
    if (scene.all_labelled && scene.people.size() < 2) visit(close_up(scene, random_));
  };
  for (const auto* examples : {&part_.own, &part_.strangers}) {
    for (const Example* example : *examples) far_and_near(*example);
  }
  for (const cv::Mat& photo : part_.backgrounds) far_and_near({photo, {}, {}});
}

}  // namespace tagalong::learn
