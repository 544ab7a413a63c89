#include "host/io/video_decoder.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>
#include <libswscale/swscale.h>
}

#include <array>

#include "host/io/error.hpp"
#include "host/io/files.hpp"

namespace tagalong {
namespace {

constexpr const char* kStreamTimeoutUs = "5000000";

template <class T, auto Free>
struct Deleter {
  void operator()(T* object) const { Free(&object); }
};
template <class T, auto Free>
using Owned = std::unique_ptr<T, Deleter<T, Free>>;

class VideoDecoder : public Decoder {
 public:
  VideoDecoder(const std::string& name, double default_fps) : name_(name) {
    av_log_set_level(AV_LOG_QUIET);
    live = !fs::exists(name);
    open_container();
    const AVCodec* codec = nullptr;
    stream_ = container_->streams[check(
        av_find_best_stream(container_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0))];
    codec_.reset(avcodec_alloc_context3(codec));
    check(avcodec_parameters_to_context(codec_.get(), stream_->codecpar));
    codec_->max_pixels = int64_t{kMaxFrameSide} * kMaxFrameSide;
    check(avcodec_open2(codec_.get(), codec, nullptr));
    length = stream_->nb_frames;
    const double stated_fps = av_q2d(stream_->avg_frame_rate);
    fps = stated_fps > 0 && stated_fps <= 1000 ? stated_fps : default_fps;
    // A URL that has a duration names a recording, which must not pass for a camera.
    if (live && length == 0 && container_->duration > 0)
      length =
          std::llround(std::ceil(fps * static_cast<double>(container_->duration) / AV_TIME_BASE));
  }

  bool decode(Capture& capture) override {
    for (int status = 0; (status = avcodec_receive_frame(codec_.get(), frame_.get())) != 0;
         feed()) {
      if (status == AVERROR_EOF) return false;
      if (status != AVERROR(EAGAIN) && !live) check(status);
    }
    capture.pixels = upright(grey());
    capture.name = std::to_string(capture.index);
    const double stamp = seconds(frame_->best_effort_timestamp, stream_);
    if (capture.index == 0) {
      first_stamp_ = stamp;
    } else {
      time_ = stamp - first_stamp_ > time_ ? stamp - first_stamp_ : time_ + 1 / fps;
    }
    capture.time = time_;
    return true;
  }

 private:
  static double seconds(int64_t stamp, const AVStream* stream) {
    return stamp == AV_NOPTS_VALUE ? NAN : static_cast<double>(stamp) * av_q2d(stream->time_base);
  }

  int check(int status) const {
    if (status >= 0) return status;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
    av_strerror(status, cause.data(), cause.size());
    throw Error(
        "{}: {} ({})", name_,
        live ? "cannot read this stream" : "not a readable video; it may be truncated or damaged",
        cause.data());
  }

  void open_container() {
    AVDictionary* options = nullptr;
    av_dict_set(&options, "rw_timeout", kStreamTimeoutUs, 0);
    if (name_.starts_with("rtsp")) av_dict_set(&options, "timeout", kStreamTimeoutUs, 0);
    // Without the prefix, a colon in a file's name is taken for a protocol.
    AVFormatContext* container = nullptr;
    const int status = avformat_open_input(&container, (live ? name_ : "file:" + name_).c_str(),
                                           nullptr, &options);
    av_dict_free(&options);
    check(status);
    container_.reset(container);
    check(avformat_find_stream_info(container, nullptr));
  }

  // Gives the codec its next packet. A stream may start mid-picture and lose packets; a file may
  // not.
  void feed() {
    av_packet_unref(packet_.get());
    const int status = av_read_frame(container_.get(), packet_.get());
    if (status == AVERROR_EOF) {
      if (!live) check_complete();
      avcodec_send_packet(codec_.get(), nullptr);
      return;
    }
    check(status);
    const AVStream* stream = container_->streams[packet_->stream_index];
    const int64_t stamp = packet_->pts != AV_NOPTS_VALUE ? packet_->pts : packet_->dts;
    reached_ = std::fmax(reached_, seconds(stamp, stream) + seconds(packet_->duration, stream));
    if (stream != stream_) return;
    ++packets_;
    const int accepted = avcodec_send_packet(codec_.get(), packet_.get());
    if (!live) check(accepted);
  }

  // A count of frames includes those that an AVI file drops, so time must fall short as well.
  void check_complete() const {
    const double stated = length > 0 ? static_cast<double>(length) / fps
                                     : 1e-6 * static_cast<double>(container_->duration);
    const double slack = (length > 0 ? 0.5 : 3) / fps;
    if ((length == 0 || packets_ < length) && reached_ + slack < stated) {
      throw Error("{}: truncated: it ends after {:.2f} of {:.2f} seconds", name_, reached_, stated);
    }
  }

  cv::Mat grey() {
    const AVFrame& frame = *frame_;
    converter_.reset(sws_getCachedContext(
        converter_.release(), frame.width, frame.height, static_cast<AVPixelFormat>(frame.format),
        frame.width, frame.height, AV_PIX_FMT_GRAY8, SWS_POINT, nullptr, nullptr, nullptr));
    if (!converter_) check(AVERROR(ENOTSUP));
    // The converter writes whole vectors, so rows are padded.
    const cv::Mat padded(frame.height, FFALIGN(frame.width, 64), CV_8U);
    const std::array<uint8_t*, 4> planes{padded.data};
    const std::array<int, 4> strides{padded.cols};
    check(sws_scale(converter_.get(), frame.data, frame.linesize, 0, frame.height, planes.data(),
                    strides.data()));
    return padded.colRange(0, frame.width);
  }

  // Phones store a turn to apply.
  cv::Mat upright(cv::Mat picture) const {
    const AVCodecParameters& parameters = *stream_->codecpar;
    const AVPacketSideData* matrix = av_packet_side_data_get(
        parameters.coded_side_data, parameters.nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const long turns =
        matrix != nullptr
            ? std::lround(av_display_rotation_get(reinterpret_cast<const int32_t*>(matrix->data)) /
                          -90) &
                  3
            : 0;
    if (turns != 0) cv::rotate(picture.clone(), picture, static_cast<int>(turns) - 1);
    return picture;
  }

  std::string name_;
  Owned<AVFormatContext, avformat_close_input> container_;
  Owned<AVCodecContext, avcodec_free_context> codec_;
  Owned<AVPacket, av_packet_free> packet_{av_packet_alloc()};
  Owned<AVFrame, av_frame_free> frame_{av_frame_alloc()};
  Owned<SwsContext, sws_free_context> converter_;
  const AVStream* stream_ = nullptr;
  size_t packets_ = 0;
  double reached_ = NAN;  // s, the end of the latest packet
  double first_stamp_ = 0;
  double time_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> open_video(const std::string& name, double default_fps) {
  return std::make_unique<VideoDecoder>(name, default_fps);
}

}  // namespace tagalong
