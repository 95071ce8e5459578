#include "commands/cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <string>

#include "base/phrases.h"
#include "base/progress.h"
#include "base/text.h"

namespace ksched::commands {
namespace {

constexpr std::string_view kWipeLine = "\r\033[K";

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool takesEscapes(int descriptor) { return isatty(descriptor) != 0 && environment("TERM") != "dumb"; }

// The first of these that is set decides, as in setlocale(3).
bool localeIsUtf8() {
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    const std::string locale = lowerCase(environment(name));
    if (!locale.empty()) return locale.find("utf-8") != std::string::npos || locale.find("utf8") != std::string::npos;
  }
  return false;
}

// Safe in a signal handler. A bar that cannot be drawn is no reason to stop.
void draw(std::string_view text) {
  [[maybe_unused]] const auto written = ::write(STDERR_FILENO, text.data(), text.size());
}

class ProgressBar final : public Progress::Display {
 public:
  void show(std::string_view label, std::size_t done, std::size_t total) override {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return;
    const Clock::time_point now = Clock::now();
    if (!due_) due_ = now + kQuietStart;
    if (now < *due_) return;
    due_ = now + kRedrawAfter;
    drawn_ = true;
    draw(concat(kWipeLine, label, ' ', total == 0 ? withCommas(done) : bar(done, total)));
  }

  void clear() override {
    const std::lock_guard lock(mutex_);
    if (drawn_) draw(kWipeLine);
    drawn_ = false;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kQuietStart{400};
  static constexpr std::chrono::milliseconds kRedrawAfter{100};
  static constexpr std::size_t kCells = 24;

  static std::string bar(std::size_t done, std::size_t total) {
    const std::size_t percent = 100 * std::min(done, total) / total;
    const std::size_t filled = kCells * percent / 100;
    return concat('[', std::string(filled, '#'), std::string(kCells - filled, ' '), "] ", percent, '%');
  }

  std::mutex mutex_;
  std::optional<Clock::time_point> due_;
  bool drawn_ = false;
};

void wipeBarAndStop(int signal) {
  draw(kWipeLine);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

Terminal terminalAt(int descriptor) {
  if (isatty(descriptor) == 0) return {};
  winsize size{};
  ioctl(descriptor, TIOCGWINSZ, &size);
  return {.colour = takesEscapes(descriptor) && environment("NO_COLOR").empty(),
          .width = size.ws_col,
          .unicode = localeIsUtf8()};
}

void showProgressBars() {
  if (!takesEscapes(STDERR_FILENO)) return;
  static ProgressBar bar;
  Progress::setDisplay(&bar);
  // A shell starts a background job with Ctrl-C ignored, and so it stays.
  if (std::signal(SIGINT, wipeBarAndStop) == SIG_IGN) std::signal(SIGINT, SIG_IGN);
}

}  // namespace ksched::commands
