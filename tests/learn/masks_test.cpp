#include <opencv2/imgproc.hpp>

#include "host/io/images.hpp"
#include "host/learn/masks/segmenter.hpp"
#include "host/pose/pose_set.hpp"
#include "tests/learn/tiny_onnx.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using test::TinyOnnx;
using testing::HasSubstr;

cv::Mat filled(cv::Size size, const std::vector<cv::Rect>& boxes) {
  cv::Mat image = cv::Mat::zeros(size, CV_8U);
  for (const cv::Rect& box : boxes) image(box) = 255;
  return image;
}

// Planes of 1 in each box and 0 elsewhere, one after the other.
std::vector<float> planes(cv::Size size, const std::vector<cv::Rect>& boxes) {
  cv::Mat1f all;
  for (const cv::Rect& box : boxes) all.push_back(cv::Mat1f(filled(size, {box}) / 255));
  return all.reshape(1, 1);
}

// "values", less the distance of the input's mean from `mean`: wrong preprocessing finds nobody.
void spoil_unless_mean_is(TinyOnnx& graph, float mean, const TinyOnnx::Shape& shape,
                          const std::vector<float>& values) {
  graph.constant("expected", {}, {mean});
  graph.constant("best", shape, values);
  graph.node("ReduceMean", {"image"}, "mean", "keepdims", 0);
  graph.node("Sub", {"mean", "expected"}, "error");
  graph.node("Abs", {"error"}, "distance");
  graph.node("Sub", {"best", "distance"}, "values");
}

class MasksTest : public testing::Test {
 protected:
  cv::Mat segment(const TinyOnnx& graph, const cv::Mat& image,
                  SegmenterSettings settings = {}) const {
    settings.threads = 1;
    return Segmenter(graph.save(folder / "model.onnx"), settings).nearest_person(image);
  }

  // The brighter half of the grey levels is a person.
  static TinyOnnx brightness_model(const TinyOnnx::Shape& shape = {1, 1, 96, 160}) {
    TinyOnnx graph(shape);
    graph.output("logits", "image", shape);
    return graph;
  }

  test::Scratch folder;
  const cv::Mat grey = cv::Mat(96, 160, CV_8U, 204);
};

TEST_F(MasksTest, ZooMaskRcnnGivesTheLargestConfidentPerson) {
  // The frame becomes 1333x800, padded to 1344. In order: a small person, a sofa, a doubtful
  // person, and the one to take, who fills the left half of their box.
  TinyOnnx graph({3, -1, -1});
  graph.constant_output("6568", {4, 4},
                        {0, 0, 99, 99, 0, 0, 1333, 800, 0, 0, 1333, 800, 333.25, 100, 666.5, 700});
  graph.constant_output("6570", {4}, {1, 58, 1, 1}, TinyOnnx::kInt64);
  spoil_unless_mean_is(graph, (204 - 113.8994F) * 1333 / 1344, {4}, {0.99, 0.9, 0.3, 0.8});
  graph.output("6572", "values", {4});
  const cv::Rect all(0, 0, 28, 28);
  graph.constant_output("6887", {4, 1, 28, 28}, planes({28, 28}, {all, all, all, {0, 0, 14, 28}}));
  EXPECT_EQ(cv::norm(segment(graph, grey), filled(grey.size(), {{40, 12, 20, 72}})), 0);
  EXPECT_FALSE(cv::hasNonZero(segment(graph, grey, {.input_range = "unit"})));
  EXPECT_EQ(cv::countNonZero(segment(graph, grey, {.person_class = 58})), 160 * 96);
}

TEST_F(MasksTest, TorchvisionMaskRcnnGivesItsFullSizeMask) {
  TinyOnnx graph({1, 3, -1, -1});
  graph.constant_output("boxes", {2, 4}, {0, 0, 10, 10, 50, 20, 90, 90});
  graph.constant_output("labels", {2}, {1, 1}, TinyOnnx::kInt64);
  spoil_unless_mean_is(graph, 0.8F, {2}, {0.9, 0.51});
  graph.output("scores", "values", {2});
  graph.constant_output("masks", {2, 1, 96, 160},
                        planes(grey.size(), {{0, 0, 10, 10}, {55, 20, 9, 70}}));
  EXPECT_EQ(cv::norm(segment(graph, grey), filled(grey.size(), {{55, 20, 9, 70}})), 0);
}

TEST_F(MasksTest, YoloDropsDuplicatesAndCropsToTheBox) {
  // A column for each candidate: its box, the scores of two classes and two mask weights. The
  // second is a looser copy of the first, and the third is not a person.
  TinyOnnx graph({1, 3, 80, 80});
  cv::Mat1f candidates = cv::Mat1f::zeros(8, 10);
  cv::Mat(cv::Matx<float, 3, 8>({30, 24, 20, 40, 0.9, 0,   1, -1,  //
                                 30, 24, 24, 44, 0.6, 0,   1, 1,   //
                                 40, 24, 80, 48, 0,   0.9, 1, 1})
              .t())
      .copyTo(candidates.colRange(0, 3));
  graph.constant_output("output0", {1, 8, 10}, candidates.reshape(1, 1));
  graph.constant_output("output1", {1, 2, 20, 20},
                        planes({20, 20}, {{0, 0, 8, 20}, {8, 0, 12, 20}}));
  EXPECT_EQ(cv::norm(segment(graph, grey), filled(grey.size(), {{40, 8, 24, 80}})), 0);
}

TEST_F(MasksTest, SemanticModelsGiveTheRegionWithTheLargestBox) {
  const cv::Rect tall(100, 10, 30, 80);
  const cv::Mat image = filled(grey.size(), {{10, 10, 40, 40}, tall});
  for (const TinyOnnx::Shape& shape :
       {TinyOnnx::Shape{1, 1, 96, 160}, {1, 96, 160, 1}, {1, 1, 192, 320}}) {
    EXPECT_EQ(cv::norm(segment(brightness_model(shape), image), filled(grey.size(), {tall})), 0);
  }
  EXPECT_FALSE(cv::hasNonZero(segment(brightness_model(), filled(grey.size(), {{9, 9, 5, 5}}))));

  TinyOnnx two_classes({1, 1, 96, 160});
  two_classes.node("Neg", {"image"}, "dark");
  two_classes.node("Concat", {"dark", "image"}, "both", "axis", 1);
  two_classes.output("logits", "both", {1, 2, 96, 160});
  EXPECT_EQ(cv::norm(segment(two_classes, image), filled(grey.size(), {tall})), 0);
  EXPECT_EQ(cv::norm(segment(two_classes, image, {.person_class = 0}), ~image), 0);

  TinyOnnx numbered({1, 1, 96, 160});
  numbered.output("classes", "image", {1, 1, 96, 160}, TinyOnnx::kInt64);
  EXPECT_EQ(cv::norm(segment(numbered, image, {.person_class = 255, .input_range = "bytes"}),
                     filled(grey.size(), {tall})),
            0);
}

TEST_F(MasksTest, RefusesWhatIsNotASegmenter) {
  write_file(folder / "page.onnx", "<html>");
  EXPECT_ERROR(Segmenter(folder / "page.onnx", {}), "page.onnx: not a usable ONNX model");
  EXPECT_ERROR(segment(brightness_model({1, 1000}), grey), "its input is [1, 1000]");
  EXPECT_ERROR(segment(brightness_model({1, 3, 96, 160}), grey), "Give --person-class 0 to 2");
  TinyOnnx classifier({1, 3, 8, 8});
  classifier.constant_output("pose", {1, 4}, {1, 2, 3, 4});
  EXPECT_ERROR(segment(classifier, grey), "model.onnx: not a segmenter: its output pose is [1, 4]");
}

TEST_F(MasksTest, TheCommandResumesListsNobodyAndFeedsTraining) {
  const cv::Mat person = filled(grey.size(), {{60, 20, 30, 70}});
  write_image(folder / "a.png", person);
  write_image(folder / "b.png", filled(grey.size(), {}));
  write_file(folder / "labels.csv",
             "file,x,y,z,phi\na.png,2,0,0,0\nb.png,2,0,0,0\na.png,2,0,0,0\n");
  const auto masks = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"masks", folder.path(), "--model",
                                     brightness_model().save(folder / "model.onnx")});
    return test::tagalong(options);
  };
  EXPECT_THAT(masks({}).err, HasSubstr("2 made, 0 already there, 1 with nobody"));
  EXPECT_EQ(cv::norm(read_grey(folder / "masks/a.png"), person), 0);
  EXPECT_TRUE(fs::exists(folder / "masks/sheet.jpg"));

  fs::remove(folder / "masks/a.png");
  const test::Outcome resumed = masks({"--smooth"});
  EXPECT_THAT(resumed.err, HasSubstr("1 made, 1 already there, 1 with nobody"));
  EXPECT_EQ(resumed.out, (folder / "b.png").string() + '\n');
  // The first pixel outside a straight edge gets 30% of a Gaussian of sigma 1.
  EXPECT_NEAR(read_grey(folder / "masks/a.png").at<uint8_t>(50, 59), 0.3 * 255, 2);

  const PoseSet set = load_pose_set({folder.path(), {"himax", {}}, {}, {}}, WithMasks::kYes);
  EXPECT_TRUE(set[0].mask && !set[1].mask);
  EXPECT_THAT(masks({"--redo", "--out", folder.path()}).err,
              HasSubstr("would overwrite this image"));
}

TEST(SmallSegmenter, FindsRealPeople) {
  SKIP_WITHOUT_DATA();
  const Segmenter segmenter(test::data("segmenter/bodypix_050_s8.onnx"), {.threads = 1});
  const std::vector<fs::path> images = list_images(test::data("people/ccp/images"));
  double sum = 0;
  for (int i = 0; i < 20; ++i) {
    const cv::Mat found = segmenter.nearest_person(read_grey(images[i]));
    const cv::Mat truth =
        read_mask(test::data("people/ccp/masks") / images[i].filename().replace_extension(".png"),
                  found.size());
    sum += 1.0 * cv::countNonZero(found & truth) / cv::countNonZero(found | truth);
  }
  EXPECT_GT(sum / 20, 0.75);
}

}  // namespace
}  // namespace tagalong
