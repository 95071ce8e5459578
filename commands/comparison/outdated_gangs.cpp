#include "commands/comparison/outdated_gangs.h"

#include <string>
#include <vector>

#include "base/phrases.h"
#include "plugins/gangs/podgroup_status.h"

namespace ksched::commands {

Warnings outdatedGangExpectations(const diff::Comparison& comparison) {
  std::vector<std::string> oldPhase;
  std::vector<std::string> oldCount;
  for (const diff::Entry& entry : comparison) {
    if (entry.section != "podGroups" || (*entry.actual)["api"].text() != "scheduler-plugins") continue;
    const doc::Tree& status = (*entry.expected)["status"];
    if (plugins::isRetiredPhase(status["phase"].text())) oldPhase.emplace_back(entry.key);
    if (status.find("scheduled") != nullptr) oldCount.emplace_back(entry.key);
  }
  Warnings warnings;
  if (!oldPhase.empty()) {
    warnings.push_back(
        {"OldGangObject", concat(someOf(oldPhase),
                                 ": the expected phase cannot occur: since v0.26 scheduler-plugins has "
                                 "no PreScheduling or Scheduled; expect Scheduling, and state `placed`")});
  }
  if (!oldCount.empty()) {
    warnings.push_back({"OldGangObject", concat(someOf(oldCount),
                                                ": status.scheduled is expected, but scheduler-plugins has not written "
                                                "it since v0.26; state `placed` instead")});
  }
  return warnings;
}

}  // namespace ksched::commands
