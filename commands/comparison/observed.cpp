#include "commands/comparison/observed.h"

#include "actors/knative/schedule.h"
#include "actors/volcano/run.h"
#include "commands/steps/flags.h"
#include "commands/steps/vpods.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "plugins/gangs/podgroup_status.h"
#include "render/write_outcome.h"
#include "scheduler/gangs/gang_plugins.h"
#include "scheduler/gangs/gang_report.h"

namespace ksched::commands {

Sides observeGangs(Session& session) {
  const Cluster& cluster = session.cluster();
  outcome::Outcome stored;
  outcome::Outcome controlled;
  for (const Gang* gang : distinctGangs(session.scheduler(), cluster)) {
    const api::PodGroupStatus* status = plugins::storedStatus(*gang);
    if (status == nullptr || !gang->object->stored || !session.selects(*gang) ||
        readsOtherDialect(session.scheduler(), cluster.release(), gang->dialect)) {
      continue;
    }
    controlled.podGroups.push_back(reportGang(session.scheduler(), cluster, *gang));
    stored.podGroups.push_back(controlled.podGroups.back());
    stored.podGroups.back().status = scheduler::reportStatus(*status, gang->dialect);
  }
  for (const outcome::PodGroupOutcome& group : volcano::observe(session.cluster())) {
    const std::size_t slash = group.key.find('/');
    const auto* object =
        cluster.find<api::VolcanoPodGroup>(Symbol(group.key.substr(0, slash)), Symbol(group.key.substr(slash + 1)));
    if (!object->stored || !session.selects(*object)) continue;
    controlled.podGroups.push_back(group);
    stored.podGroups.emplace_back(group).status = scheduler::reportStatus(object->status, api::Dialect::Volcano);
  }
  if (stored.podGroups.empty()) {
    throw InputError(
        "--observed: found no stored PodGroup whose status scheduler-plugins, Koordinator or Volcano keeps");
  }
  // An expectation is silent on what it leaves out, but a stored status that lacks a field says that it is empty.
  Sides sides{render::toTree(stored), render::toTree(controlled)};
  for (doc::Tree& gang : sides.expected.find("podGroups")->children()) {
    doc::Tree& status = *gang.find("status");
    for (const char* field : {"phase", "occupiedBy"}) status.set(field, doc::Tree::string(status[field].text()));
  }
  return sides;
}

Sides observeVPods(Session& session) {
  const knative::Problem problem = vpodProblem(session);
  const outcome::Outcome& status = withVPodsOnly(session, knative::observed(problem));
  const outcome::Outcome& computed =
      scheduledVPods(session, problem, outcome::Detail::Brief, modeOf(session.invocation()));
  Sides sides{render::toTree({.sections = status.sections}), render::toTree({.sections = computed.sections})};
  // A status has only placements.
  for (doc::Tree& vpod : sides.expected.find("vpods")->children()) {
    vpod.erase("result");
    vpod.erase("pending");
  }
  return sides;
}

}  // namespace ksched::commands
