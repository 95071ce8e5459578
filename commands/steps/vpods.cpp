#include "commands/steps/vpods.h"

#include <unordered_set>

#include "actors/knative/schedule.h"
#include "base/text.h"
#include "commands/steps/flags.h"
#include "commands/steps/vpod_flags.h"
#include "load/vpod_policy.h"

namespace ksched::commands {
namespace {

// Drops the vpods that -n and -l do not choose.
void keepChosenVPods(const Session& session, const knative::Problem& problem, outcome::VReplicaOutcome& all) {
  std::unordered_set<api::NamespacedName> chosen;
  for (const knative::VPod& vpod : problem.vpods) {
    if (session.selects(*vpod.object)) chosen.insert(vpod.key());
  }
  std::erase_if(all.vpods, [&](const outcome::VPodOutcome& vpod) { return !chosen.contains(vpod.key); });
}

}  // namespace

std::vector<knative::VPod> allVPods(const Session& session) {
  const api::Snapshot& snapshot = session.snapshot();
  std::optional<api::VPodKind> kind = vpodOverrides(session.invocation()).spec.vpodKind;
  for (const api::VPodScheduler* document : snapshot.all<api::VPodScheduler>()) {
    if (!kind) kind = document->spec.vpodKind;
  }
  return knative::listVPods(snapshot, kind.value_or(knative::defaultKind(snapshot)), {});
}

knative::Problem vpodProblem(Session& session, const api::Object* about) {
  Warnings warnings;
  const api::VPodScheduler settings =
      knative::resolveSettings(session.snapshot(), vpodOverrides(session.invocation()), about, warnings);
  knative::Problem problem = knative::buildProblem(session.snapshot(), settings, load::readVPodPolicy, warnings);
  for (const Flag& flag : {kAddNodes, kDrainNodes, kRemoveNodes}) {
    if (!session.invocation().has(flag)) continue;
    warnings.push_back({"IdleVPodSetting", concat("vpods see the snapshot as it was read, without --", flag.name)});
  }
  session.warn(warnings);
  return problem;
}

std::shared_ptr<const outcome::VReplicaOutcome> scheduleVPods(Session& session, const knative::Problem& problem,
                                                              outcome::Detail detail, Mode mode) {
  const knative::Options options{
      .seed = session.basis().seed, .each = mode == Mode::Each, .detail = detail == outcome::Detail::Full};
  Warnings warnings;
  outcome::VReplicaOutcome all = knative::schedule(problem, options, warnings);
  session.warn(warnings);
  keepChosenVPods(session, problem, all);
  return std::make_shared<outcome::VReplicaOutcome>(std::move(all));
}

std::shared_ptr<const outcome::VReplicaOutcome> observedVPods(const Session& session, const knative::Problem& problem) {
  outcome::VReplicaOutcome all = knative::observed(problem);
  keepChosenVPods(session, problem, all);
  return std::make_shared<outcome::VReplicaOutcome>(std::move(all));
}

}  // namespace ksched::commands
