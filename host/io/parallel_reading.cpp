#include "host/io/parallel_reading.hpp"

#include <map>
#include <mutex>
#include <opencv2/core/utility.hpp>
#include <optional>
#include <ranges>

#include "host/io/error.hpp"
#include "host/io/progress.hpp"

namespace tagalong {

void read_in_parallel(const std::string& label, size_t count,
                      const std::function<void(size_t)>& read) {
  constexpr size_t kMaxNamed = 10;
  Progress progress(label, count);
  std::map<int, std::string> problems;
  std::optional<std::string> misuse;
  std::mutex mutex;
  cv::parallel_for_(cv::Range(0, static_cast<int>(count)), [&](const cv::Range& range) {
    for (int i = range.start; i < range.end; ++i) {
      std::unique_lock lock(mutex);
      if (misuse) return;
      progress.advance();
      lock.unlock();
      try {
        read(i);
      } catch (const UsageError& error) {
        lock.lock();
        misuse = error.what();
      } catch (const std::exception& error) {
        lock.lock();
        problems[i] = error.what();
      }
    }
  });
  if (misuse) throw UsageError("{}", *misuse);
  if (problems.empty()) return;
  if (problems.size() == 1) throw Error("{}", problems.begin()->second);
  std::string text = fmt::format("{}: {} of {} cannot be used", label, problems.size(), count);
  for (const auto& [index, problem] : problems | std::views::take(kMaxNamed)) {
    text += "\n  " + problem;
  }
  if (problems.size() > kMaxNamed)
    text += fmt::format("\n  and {} more", problems.size() - kMaxNamed);
  throw Error("{}", text);
}

}  // namespace tagalong
