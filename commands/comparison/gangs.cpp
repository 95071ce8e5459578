#include "commands/comparison/gangs.h"

#include <string>
#include <vector>

#include "base/phrases.h"
#include "plugins/gangs/controllers.h"
#include "render/write_outcome.h"
#include "scheduler/gang_plugins.h"
#include "scheduler/gang_report.h"

namespace ksched::commands {

Sides observeGangs(Session& session) {
  const Cluster& cluster = session.cluster();
  outcome::Outcome stored;
  outcome::Outcome controlled;
  for (const Gang* gang : distinctGangs(session.scheduler(), cluster)) {
    const api::PodGroupStatus* status = plugins::storedStatus(*gang);
    if (status == nullptr || !gang->object->stored || !session.selects(*gang->object) ||
        readsOtherDialect(session.scheduler(), cluster.release(), gang->dialect)) {
      continue;
    }
    controlled.podGroups.push_back(reportGang(session.scheduler(), cluster, *gang));
    stored.podGroups.push_back(controlled.podGroups.back());
    stored.podGroups.back().status = scheduler::reportStatus(*status, gang->dialect);
  }
  if (stored.podGroups.empty()) {
    throw InputError("--observed: found no stored PodGroup whose status scheduler-plugins or Koordinator keeps");
  }
  // An expectation is silent on what it leaves out, but a stored status that lacks a field says that it is empty.
  Sides sides{render::toTree(stored), render::toTree(controlled)};
  for (doc::Tree& gang : sides.expected.find("podGroups")->children()) {
    doc::Tree& status = *gang.find("status");
    for (const char* field : {"phase", "occupiedBy"}) status.set(field, doc::Tree::string(status[field].text()));
  }
  return sides;
}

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
