#pragma once

#include "host/network/pose_model.hpp"
#include "host/pose/scores.hpp"

namespace tagalong {

// Each model's answers for the records' images, which reach it as they would in flight.
std::vector<PosePredictions> predict_poses(const std::vector<network::PoseModel>& models,
                                           const std::vector<PoseRecord>& records,
                                           const CameraChoice& camera);

}  // namespace tagalong
