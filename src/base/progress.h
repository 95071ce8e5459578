#pragma once

#include <atomic>
#include <cstddef>
#include <string_view>

namespace ksched {

// Counts the steps of long work, so that a terminal can show a bar. Work inside other counted work is not shown.
// With no display, it costs next to nothing.
class Progress {
 public:
  class Display {
   public:
    virtual ~Display() = default;
    // Called from any thread, for every step.
    virtual void show(std::string_view label, std::size_t done, std::size_t total) = 0;
    virtual void clear() = 0;
  };
  // For the whole process. Set it before any work starts.
  static void setDisplay(Display* display);

  // `label` must outlive this. A `total` of 0 is unknown.
  Progress(std::string_view label, std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Thread-safe.
  void advance(std::size_t steps = 1) {
    if (display_ != nullptr) display_->show(label_, done_ += steps, total_);
  }
  // For work that learns its size as it goes.
  void reach(std::size_t done, std::size_t total) {
    if (display_ != nullptr) display_->show(label_, done, total);
  }

 private:
  Display* display_;  // held until the work ends; null if other work holds it
  std::string_view label_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
};

}  // namespace ksched
