#include "queue/pod_heap.h"

namespace ksched::queue {

Entry& PodHeap::top() {
  if (!ordered_) {
    for (std::size_t at = entries_.size() / 2; at-- > 0;) siftDown(at);
    ordered_ = true;
  }
  return *entries_.front();
}

void PodHeap::push(Entry& entry) {
  entry.position = entries_.size();
  entries_.push_back(&entry);
  if (ordered_) siftUp(entry.position);
}

void PodHeap::erase(const Entry& entry) {
  const std::size_t at = entry.position;
  swapEntries(at, entries_.size() - 1);
  entries_.pop_back();
  if (!ordered_ || at == entries_.size()) return;
  siftUp(at);
  siftDown(at);
}

void PodHeap::swapEntries(std::size_t a, std::size_t b) {
  std::swap(entries_[a], entries_[b]);
  entries_[a]->position = a;
  entries_[b]->position = b;
}

void PodHeap::siftUp(std::size_t at) {
  while (at > 0 && goesFirst_(*entries_[at], *entries_[(at - 1) / 2])) {
    swapEntries(at, (at - 1) / 2);
    at = (at - 1) / 2;
  }
}

void PodHeap::siftDown(std::size_t at) {
  for (std::size_t child = 2 * at + 1; child < entries_.size(); at = child, child = 2 * at + 1) {
    if (child + 1 < entries_.size() && goesFirst_(*entries_[child + 1], *entries_[child])) ++child;
    if (!goesFirst_(*entries_[child], *entries_[at])) return;
    swapEntries(at, child);
  }
}

}  // namespace ksched::queue
