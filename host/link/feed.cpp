#include "host/link/feed.hpp"

#include "host/io/error.hpp"
#include "host/io/interrupt.hpp"
#include "host/io/text.hpp"

namespace tagalong::link {
namespace {

constexpr double kLongestWait = 0.05;  // s
constexpr double kReopenPause = 0.5;   // s

// False if it was told to stop first.
bool sleep_until(double time, const std::stop_token& stop) {
  while (!stop.stop_requested() && now() < time)
    std::this_thread::sleep_for(seconds(std::min(time - now(), kLongestWait)));
  return !stop.stop_requested();
}

}  // namespace

bool is_recording(const Source& source, const std::string& name) {
  return !source.live() || source.length() > 0 ||
         lower_case(name).find("file:") != std::string::npos;
}

Feed::Feed(Source& source, SourceOptions options, double delay)
    : options_(std::move(options)), delay_(delay) {
  if (is_deck_name(options_.name)) deck_ = Deck::at(parse_url(options_.name));
  thread_ = std::jthread([this, &source](const std::stop_token& stop) {
    try {
      is_recording(source, options_.name) ? play(source, stop) : watch(source, stop);
    } catch (...) {
      failure_ = std::current_exception();
    }
    newest_.close();
  });
}

Feed::~Feed() {
  if (deck_) deck_->images.close();
}

std::optional<Arrival> Feed::next() {
  const bool closed = newest_.closed();
  std::optional<Arrival> arrival = newest_.take(kLongestWait);
  ended_ = closed && !arrival;
  if (ended_ && failure_) std::rethrow_exception(failure_);
  return arrival;
}

void Feed::play(Source& source, const std::stop_token& stop) {
  const double start = now();
  while (std::optional<Capture> capture = source.next()) {
    if (!sleep_until(start + capture->time, stop)) return;
    newest_.put({std::move(*capture), now()});
  }
}

void Feed::watch(Source& source, const std::stop_token& stop) {
  const cv::Size size = source.first().pixels.size();
  std::optional<Source> reopened;
  Source* current = &source;
  const double start = now();
  double heard = start;
  for (size_t index = 0; !stop.stop_requested() && !stop_requested();) {
    try {
      if (current == nullptr) current = &reopened.emplace(options_);
      std::optional<Capture> capture = current->next();
      if (!capture && (deck_ || stop_requested())) return;
      if (!capture) throw Error("{}: the stream ended", options_.name);
      if (capture->pixels.size() != size) throw Error("{}: the size has changed", options_.name);
      heard = now();
      // A stream's own stamps are often made up, and start again when it is reopened.
      const double began = deck_ ? deck_->origin + capture->time : heard;
      if (!deck_) capture->time = heard - start;
      capture->index = index++;
      capture->name = std::to_string(capture->index);
      newest_.put({std::move(*capture), began - delay_});
    } catch (const Error&) {
      // The deck has been reconnecting all along.
      if (deck_ || now() - heard > kSourcePatience) throw;
      current = nullptr;
      sleep_until(now() + kReopenPause, stop);
    }
  }
}

}  // namespace tagalong::link
