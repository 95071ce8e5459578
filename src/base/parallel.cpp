#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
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
  // Not std::async: with libc++ it waits for ever for a thread that could not start.
  std::vector<std::thread> others;
  others.reserve(workers);
  try {
    for (std::size_t worker = 1; worker < workers; ++worker) others.emplace_back(run, worker);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // Under a limit on memory or on processes, the threads that did start take all the items.
  }
  run(0);
  for (std::thread& other : others) other.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace ksched
