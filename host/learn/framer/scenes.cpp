#include "host/learn/framer/scenes.hpp"

#include <opencv2/imgproc.hpp>

#include "host/io/images.hpp"

namespace tagalong::learn {
namespace {

constexpr float kCanvas = 2.6F;  // sizes of the box
// The network sees a box at 21 pixels a side, so finer scenes would only take longer.
constexpr float kMostWidth = 28;
constexpr float kMostHeight = 38;

class Painter {
 public:
  Painter(const Subjects& subjects, const Backgrounds& backgrounds, cv::RNG& random)
      : subjects_(subjects), backgrounds_(backgrounds), random_(random) {}

  FramerScene paint() {
    const bool head = chance(0.27F);
    const std::vector<Subject>& kind = head ? subjects_.heads : subjects_.bodies;
    const Subject& subject = any(kind);
    const float height = log_uniform(head ? 16 : 11, 160);
    const float width = height * subject.box.width / subject.box.height * log_uniform(0.85F, 1.4F);
    const cv::Size2f size(std::clamp(width, 3.0F, kMostWidth), std::min(height, kMostHeight));
    squeeze_ = height / size.height * size.width / width;
    canvas_ = backdrop(cv::Size(size * kCanvas));
    Box box = Box::around(canvas_.cols / 2.0F, canvas_.rows / 2.0F, size.width, size.height);
    const bool present = chance(0.76F);
    const bool as_photographed = present && (subject.mask.empty() || chance(head ? 0.4F : 0.2F));
    if (as_photographed) {
      box = place_photo(subject, box);
    } else {
      while (chance(0.33F)) add_stranger(kind, box, present ? 0.35F : 0.9F);
      if (present && !head && chance(0.3F)) add_shadow(subject, box);
      if (present) box = place_cut_out(subject, box);
      if (!present && chance(0.35F)) add_part(box);
    }
    if (chance(0.12F)) add_stranger(kind, box, present ? 0.55F : 0.9F);
    if (chance(0.15F)) add_obstacle(box);
    photograph();
    if (chance(0.1F)) cut_by_edge(box);
    return {canvas_, box, head, present};
  }

 private:
  bool chance(float share) { return random_.uniform(0.0F, 1.0F) < share; }
  float uniform(float low, float high) { return random_.uniform(low, high); }
  float log_uniform(float low, float high) { return low * std::pow(high / low, uniform(0, 1)); }
  float sign() { return chance(0.5F) ? 1 : -1; }
  const Subject& any(const std::vector<Subject>& all) { return all[random_(all.size())]; }

  // Often faint, like the ground seen from above.
  cv::Mat backdrop(cv::Size size) {
    const float zoom = uniform(0.6F, 1.8F);
    const cv::Size window(cvRound(size.width * zoom),
                          std::clamp(cvRound(size.height * zoom * squeeze_), 1, 160));
    cv::Mat out;
    cv::resize(backgrounds_.pick(window, random_), out, size);
    const float contrast = chance(0.35F) ? uniform(0.1F, 0.5F) : uniform(0.6F, 1.1F);
    out.convertTo(out, CV_8U, contrast, (1 - contrast) * uniform(40, 220));
    return out;
  }

  struct Pose {
    int size;
    cv::Matx23f map;
  };

  // Leaning and perhaps mirrored, from the stored size that suits `box`.
  Pose pose(const Subject& subject, const Box& box, float lean) {
    const float shrink = std::sqrt(subject.box.area() / box.area());
    const int size = std::clamp(cvFloor(std::log2(shrink) + 0.4F), 0,
                                static_cast<int>(subject.photo.size()) - 1);
    const auto coarser = static_cast<float>(1 << size);
    const float across = sign() * box.width / subject.box.width * coarser;
    const float down = box.height / subject.box.height * coarser;
    const float turn = static_cast<float>(random_.gaussian(lean));
    const cv::Matx22f linear = cv::Matx22f(across, 0, 0, down) * cv::Matx22f(1, turn, -turn, 1);
    const cv::Vec2f from(subject.box.centre_x() / coarser - 0.5F,
                         subject.box.centre_y() / coarser - 0.5F);
    const cv::Vec2f shift = cv::Vec2f(box.centre_x() - 0.5F, box.centre_y() - 0.5F) - linear * from;
    return {size, {linear(0, 0), linear(0, 1), shift[0], linear(1, 0), linear(1, 1), shift[1]}};
  }

  cv::Mat warped(const std::vector<cv::Mat>& sizes, const Pose& pose, cv::BorderTypes border) {
    cv::Mat out;
    cv::warpAffine(sizes[pose.size], out, pose.map, canvas_.size(), cv::INTER_LINEAR, border);
    return out;
  }

  bool is_head(const Subject& subject) const {
    return std::less_equal()(&subjects_.heads.front(), &subject) &&
           std::less_equal()(&subject, &subjects_.heads.back());
  }

  Box place_photo(const Subject& subject, const Box& box) {
    const Pose posed = pose(subject, box, is_head(subject) ? 0.2F : 0.03F);
    canvas_ = warped(subject.photo, posed, cv::BORDER_REPLICATE);
    return box;
  }

  // Returns the box that it fills once it leans. Its top and its bottom get new tones.
  Box place_cut_out(const Subject& subject, const Box& box) {
    const bool head = is_head(subject);
    const Pose posed = pose(subject, box, head ? 0.2F : chance(0.2F) ? 0.2F : 0.05F);
    cv::Mat mask = warped(subject.mask, posed, cv::BORDER_CONSTANT);
    cv::Mat look = warped(subject.photo, posed, cv::BORDER_CONSTANT);
    if (!head && box.height < canvas_.rows && chance(0.3F)) {
      const float stride = uniform(0.1F, 0.4F) * box.width;
      part_legs(mask, box, stride);
      part_legs(look, box, stride);
    }
    const int waist =
        std::clamp(cvRound(box.y + box.height * uniform(0.4F, 0.6F)), 1, look.rows - 1);
    const auto retone = [&](cv::Mat part) {
      const float contrast = uniform(0.25F, 1.1F);
      part.convertTo(part, CV_8U, contrast, (1 - contrast) * uniform(-20, 240));
    };
    if (!head && chance(0.4F)) {
      retone(look.rowRange(0, waist));
      retone(look.rowRange(waist, look.rows));
    } else if (chance(0.6F)) {
      retone(look);
    }
    canvas_ = composite(look, mask, canvas_);
    const cv::Rect filled = cv::boundingRect(mask > 90);
    if (head || filled.width < 6) return box;
    const cv::Rect2f bounds = filled;
    return {bounds.x, bounds.y, bounds.width, bounds.height};
  }

  // Most photographs are of people standing still. This slides each leg outwards, as in mid-step.
  static void part_legs(cv::Mat& picture, const Box& box, float stride) {
    const int middle = std::clamp(cvRound(box.centre_x()), 0, picture.cols);
    for (int y = std::max(cvCeil(box.centre_y()), 0); y < picture.rows; ++y) {
      const int apart = cvRound(2 * stride * (y - box.centre_y()) / box.height);
      uint8_t* const row = picture.ptr(y);
      std::fill(std::shift_left(row, row + middle, apart), row + middle, 0);
      std::fill(row + middle, std::shift_right(row + middle, row + picture.cols, apart), 0);
    }
  }

  // A box on somebody's chest or legs, or on their top half, is not to be grown to all of them.
  void add_part(const Box& box) {
    const float height = box.height / uniform(0.25F, 0.52F);
    const float top = chance(0.5F) ? 0 : uniform(0, height - box.height);
    const float width = box.width * uniform(0.8F, 1.4F);
    place_cut_out(any(subjects_.bodies), {box.centre_x() - width / 2, box.y - top, width, height});
  }

  // At least `apart` widths to one side.
  void add_stranger(const std::vector<Subject>& kind, const Box& box, float apart) {
    const Subject& stranger = any(kind);
    if (stranger.mask.empty()) return;
    Box place = box.scaled(log_uniform(0.6F, 1.4F));
    place.x += sign() * uniform(apart, 1.4F) * (box.width + place.width) / 2;
    place.y += uniform(-0.35F, 0.35F) * box.height;
    place_cut_out(stranger, place);
  }

  // The outline laid on the ground from the feet, in any direction.
  void add_shadow(const Subject& subject, const Box& box) {
    Pose posed = pose(subject, box, 0);
    const float feet = box.y + 0.97F * box.height;
    const float slant = uniform(-2, 2) * box.width / box.height;
    const float length = sign() * uniform(0.15F, 0.8F);
    const cv::Matx23f& m = posed.map;
    const cv::Matx33f upright(m(0, 0), m(0, 1), m(0, 2), m(1, 0), m(1, 1), m(1, 2), 0, 0, 1);
    posed.map = cv::Matx23f(1, slant, -slant * feet, 0, length, (1 - length) * feet) * upright;
    const cv::Mat dark = canvas_ * uniform(0.2F, 0.7F);
    canvas_ = composite(dark, warped(subject.mask, posed, cv::BORDER_CONSTANT), canvas_);
  }

  // A post, or something low or to one side.
  void add_obstacle(const Box& box) {
    const bool post = chance(0.4F);
    const Box place = Box::around(box.centre_x() + uniform(-0.7F, 0.7F) * box.width,
                                  box.centre_y() + uniform(post ? -0.5F : 0.1F, 0.7F) * box.height,
                                  box.width * (post ? uniform(0.1F, 0.45F) : uniform(0.5F, 1.4F)),
                                  box.height * (post ? 2.5F : uniform(0.3F, 0.7F)));
    const cv::Rect covered = cv::Rect(cv::Rect2f(place.x, place.y, place.width, place.height)) &
                             cv::Rect({}, canvas_.size());
    if (covered.width > 1 && covered.height > 1) backdrop(covered.size()).copyTo(canvas_(covered));
  }

  void photograph() {
    if (chance(0.25F)) cv::GaussianBlur(canvas_, canvas_, {3, 3}, uniform(0.4F, 0.9F));
    if (canvas_.cols > 40 && chance(0.1F))
      cv::blur(canvas_, canvas_, {1 + 2 * random_.uniform(1, 4), 1});
    const int reach = cvRound(log_uniform(1, 10));
    for (uint8_t& pixel : cv::Mat1b(canvas_)) {
      const int noise = static_cast<int>(random_.next() % 256) * reach / 128 - reach;
      pixel = cv::saturate_cast<uint8_t>(pixel + noise);
    }
  }

  void cut_by_edge(Box& box) {
    cv::Rect kept({}, canvas_.size());
    const float beyond = uniform(-0.2F, 0.2F);
    if (chance(0.5F)) {
      kept.height = cvRound(box.y + (1 + beyond) * box.height);
    } else if (chance(0.5F)) {
      kept.width = cvRound(box.x + (1 + beyond) * box.width);
    } else {
      kept.x = cvRound(box.x - beyond * box.width);
    }
    kept &= cv::Rect({}, canvas_.size());
    box.x -= kept.x;
    canvas_ = canvas_(kept);
  }

  const Subjects& subjects_;
  const Backgrounds& backgrounds_;
  cv::RNG& random_;
  cv::Mat canvas_;
  float squeeze_ = 1;  // how much more the canvas is shrunk down than across
};

}  // namespace

FramerScene draw_scene(const Subjects& subjects, const Backgrounds& backgrounds, cv::RNG& random) {
  return Painter(subjects, backgrounds, random).paint();
}

}  // namespace tagalong::learn
