#include "host/link/flight.hpp"

#include <unistd.h>

#include "host/follow/annotation.hpp"
#include "host/follow/flight_log.hpp"
#include "host/io/error.hpp"
#include "host/io/video_output.hpp"
#include "host/link/feed.hpp"
#include "host/link/preflight.hpp"
#include "host/link/session.hpp"

namespace tagalong::link {
namespace {

class Flight {
 public:
  Flight(const LinkOptions& link, Source& source, const SourceOptions& source_options,
         Perceiver& perceiver, const FollowSettings& settings, const FlightFiles& files)
      : link_(link),
        source_(source),
        source_options_(source_options),
        perceiver_(perceiver),
        settings_(settings) {
    // On a terminal the log would bury what the operator must read.
    if (!link.check_only && (!files.log.empty() || isatty(STDOUT_FILENO) == 0))
      log_.emplace(files.log);
    if (!link.check_only && !files.video.empty()) video_.emplace(files.video, source.fps());
  }

  void run() {
    // Declared first, so that the drone has stopped before a stalled source is waited for.
    std::optional<Feed> feed;
    Session session(*link_.url, settings_, link_.dry_run);
    if (!session.wait_for_drone()) return;
    if (!is_recording(source_, source_options_.name)) {
      feed.emplace(source_, source_options_, link_.camera_delay);
    } else if (!link_.check_only) {
      // With no frames yet it only hovers, which lets PX4 be in offboard mode in time for them.
      session.with([](Steering& steering, double) { steering.begin(); });
    }
    if (!pass_check(session, feed)) return;
    session.with([&](Steering& steering, double time) {
      steering.begin();
      if (link_.dry_run) steering.press('f', time);
    });
    if (!feed) feed.emplace(source_, source_options_, 0);
    while (session.attend() && !feed->ended()) {
      if (const std::optional<Arrival> arrival = feed->next()) act_on(*arrival, session);
    }
  }

  // A flight cannot be repeated, so what it gave is kept however it ended.
  void keep_files() {
    if (frames_ == 0) return;
    if (log_) log_->commit();
    if (video_) video_->commit();
  }

  std::string summary() const {
    return fmt::format("{} frames: following in {}, hovering in {}", frames_, followed_,
                       frames_ - followed_);
  }

 private:
  // Nothing if the flight ended first.
  std::optional<Preflight::Report> check(Session& session, std::optional<Feed>& feed) {
    Preflight preflight = session.with(
        [](Steering& steering, double time) { return Preflight(steering.autopilot(), time); });
    while (!preflight.done(now())) {
      if (!session.attend() || (feed && feed->ended())) return std::nullopt;
      if (!feed) {
        std::this_thread::sleep_for(seconds(0.05));
      } else if (const std::optional<Arrival> arrival = feed->next()) {
        preflight.add_frame(act_on(*arrival, session) - arrival->time);
      }
    }
    return session.with([&](Steering& steering, double time) {
      return preflight.report(steering.autopilot(), settings_, time,
                              feed ? std::nullopt : std::optional(source_.fps()));
    });
  }

  // Live frames steer only once a check has passed. False if there is to be no flight.
  bool pass_check(Session& session, std::optional<Feed>& feed) {
    constexpr int kQuietChecks = 5;
    for (int attempt = 0;; ++attempt) {
      const std::optional<Preflight::Report> report = check(session, feed);
      if (!report) return false;
      if (link_.check_only) {
        fmt::print("{}", report->text);
        if (report->passed) return false;
        throw Error("{}: the pre-flight check found a fault", link_.url->text);
      }
      const bool last = report->passed || !feed;
      if (last || attempt % kQuietChecks == 0)
        fmt::print(stderr, "{}{}", report->text, last ? "" : "Waiting for that to clear.\n");
      if (last) return true;
    }
  }

  // Returns when the frame's command left.
  double act_on(const Arrival& arrival, Session& session) {
    Frame frame = arrival.capture.frame;
    frame.time_us = microseconds(arrival.time);
    frame.has_attitude = session.with([&](Steering& steering, double) {
      return steering.follower().attitude_at(frame.time_us, frame.attitude);
    });
    const Sighting sighting = perceiver_.perceive(frame);
    std::optional<DroneState> drone;
    double sent = 0;
    const Guidance guidance = session.with([&](Steering& steering, double time) {
      const Odometry& odometry = steering.autopilot().odometry();
      if (!odometry.empty()) drone = odometry.latest();
      sent = time;
      return steering.see(sighting, frame, time);
    });

    ++frames_;
    followed_ += guidance.engaged && guidance.state == FollowState::kTracking ? 1 : 0;
    if (log_) {
      log_->write(log_line(arrival.capture, sighting, guidance, drone));
      log_->flush();
    }
    if (video_) video_->write(annotate(frame.image, sighting, guidance, settings_));
    return sent;
  }

  const LinkOptions& link_;
  Source& source_;
  const SourceOptions& source_options_;
  Perceiver& perceiver_;
  const FollowSettings& settings_;
  std::optional<Output> log_;
  std::optional<VideoOutput> video_;
  size_t frames_ = 0;
  size_t followed_ = 0;
};

}  // namespace

void fly(const LinkOptions& link, Source& source, const SourceOptions& source_options,
         Perceiver& perceiver, const FollowSettings& settings, const FlightFiles& files) {
  if (!link.dry_run) check_may_steer(*link.url, is_recording(source, source_options.name));
  Flight flight(link, source, source_options, perceiver, settings, files);
  try {
    flight.run();
  } catch (const Error&) {
    flight.keep_files();
    throw;
  }
  flight.keep_files();
  if (!link.check_only) fmt::print(stderr, "{}\n", flight.summary());
}

}  // namespace tagalong::link
