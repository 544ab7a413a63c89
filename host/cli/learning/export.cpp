#include "core/image/camera_map.hpp"
#include "host/cli/learning_commands.hpp"
#include "host/cli/model_option.hpp"
#include "host/cli/options.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/text.hpp"
#include "host/io/workspace.hpp"
#include "host/learn/firmware/source.hpp"
#include "host/learn/onnx/onnx.hpp"
#include "host/network/quantise.hpp"

namespace tagalong::cli {
namespace {

using network::FloatNetwork;
using network::ModelFile;
using network::PoseModel;

constexpr size_t kCalibrationImages = 200;

struct ExportOptions {
  std::string model;
  fs::path out;
  fs::path calibration;
  CameraChoice camera;

  void declare(CLI::App& app) {
    app.add_option("MODEL,--model", model, kModelHelp)->required();
    app.add_option(
           "--out", out,
           "NAME.cpp for firmware source (with NAME.h), NAME.onnx, or NAME.tgnn for a model file")
        ->required();
    app.add_option("--calibration", calibration,
                   "A folder of typical frames, to quantise a floating-point model with");
    add_camera_options(app, camera);
  }

  // Spread evenly over the folder, and redrawn for the network's camera.
  std::vector<cv::Mat> calibration_images(const PoseModel& loaded) const {
    const std::vector<fs::path> paths = list_images(calibration, true);
    std::vector<cv::Mat> images(std::min(paths.size(), kCalibrationImages));
    for (size_t i = 0; i < images.size(); ++i) {
      const cv::Mat frame = read_grey(paths[i * paths.size() / images.size()]);
      const WithWorkspace<CameraMap> map(
          "the camera", loaded.camera_for(camera, frame.cols, frame.rows), loaded.camera());
      images[i].create(loaded.camera().height, loaded.camera().width, CV_8U);
      map.apply(view_of(frame), images[i].data);
    }
    return images;
  }

  ModelFile in_integers(const PoseModel& loaded) const {
    if (loaded.in_integers() != nullptr) return *loaded.in_integers();
    if (calibration.empty()) {
      throw UsageError("{} is in floating point; give --calibration, a folder of typical frames",
                       model);
    }
    const std::vector<cv::Mat> images = calibration_images(loaded);
    std::vector<GreyView> views(images.size());
    std::ranges::transform(images, views.begin(), view_of);
    FloatNetwork calibrated = *loaded.in_floats();
    calibrate(calibrated, views);
    return quantise(calibrated, model);
  }

  void write_firmware(const ModelFile& file) const {
    const fs::path header_path = fs::path(out).replace_extension(".h");
    check_distinct({out, header_path}, {model});
    const network::FirmwareSource text = firmware_source(file, out.stem().native());
    Output source(out);
    Output header(header_path);
    source.write(text.source);
    header.write(text.header);
    source.commit();
    header.commit();
  }

  void run() const {
    const std::string kind = lower_case(out.extension().native());
    const bool firmware = kind == ".cpp" || kind == ".cc";
    if (!firmware && !network::is_onnx_name(out) && kind != network::kModelExtension) {
      throw UsageError("--out {}: name it .cpp for firmware source, .onnx or .tgnn", out);
    }
    check_distinct({out}, {model});
    const PoseModel loaded = open_model(model);
    if (loaded.of_people() != nullptr) {
      throw UsageError(
          "{}: a person model needs no export; give its bytes to tagalong_config.model", model);
    }
    if (loaded.in_integers() != nullptr && !calibration.empty()) {
      throw UsageError("{} is already quantised, so --calibration has no use", model);
    }
    if (firmware) {
      write_firmware(in_integers(loaded));
    } else if (kind == network::kModelExtension) {
      write_file(out, in_integers(loaded).bytes());
    } else if (loaded.in_floats() != nullptr && calibration.empty()) {
      write_file(out, onnx_bytes(*loaded.in_floats()));
    } else {
      write_file(out, onnx_bytes(dequantise(in_integers(loaded).model())));
    }
  }
};

const bool reads_onnx = (onnx_reader = network::read_onnx) != nullptr;
const Command export_model(kExport.name, kExport.summary, define<ExportOptions>);

}  // namespace
}  // namespace tagalong::cli
