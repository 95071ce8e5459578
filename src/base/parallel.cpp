#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <future>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "base/text.h"

namespace ksched {
namespace {

// Set while this thread shares a parallelFor with others: the cores are taken.
thread_local bool coresAreTaken = false;

}  // namespace

std::size_t threadCount() {
  if (coresAreTaken) return 1;
  const char* setting = std::getenv("KSCHEDCTL_THREADS");
  const std::int64_t wanted =
      parseInteger(setting != nullptr ? setting : "").value_or(std::thread::hardware_concurrency());
  return static_cast<std::size_t>(std::clamp<std::int64_t>(wanted, 1, 64));
}

void parallelFor(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t failedItem = count;
  std::exception_ptr failure;
  const std::size_t workers = std::min(count, threadCount());
  const auto run = [&](std::size_t worker) {
    const bool wereTaken = std::exchange(coresAreTaken, coresAreTaken || workers > 1);
    for (std::size_t item = next++; item < count; item = next++) {
      try {
        work(item, worker);
      } catch (...) {
        next = count;
        const std::lock_guard lock(mutex);
        if (item < failedItem) {
          failedItem = item;
          failure = std::current_exception();
        }
      }
    }
    coresAreTaken = wereTaken;
  };
  std::vector<std::future<void>> others;
  try {
    for (std::size_t worker = 1; worker < workers; ++worker)
      others.push_back(std::async(std::launch::async, run, worker));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // Under a limit on memory or on processes, the threads that did start take all the items.
  }
  run(0);
  others.clear();  // waits for them
  if (failure) std::rethrow_exception(failure);
}

}  // namespace ksched
