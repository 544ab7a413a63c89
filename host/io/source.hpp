#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <opencv2/core.hpp>
#include <optional>
#include <string>

#include "core/image/view.hpp"

namespace tagalong {

// What a source's pixels hold. Colour is always turned to grey.
enum class Layout { kAuto, kPlain, kUyvy, kBayer, kStereo };

inline const std::map<std::string, Layout> kLayoutNames{{"auto", Layout::kAuto},
                                                        {"plain", Layout::kPlain},
                                                        {"uyvy", Layout::kUyvy},
                                                        {"bayer", Layout::kBayer},
                                                        {"stereo", Layout::kStereo}};

struct SourceOptions {
  std::string name;
  Layout layout = Layout::kAuto;
  double fps = 30;           // of a folder
  bool mixed_sizes = false;  // for commands that take each image on its own
};

struct Capture {
  Frame frame;       // views of `pixels`
  cv::Mat pixels;    // never reused, so a Capture can be kept
  std::string name;  // the file's name within its folder, or the number of a video's frame
  size_t index = 0;
  double time = 0;  // seconds from the first frame
};

// Delivers pictures of one kind of source, leaving their layout to Source.
class Decoder {
 public:
  virtual ~Decoder() = default;
  // Fills in the pixels, name and time; false at the end.
  virtual bool decode(Capture& capture) = 0;

  size_t length = 0;  // 0 when unknown
  double fps = 30;
  bool live = false;  // a camera or stream, which has no natural end
};

// A video, an image, a folder of images, a camera or a stream. It has at least one frame.
class Source {
 public:
  explicit Source(const SourceOptions& options);
  // Plays the images given, in their order.
  Source(const SourceOptions& options, std::vector<std::filesystem::path> images);

  // The first frame, before or after next() has returned it.
  const Capture& first() const { return first_; }
  std::optional<Capture> next();

  size_t length() const { return decoder_->length; }
  double fps() const { return decoder_->fps; }
  bool live() const { return decoder_->live; }
  // "source: frame", to start a message with.
  std::string place(const Capture& capture) const;

 private:
  Source(SourceOptions options, std::unique_ptr<Decoder> decoder);
  std::optional<Capture> read();

  SourceOptions options_;
  std::unique_ptr<Decoder> decoder_;
  size_t frames_read_ = 0;
  Capture first_;
  bool first_delivered_ = false;
  std::shared_ptr<void> until_interrupted_;  // lets Ctrl-C end a live source in good order
};

}  // namespace tagalong
