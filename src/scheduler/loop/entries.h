#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "scheduler/config/configured.h"

// The parts of an Outcome that every way of running the scheduler makes alike.
namespace ksched::scheduler {

// Set for a pending pod that the scheduler never tries.
std::optional<outcome::PodOutcome> skippedEntry(const Scheduler& scheduler, const api::Pod& pod);

outcome::PodOutcome gatedEntry(const api::Pod& pod, const Profile& profile, const Status& refusal);

inline bool isFailure(outcome::Result result) {
  return result == outcome::Result::Unschedulable || result == outcome::Result::Error;
}

void sortByKey(std::vector<outcome::PodOutcome>& pods);

// Warnings in the order of their first mention.
class WarningSet {
 public:
  void add(const Warnings& warnings);
  const Warnings& list() const { return list_; }

 private:
  Warnings list_;
  std::unordered_set<std::string> messages_;
};

}  // namespace ksched::scheduler
