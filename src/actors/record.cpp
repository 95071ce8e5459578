#include "actors/record.h"

#include <utility>

#include "scheduler/loop/entries.h"

namespace ksched::actors {

void Record::index() {
  if (std::exchange(indexed_, true)) return;
  for (std::size_t place = 0; place < entries_.size(); ++place) places_[entries_[place].key] = place;
}

void Record::add(std::vector<outcome::PodOutcome> entries) {
  if (entries_.empty()) {
    entries_ = std::move(entries);
    indexed_ = false;
    return;
  }
  for (outcome::PodOutcome& entry : entries) {
    if (outcome::PodOutcome* earlier = find(entry.key)) {
      if (!earlier->firstMessage.empty()) entry.firstMessage = earlier->firstMessage;
      *earlier = std::move(entry);
    } else {
      places_[entry.key] = entries_.size();
      entries_.push_back(std::move(entry));
    }
  }
}

outcome::PodOutcome* Record::find(api::NamespacedName pod) {
  index();
  const auto place = places_.find(pod);
  return place != places_.end() ? &entries_[place->second] : nullptr;
}

void Record::forget(api::NamespacedName pod) {
  if (outcome::PodOutcome* entry = find(pod)) *entry = {};
  places_.erase(pod);
}

std::vector<outcome::PodOutcome> Record::take() {
  std::erase_if(entries_, [](const outcome::PodOutcome& entry) { return entry.key.name.empty(); });
  scheduler::sortByKey(entries_);
  return std::move(entries_);
}

std::vector<api::NamespacedName> Record::withResult(outcome::Result result) const {
  std::vector<api::NamespacedName> keys;
  for (const outcome::PodOutcome& entry : entries_) {
    if (entry.result == result && !entry.key.name.empty()) keys.push_back(entry.key);
  }
  return keys;
}

}  // namespace ksched::actors
