#include "host/learn/onnx/onnx.hpp"

#include <onnx/onnx_pb.h>

#include "bench/support/networks.hpp"
#include "host/io/error.hpp"
#include "host/io/images.hpp"
#include "host/learn/onnx/runtime.hpp"
#include "host/network/frontnet.hpp"
#include "host/network/pose_model.hpp"
#include "host/network/quantise.hpp"
#include "host/network/test_pattern.hpp"
#include "tests/support/host.hpp"

namespace tagalong::network {
namespace {

class Onnx : public testing::Test {
 protected:
  Onnx() { EXPECT_TRUE(model.ParseFromString(onnx_bytes(floats))); }

  onnx::NodeProto& node(int index) { return *model.mutable_graph()->mutable_node(index); }

  // A new node after the one at `index`, which the next then reads.
  onnx::NodeProto& insert_after(int index, const std::string& type) {
    onnx::NodeProto& added = *model.mutable_graph()->add_node();
    added.set_op_type(type);
    added.set_name("mine");
    added.add_output(node(index).output(0));
    node(index).set_output(0, fmt::format("before{}", model.graph().node_size()));
    added.add_input(node(index).output(0));
    auto& nodes = *model.mutable_graph()->mutable_node();
    std::rotate(nodes.pointer_begin() + index + 1, nodes.pointer_end() - 1, nodes.pointer_end());
    return added;
  }

  void add_input(onnx::NodeProto& to, const std::vector<float>& values) {
    onnx::TensorProto& tensor = *model.mutable_graph()->add_initializer();
    tensor.set_name(fmt::format("extra{}", model.graph().initializer_size()));
    tensor.set_data_type(onnx::TensorProto::FLOAT);
    tensor.add_dims(std::ssize(values));
    tensor.mutable_float_data()->Assign(values.begin(), values.end());
    to.add_input(tensor.name());
  }

  PoseModel load(const std::string& bytes) const {
    write_file(folder / "net.onnx", bytes);
    return load_pose_model(folder / "net.onnx", read_onnx);
  }
  PoseModel load() const { return load(model.SerializeAsString()); }

  static void expect_as_runtime(const PoseModel& ours, const std::string& bytes, float tolerance) {
    OnnxRuntimePose runtime(bytes, false);
    for (int seed = 1; seed <= 3; ++seed) {
      const cv::Mat image = test_pattern(ours.camera().width, ours.camera().height, seed);
      const Pose pose = ours.estimator(ours.camera())->estimate(view_of(image));
      EXPECT_THAT(runtime.run(image),
                  testing::Pointwise(testing::FloatNear(tolerance),
                                     {pose.head.x, pose.head.y, pose.head.z, pose.phi}));
    }
  }

  const FloatNetwork floats = bench::with_random_weights(frontnet_layers(80, 4));
  onnx::ModelProto model;
  const test::Scratch folder;
};

TEST_F(Onnx, AFloatNetworkRunsAlikeInOnnxRuntimeAndComesBack) {
  expect_as_runtime(PoseModel(floats), onnx_bytes(floats), 1e-5F);
  EXPECT_EQ(onnx_bytes(*load().in_floats()), onnx_bytes(floats));
}

TEST_F(Onnx, AnIntegerModelRunsAlikeInOnnxRuntimeAndComesBackInIntegers) {
  FloatNetwork layers = frontnet_layers(80, 4);
  layers.camera.fx = 51.25F;
  layers.camera.k1 = -0.1F;
  const ModelFile file = bench::random_model(layers);
  const std::string bytes = onnx_bytes(dequantise(file.model()));
  expect_as_runtime(PoseModel(file), bytes, 2e-3F);
  const PoseModel back = load(bytes);
  ASSERT_NE(back.in_integers(), nullptr);
  expect_as_runtime(back, bytes, 2e-3F);
  EXPECT_EQ(back.camera().fx, 51.25F);
  EXPECT_EQ(back.camera().k1, -0.1F);
}

TEST_F(Onnx, ThePublishedFrontnetsRunAlikeInOnnxRuntime) {
  SKIP_WITHOUT_DATA();
  const fs::path path = test::data("frontnet/Frontnet160x32.onnx");
  expect_as_runtime(load_pose_model(path, read_onnx), read_file(path, 2 * kMiB), 1e-4F);
  const ModelFile deployed = read_deployed_frontnet(test::data("frontnet/bgaug-int8"));
  expect_as_runtime(PoseModel(deployed), onnx_bytes(dequantise(deployed.model())), 0.03F);
}

TEST_F(Onnx, QuantisingThePublishedFrontnetKeepsItsAnswers) {
  SKIP_WITHOUT_DATA();
  FloatNetwork network = read_onnx(test::data("frontnet/Frontnet160x32.onnx"));
  const std::vector<cv::Mat> frames = bench::pose_frames(64);
  std::vector<GreyView> calibration;
  for (size_t i = 0; i < frames.size(); i += 2) calibration.push_back(view_of(frames[i]));
  calibrate(network, calibration);
  const auto integers = PoseModel(quantise(network)).estimator(network.camera);
  double error = 0;
  for (size_t i = 1; i < frames.size(); i += 2) {
    const Pose pose = integers->estimate(view_of(frames[i]));
    error += cv::norm(std::vector{pose.head.x, pose.head.y, pose.head.z, pose.phi},
                      network.run(view_of(frames[i])), cv::NORM_L1);
  }
  EXPECT_LT(error / (4 * 32), 0.01);
}

TEST_F(Onnx, FoldsBatchNormalisationAndALateBias) {
  add_input(insert_after(model.graph().node_size() - 1, "Add"), {1, 2, 3, 4});
  onnx::NodeProto& normalisation = insert_after(0, "BatchNormalization");
  add_input(normalisation, {1.5F, -0.7F, 1, 2});
  add_input(normalisation, {0.1F, 0.5F, -0.2F, 0});
  add_input(normalisation, {0.3F, -0.1F, 0, 0.2F});
  add_input(normalisation, {0.5F, 2, 1e-3F, 1});
  insert_after(3, "Dropout");
  for (onnx::NodeProto& each : *model.mutable_graph()->mutable_node()) each.clear_name();
  expect_as_runtime(load(), model.SerializeAsString(), 1e-4F);
}

TEST_F(Onnx, ReadsWeightsStoredBesideTheModelAndNowhereElse) {
  const std::string whole = model.SerializeAsString();
  onnx::TensorProto& tensor = *model.mutable_graph()->mutable_initializer(1);
  write_file(folder / "net.data", tensor.raw_data());
  tensor.clear_raw_data();
  tensor.set_data_location(onnx::TensorProto::EXTERNAL);
  onnx::StringStringEntryProto& location = *tensor.add_external_data();
  location.set_key("location");
  location.set_value("net.data");
  expect_as_runtime(load(), whole, 1e-5F);
  location.set_value(folder / "net.data");
  EXPECT_ERROR(load(), "must be a file beside the model");
}

TEST_F(Onnx, RefusesWhatTheEngineCannotRunByName) {
  const onnx::ModelProto original = model;
  insert_after(1, "Sigmoid");
  EXPECT_ERROR(load(), R"(net.onnx: layer "mine" of type "Sigmoid": not supported)");
  model = original;
  insert_after(4, "Add").add_input(node(2).output(0));
  EXPECT_ERROR(load(), R"(layer "mine" of type "Add": not supported; each layer must take)");
  model = original;
  onnx::AttributeProto& groups = *node(3).add_attribute();
  groups.set_name("group");
  groups.set_i(4);
  EXPECT_ERROR(load(), node(3).name() + R"(" of type "Conv": groups are not supported)");
  model = original;
  node(4).set_op_type("Identity");
  EXPECT_ERROR(load(), "the layer before it needs a Relu");
  EXPECT_ERROR(load(original.SerializeAsString().substr(0, 3000)), "net.onnx: not an ONNX model");
}

TEST_F(Onnx, SurvivesSeededDamage) {
  FloatNetwork tiny{frontnet_camera(8, 8), {}};
  tiny.add_convolution(2, 3, 2, 2);
  tiny.add_dense(4);
  const std::string whole = onnx_bytes(dequantise(bench::random_model(tiny).model()));
  cv::RNG random(1);
  int refused = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::string bytes = whole;
    bytes[random.uniform(0, static_cast<int>(bytes.size()))] =
        static_cast<char>(random.uniform(0, 128));
    try {
      const PoseModel loaded = load(bytes);
      const Camera& camera = loaded.camera();
      loaded.estimator(camera)->estimate(view_of(test_pattern(camera.width, camera.height)));
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("net.onnx: "));
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace tagalong::network
