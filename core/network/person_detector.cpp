#include "core/network/person_detector.hpp"

#include "core/image/resample.hpp"

namespace tagalong::network {
namespace {

constexpr float kFinderPixels = 160 * 96;
constexpr float kLongestFocal = 125;  // pixels; beyond it a person at 0.6 m outgrows the finder
constexpr float kSameHead = 0.22F;    // m
constexpr float kWorthRefining = -2.5F;
constexpr float kSureWithoutRefining = 2.5F;
constexpr float kBeyondDoubt = 0.8F;  // training shows far more people than a flight does
constexpr int kRefinements = 3;

// Every camera gets about the same number of pixels, and so costs the same. They come out square.
EngineSettings finder_settings(const Camera& camera, const DetectorSettings& settings) {
  const float across = camera.width / camera.fx;
  const float down = camera.height / camera.fy;
  const float focal = math::min(math::sqrt(kFinderPixels / (across * down)), kLongestFocal);
  const auto side = [focal](float extent) {
    return math::floor_to_int(math::clamp(focal * extent + 0.01F, 1.0F, 1.0F * kMaxSide));
  };
  return {settings.parallel, true, side(across), side(down), settings.scratch};
}

EngineSettings refiner_settings(const DetectorSettings& settings) {
  return {settings.parallel, true, 0, 0, settings.scratch};
}

Mark read_mark(const Model& model, const int32_t* sums, const Anchor& anchor, bool mirrored) {
  const OutputScale* scales = model.output_scales();
  float values[kMarkValues];
  for (int i = 0; i < kMarkValues; ++i) values[i] = static_cast<float>(sums[i]) * scales[i].scale;
  if (mirrored) {
    values[kOffsetX] = -values[kOffsetX];
    values[kRightward] = -values[kRightward];
  }
  return anchor.mark(values);
}

void mirror_crop(uint8_t* crop) {
  for (int y = 0; y < kCropHeight; ++y, crop += kCropWidth) {
    for (int x = 0; x < kCropWidth / 2; ++x) {
      const uint8_t left = crop[x];
      crop[x] = crop[kCropWidth - 1 - x];
      crop[kCropWidth - 1 - x] = left;
    }
  }
}

// A chest or a knee is easily taken for another head, but seldom with such certainty.
bool explains(const Mark& likelier, const Mark& other) {
  return likelier.distance_to(other.head) < kSameHead ||
         (likelier.covers(other.head) && other.evidence < kSureEvidence);
}

// The second run had the better crop, so its place and size stand.
Mark with_second_opinion(const Mark& first, const Mark& second) {
  return {(first.evidence + second.evidence) / 2, second.head, second.scale,
          (first.toward + second.toward) / 2, (first.rightward + second.rightward) / 2};
}

}  // namespace

void Marks::add(const Mark& mark) {
  for (const Mark& known : *this) {
    if (known.evidence >= mark.evidence && explains(known, mark)) return;
  }
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    if (list[i].evidence >= mark.evidence || !explains(mark, list[i])) {
      list[kept++] = list[i];
    }
  }
  int place = kept;
  for (; place > 0 && list[place - 1].evidence < mark.evidence; --place) {
    if (place < kMost) list[place] = list[place - 1];
  }
  if (place < kMost) list[place] = mark;
  count = math::min(kept + 1, kMost);
}

size_t PersonDetector::scratch_bytes(const PersonModel& model, const Camera& camera,
                                     const DetectorSettings& settings) {
  if (!model.refiner.is_open() || !camera.check().ok() || settings.parallel.workers < 1) return 0;
  return math::max(Engine::scratch_bytes(model.finder, finder_settings(camera, settings)),
                   Engine::scratch_bytes(model.refiner, refiner_settings(settings)));
}

Status PersonDetector::init(const PersonModel& model, const Camera& camera,
                            const DetectorSettings& settings, Arena& arena) {
  camera_ = {};
  if (const Status status = camera.check(); !status.ok()) return status;
  if (!math::within(settings.person_height, 0.8F, 2.3F)) {
    return Status::refused("a person's height must be 0.8 to 2.3 m");
  }
  DetectorSettings shared = settings;
  Scratch own;
  if (settings.scratch == nullptr) {
    own.bytes = arena.take<uint8_t>(scratch_bytes(model, camera, settings));
    shared.scratch = &own;
  }
  const EngineSettings finding = finder_settings(camera, shared);
  const Status finder = finder_.init(model.finder, finding, arena);
  const Status refiner = refiner_.init(model.refiner, refiner_settings(shared), arena);
  if (!finder.ok()) return finder;
  if (!refiner.ok()) return refiner;
  model_ = model;
  camera_ = camera;
  person_height_ = settings.person_height;
  width_ = finding.width;
  height_ = finding.height;
  return {};
}

bool PersonDetector::takes(const GreyView& image) const {
  return image.valid() && image.width == camera_.width && image.height == camera_.height;
}

Marks PersonDetector::propose(const GreyView& image) {
  Marks marks;
  if (!takes(image)) return marks;
  uint8_t* const input = finder_.input_buffer();
  if (image.width == width_ && image.height == height_ && image.step == 1) {
    for (int y = 0; y < height_; ++y) __builtin_memcpy(input + y * width_, image.row(y), width_);
  } else {
    resample(image, bounds_of(image), width_, height_, input);
  }
  normalise(input, width_ * height_);
  const int32_t* sums = finder_.run({input, width_, height_, width_});
  const LayerShape& grid = finder_.output_shape();
  const float least_sum = kWorthRefining / model_.finder.output_scales()[kEvidence].scale;
  const float across = 1.0F * image.width / width_;
  const float down = 1.0F * image.height / height_;
  for (int row = 0; row < grid.height(); ++row) {
    for (int column = 0; column < grid.width(); ++column, sums += kMarkValues) {
      if (static_cast<float>(sums[kEvidence]) < least_sum) continue;
      Mark mark = read_mark(model_.finder, sums, cell_anchor(column, row), false);
      mark.head = {mark.head.x * across, mark.head.y * down};
      mark.scale *= down;
      marks.add(mark);
    }
  }
  return marks;
}

Mark PersonDetector::refine(const GreyView& image, const Mark& guess, bool mirrored) {
  Mark mark = guess;
  mark.evidence = -30;
  if (!takes(image) || !math::within(guess.scale, 1.0F, 1e5F)) return mark;
  uint8_t* const crop = refiner_.input_buffer();
  const float aspect = camera_.fx / camera_.fy;
  crop_around(image, guess, aspect, crop);
  if (mirrored) mirror_crop(crop);
  const int32_t* sums = refiner_.run({crop, kCropWidth, kCropHeight, kCropWidth});
  mark = read_mark(model_.refiner, sums, crop_anchor(guess), mirrored);
  mark.head.x = guess.head.x + (mark.head.x - guess.head.x) * aspect;
  return mark;
}

Marks PersonDetector::detect(const GreyView& image) {
  Marks people;
  int runs = 0;
  for (const Mark& proposal : propose(image)) {
    if (runs == kRefinements) {
      if (proposal.evidence > kSureWithoutRefining) people.add(proposal);
      continue;
    }
    Mark mark = refine(image, proposal);
    ++runs;
    // The likeliest is the one that will be followed, and so gets a second opinion.
    if (runs == 1 && mark.evidence > kWorthRefining) {
      mark = with_second_opinion(mark, refine(image, mark, true));
      ++runs;
    }
    mark.evidence = joint_evidence(proposal, mark) - kBeyondDoubt;
    if (mark.evidence > 0) people.add(mark);
  }
  return people;
}

Vector3 PersonDetector::position_of(const Mark& mark) const {
  // Through the lens's own rays, so that distortion does not bend the range.
  constexpr float kSpan = 0.1F;
  const float half = kSpan * mark.scale / 2;
  const float angle = camera_.ray({mark.head.x, mark.head.y - half}).z -
                      camera_.ray({mark.head.x, mark.head.y + half}).z;
  const float depth = kSpan * person_height_ / kNominalHeight / math::max(angle, 1e-6F);
  const Vector3 ray = camera_.ray(mark.head);
  return {depth, depth * ray.y, depth * ray.z};
}

Sighting PersonDetector::sighting_of(const Mark& mark) const {
  Sighting sighting;
  sighting.found = true;
  sighting.confidence = mark.confidence();
  sighting.box = mark.box();
  sighting.position = position_of(mark);
  sighting.range_source = RangeSource::kNetwork;
  sighting.has_facing = true;
  // The line of sight's bearing is added by turning the direction, which needs no wrapping.
  const float x = sighting.position.x;
  const float y = sighting.position.y;
  sighting.facing =
      math::atan2(mark.rightward * x + mark.toward * y, mark.toward * x - mark.rightward * y);
  return sighting;
}

Sighting PersonDetector::perceive(const Frame& frame) {
  const Marks people = detect(frame.image);
  if (people.count == 0) return {};
  const Mark* nearest = people.begin();
  for (const Mark& mark : people) {
    // A doubtful mark does not displace a sure one.
    const bool as_sure = mark.evidence > math::min(people.list[0].evidence - 1, 2.0F);
    if (as_sure && mark.scale > nearest->scale) nearest = &mark;
  }
  Sighting sighting = sighting_of(*nearest);
  for (const Mark& mark : people) {
    if (&mark != nearest && sighting.other_count < kMaxOthers) {
      sighting.others[sighting.other_count++] = position_of(mark);
    }
  }
  return sighting;
}

}  // namespace tagalong::network
