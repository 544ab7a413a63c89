#include "host/io/source.hpp"

#include <opencv2/imgproc.hpp>

#include "host/io/camera_decoder.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/interrupt.hpp"
#include "host/io/video_decoder.hpp"
#include "host/link/deck.hpp"
#include "host/link/recorded.hpp"

namespace tagalong {
namespace {

class ImageDecoder : public Decoder {
 public:
  ImageDecoder(std::vector<fs::path> images, double rate) : images_(std::move(images)) {
    length = images_.size();
    fps = rate;
  }

  bool decode(Capture& capture) override {
    if (capture.index == images_.size()) return false;
    capture.pixels = read_grey(images_[capture.index]);
    capture.name = images_[capture.index].filename();
    capture.time = static_cast<double>(capture.index) / fps;
    return true;
  }

 private:
  std::vector<fs::path> images_;
};

std::unique_ptr<Decoder> open_decoder(const SourceOptions& options) {
  const fs::path path = options.name;
  if (link::is_deck_name(options.name))
    return link::open_deck_camera(link::parse_url(options.name), options.fps);
  if (fs::is_directory(path))
    return link::with_recorded_times(
        path, std::make_unique<ImageDecoder>(list_images(path), options.fps));
  if (is_camera_name(options.name)) return open_camera(options.name, options.fps);
  if (!fs::exists(path) && options.name.find("://") == std::string::npos)
    throw Error("{}: no such file or folder", path);
  if (is_image_name(path) && fs::exists(path))
    return std::make_unique<ImageDecoder>(std::vector{path}, options.fps);
  return open_video(options.name, options.fps);
}

PixelFormat format_of(Layout layout, cv::Size size) {
  const bool from_stereoboard = layout == Layout::kAuto && size == cv::Size(256, 96);
  if (layout == Layout::kStereo || from_stereoboard) return PixelFormat::kStereoPair;
  return layout == Layout::kUyvy ? PixelFormat::kUyvy : PixelFormat::kGrey;
}

}  // namespace

Source::Source(const SourceOptions& options) : Source(options, open_decoder(options)) {}

Source::Source(const SourceOptions& options, std::vector<fs::path> images)
    : Source(options, std::make_unique<ImageDecoder>(std::move(images), options.fps)) {}

Source::Source(SourceOptions options, std::unique_ptr<Decoder> decoder)
    : options_(std::move(options)), decoder_(std::move(decoder)) {
  std::optional<Capture> capture = read();
  if (!capture) throw Error("{}: holds no frames", options_.name);
  first_ = std::move(*capture);
  if (live()) until_interrupted_ = std::make_shared<GracefulStop>();
}

std::optional<Capture> Source::next() {
  if (!std::exchange(first_delivered_, true)) return first_;
  if (live() && stop_requested()) return std::nullopt;
  std::optional<Capture> capture = read();
  if (capture && !options_.mixed_sizes && capture->pixels.size() != first_.pixels.size()) {
    throw Error("{}: the size changes from {}x{} to {}x{}", place(*capture), first_.pixels.cols,
                first_.pixels.rows, capture->pixels.cols, capture->pixels.rows);
  }
  return capture;
}

std::string Source::place(const Capture& capture) const {
  return fmt::format("{}: frame {}", options_.name, capture.name);
}

std::optional<Capture> Source::read() {
  Capture capture;
  capture.index = frames_read_++;
  if (!decoder_->decode(capture)) return std::nullopt;
  cv::Mat& pixels = capture.pixels;
  if (options_.layout == Layout::kBayer) cv::cvtColor(pixels, pixels, cv::COLOR_BayerBG2GRAY);
  const PixelFormat format = format_of(options_.layout, pixels.size());
  const int bytes_per_pixel = format == PixelFormat::kGrey ? 1 : 2;
  if (pixels.cols % bytes_per_pixel != 0) {
    throw Error("{}: this format needs an even width, not {}", place(capture), pixels.cols);
  }
  capture.frame = view_frame(pixels.data, pixels.cols / bytes_per_pixel, pixels.rows,
                             static_cast<ptrdiff_t>(pixels.step[0]), format);
  if (!capture.frame.image.valid()) {
    throw Error("{}: over the limit of {} pixels a side", place(capture), kMaxFrameSide);
  }
  return capture;
}

}  // namespace tagalong
