#pragma once

#include "core/follow/box_perceiver.hpp"
#include "host/follow/chosen_tracker.hpp"
#include "host/network/pose_model.hpp"

namespace tagalong {

inline const std::vector<std::string> kPerceiverNames{"person",     "lock",   "pocket", "kcf",
                                                      "kcf-pocket", "struck", "pose"};
inline const std::string kDefaultPerceiver = "person";

struct PerceiverChoice {
  std::string name = kDefaultPerceiver;
  TrackerSettings tracker = {};
  std::shared_ptr<const network::PoseModel> pose_model = {};  // for "pose"
  std::optional<Box> box = {};                                // of the person in the first frame
  std::optional<float> box_height = {};                       // m that the box covers
  std::optional<float> start_distance = {};                   // m to the person in the first box
  float distance = 2;                                         // stands in when neither is given
  StereoRig rig = {};
  float person_height = network::kNominalHeight;
  float lost_timeout = 15;  // s, as the follower has it

  // What `given` says of frames of this size, or else the model's own camera if it has that size.
  Camera camera_for(const CameraChoice& given, int width, int height) const;
};

// Any perceiver by name, with the memory that it needs, for one camera's frames.
class ChosenPerceiver : public Perceiver {
 public:
  // `source` names the frames in messages.
  ChosenPerceiver(const PerceiverChoice& choice, const Camera& camera,
                  const std::string& source = "the camera");
  virtual ~ChosenPerceiver() = default;

  Sighting perceive(const Frame& frame) override;

 private:
  void choose_tracker(const PerceiverChoice& choice, const Camera& camera,
                      const std::string& source);
  void choose_person(const PerceiverChoice& choice, const Camera& camera);
  void choose_pose_network(const PerceiverChoice& choice, const Camera& camera);

  std::unique_ptr<ChosenTracker> tracker_;
  std::unique_ptr<OwnedPocketTracker> witness_;
  std::shared_ptr<Perceiver> network_;
  std::shared_ptr<Perceiver> perceiver_;
  BoxTaker* person_ = nullptr;
  std::optional<Box> first_box_;
};

}  // namespace tagalong
