#pragma once

#include <cstddef>
#include <functional>

namespace ksched {

// The cores that we may use, or $KSCHEDCTL_THREADS. It is 1 inside a parallelFor that already uses them.
std::size_t threadCount();

// Calls work(item, worker) for each item below `count`. A worker is below threadCount() and runs one item at a time.
// If items throw, the exception of the lowest one is rethrown, so errors do not depend on timing.
void parallelFor(std::size_t count, const std::function<void(std::size_t item, std::size_t worker)>& work);

}  // namespace ksched
