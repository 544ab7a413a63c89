#include "host/io/video_output.hpp"

#include <opencv2/videoio.hpp>

#include "host/io/error.hpp"
#include "host/io/text.hpp"

namespace tagalong {

VideoOutput::VideoOutput(const fs::path& target, double fps) : file_(target), fps_(fps) {
  const std::string extension = lower_case(target.extension().native());
  if (extension != ".mp4" && extension != ".mov" && extension != ".mkv" && extension != ".avi") {
    throw UsageError("{}: name the video .mp4, .mov, .mkv or .avi", target);
  }
}

VideoOutput::~VideoOutput() = default;

void VideoOutput::write(const cv::Mat& picture) {
  if (!writer_) {
    writer_ = std::make_unique<cv::VideoWriter>(fs::absolute(file_.path()), cv::CAP_FFMPEG,
                                                cv::VideoWriter::fourcc('a', 'v', 'c', '1'), fps_,
                                                picture.size(), picture.channels() == 3);
    if (!writer_->isOpened()) throw Error("{}: cannot start an H.264 video", file_.target());
  }
  writer_->write(picture);
  ++frames_;
}

// OpenCV hides write errors, such as a full disk, so the frames are counted back.
void VideoOutput::commit() {
  writer_.reset();
  cv::VideoCapture packets(fs::absolute(file_.path()), cv::CAP_FFMPEG, {cv::CAP_PROP_FORMAT, -1});
  size_t written = 0;
  while (packets.grab()) ++written;
  if (written != frames_) {
    throw Error("{}: the video could not be written whole; is the disk full?", file_.target());
  }
  file_.commit();
}

}  // namespace tagalong
