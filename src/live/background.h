#pragma once

#include <functional>
#include <future>
#include <thread>
#include <utility>

namespace ksched::live {

// Work on a thread of its own, which the destructor waits for. Unlike libc++'s std::async, it throws and does not hang
// if the thread cannot start.
template <class Result>
class Background {
 public:
  explicit Background(std::function<Result()> work) {
    std::packaged_task<Result()> task(std::move(work));
    result_ = task.get_future();
    thread_ = std::thread(std::move(task));
  }
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() { thread_.join(); }

  Result get() { return result_.get(); }

 private:
  std::future<Result> result_;
  std::thread thread_;
};

}  // namespace ksched::live
