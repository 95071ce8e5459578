#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "queue/entry.h"

namespace ksched::queue {

// A binary heap from which any entry can be taken, and whose order may change under it.
class PodHeap {
 public:
  using Order = std::function<bool(const Entry&, const Entry&)>;

  explicit PodHeap(Order goesFirst) : goesFirst_(std::move(goesFirst)) {}

  bool empty() const { return entries_.empty(); }
  const std::vector<Entry*>& entries() const { return entries_; }
  Entry& top();
  void push(Entry& entry);
  // Never compares `entry`, whose pod may be gone.
  void erase(const Entry& entry);
  // The order is restored when it is next needed.
  void invalidate() { ordered_ = entries_.empty(); }

 private:
  void swapEntries(std::size_t a, std::size_t b);
  void siftUp(std::size_t at);
  void siftDown(std::size_t at);

  Order goesFirst_;
  std::vector<Entry*> entries_;
  bool ordered_ = true;
};

}  // namespace ksched::queue
