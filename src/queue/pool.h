#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "queue/entry.h"

namespace ksched::queue {

// The unschedulable and gated pods, arranged so that an event costs little for those it cannot concern.
class Pool {
 public:
  using Cohort = std::vector<Entry*>;  // replicas

  // Pods for which the same plugins decide.
  struct Group {
    std::uint32_t index = 0;
    const Profile* profile = nullptr;
    std::vector<Symbol> rejectors;
    Symbol gatedBy;
    std::map<ShapeId, Cohort> cohorts;
  };

  void insert(Entry& entry);
  void erase(const Entry& entry);

  bool empty() const { return size_ == 0; }
  // Groups stay once they are empty.
  const std::deque<Group>& groups() const { return groups_; }
  std::vector<PodId> pods() const;

 private:
  Group& groupOf(const Entry& entry);

  std::deque<Group> groups_;
  std::size_t size_ = 0;
};

}  // namespace ksched::queue
