#include "core/follow/follower.hpp"
#include "host/follow/chosen_perceiver.hpp"
#include "host/follow/settings_file.hpp"
#include "host/network/person_file.hpp"
#include "python/bindings/binding.hpp"

namespace tagalong::python {
namespace {

// Keywords go through the settings file's reader. JSON's numbers, strings and lists are also
// TOML's.
FollowSettings settings_of(const OptionalPath& file, const nb::kwargs& keywords) {
  const nb::object dumps = nb::module_::import_("json").attr("dumps");
  const nb::object from_numpy = nb::module_::import_("operator").attr("methodcaller")("tolist");
  std::string text;
  for (const auto [key, value] : keywords) {
    text += fmt::format("{} = {}\n", nb::cast<std::string>(dumps(key)),
                        nb::cast<std::string>(dumps(value, "default"_a = from_numpy)));
  }
  return read_follow_settings(TomlTable::parse(text, "keyword"),
                              file ? read_follow_settings(*file) : FollowSettings());
}

// A tick on one thread does not wait for a frame that is being perceived on another.
class BoundFollower {
 public:
  BoundFollower(const std::optional<std::string>& tracker, const std::string& camera,
                std::optional<double> fov, const OptionalPath& model,
                const std::optional<Quadruple>& box, std::optional<float> box_height,
                std::optional<float> person_height, const OptionalPath& settings,
                const nb::kwargs& keywords)
      : choice_(perceiver_choice(tracker, model)), camera_{camera, fov} {
    require(follower_.init(settings_of(settings, keywords)), "settings");
    if (box) choice_.box = box_of(*box);
    choice_.box_height = box_height;
    if (person_height) choice_.person_height = *person_height;
    choice_.lost_timeout = follower_.settings().lost_timeout;
    choice_.distance = follower_.settings().distance;
  }

  void add_state(const DroneState& state) {
    const Working working(following_);
    follower_.add_state(state);
  }

  Sighting add_frame(const ImageArray& image, double time) {
    const Working working(perceiving_);
    Frame frame{grey_view(image, scratch_), {}, microseconds(time)};
    Perceiver& perceiver = perceiver_for(frame.image);
    std::unique_lock lock(following_);
    frame.has_attitude = follower_.attitude_at(frame.time_us, frame.attitude);
    lock.unlock();
    const Sighting sighting = perceiver.perceive(frame);
    lock.lock();
    follower_.add_sighting(sighting, frame);
    return sighting_ = sighting;
  }

  Guidance tick(double time) {
    const Working working(following_);
    return follower_.tick(microseconds(time));
  }

  Guidance step(const ImageArray& image, double time) {
    add_frame(image, time);
    const Working working(following_);
    return engages_itself_ ? follower_.tick_with_frame() : follower_.tick(microseconds(time));
  }

  void engage() {
    const Working working(following_);
    follower_.engage_when_ready();
  }

  void disengage() {
    const Working working(following_);
    engages_itself_ = false;
    follower_.disengage();
  }

  Sighting sighting() {
    const Working working(following_);
    return sighting_;
  }

 private:
  Perceiver& perceiver_for(const GreyView& image) {
    const cv::Size size(image.width, image.height);
    if (!perceiver_) {
      perceiver_.emplace(choice_, choice_.camera_for(camera_, size.width, size.height));
      size_ = size;
    }
    if (size != size_) {
      throw Error("a frame of {}x{} follows frames of {}x{}", size.width, size.height, size_.width,
                  size_.height);
    }
    return *perceiver_;
  }

  std::mutex perceiving_;
  PerceiverChoice choice_;
  CameraChoice camera_;
  std::optional<ChosenPerceiver> perceiver_;
  cv::Size size_;
  cv::Mat scratch_;

  std::mutex following_;
  Follower follower_;
  Sighting sighting_;
  bool engages_itself_ = true;
};

}  // namespace

PerceiverChoice perceiver_choice(const std::optional<std::string>& tracker,
                                 const OptionalPath& model) {
  PerceiverChoice choice;
  if (tracker) choice.name = *tracker;
  if (!model) return choice;
  choice.tracker.model = *model;
  if (!tracker && !network::is_person_file(*model)) {
    choice.name = is_pocket_model(*model) ? "pocket" : "pose";
  }
  if (choice.name == "pose") {
    choice.pose_model = std::make_shared<network::PoseModel>(network::load_pose_model(*model));
  }
  return choice;
}

void bind_following(nb::module_& module) {
  using std::optional;
  nb::class_<BoundFollower>(
      module, "Follower",
      "Frames in, velocity commands out. Times are seconds on one clock. Further keywords are the "
      "keys of a settings file, such as distance and max_speed.")
      .def(nb::init<const optional<std::string>&, const std::string&, optional<double>,
                    const OptionalPath&, const optional<Quadruple>&, optional<float>,
                    optional<float>, const OptionalPath&, const nb::kwargs&>(),
           "tracker"_a = nb::none(), nb::kw_only(), "camera"_a = "", "fov"_a = nb::none(),
           "model"_a = nb::none(), "box"_a = nb::none(), "box_height"_a = nb::none(),
           "person_height"_a = nb::none(), "settings"_a = nb::none(), "keywords"_a)
      .def("step", &BoundFollower::step, "image"_a, "time"_a,
           "Adds the frame, engages if it can, and ticks. If frames stop, so do its commands.")
      .def("add_state", &BoundFollower::add_state, "state"_a)
      .def("add_frame", &BoundFollower::add_frame, "image"_a, "time"_a,
           "With the time of its capture.")
      .def("tick", &BoundFollower::tick, "time"_a,
           "10 to 100 times a second, whatever else happens. Without fresh frames it hovers.")
      .def("engage", &BoundFollower::engage, "Follows from the first confirmed person on.")
      .def("disengage", &BoundFollower::disengage,
           "Hovers. From then on not even step() engages by itself.")
      .def_prop_ro("sighting", &BoundFollower::sighting, "That of the last frame.");
}

}  // namespace tagalong::python
