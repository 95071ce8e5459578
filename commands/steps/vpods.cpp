#include "commands/steps/vpods.h"

#include <unordered_set>

#include "base/text.h"
#include "commands/steps/flags.h"
#include "commands/steps/vpod_flags.h"
#include "load/vpod_policy.h"
#include "vreplica/schedule.h"

namespace ksched::commands {
namespace {

// Drops the vpods that -n and -l do not choose.
void keepChosenVPods(const Session& session, const vreplica::Problem& problem, outcome::VReplicaOutcome& all) {
  std::unordered_set<api::NamespacedName> chosen;
  for (const vreplica::VPod& vpod : problem.vpods) {
    if (session.selects(*vpod.object)) chosen.insert(vpod.key());
  }
  std::erase_if(all.vpods, [&](const outcome::VPodOutcome& vpod) { return !chosen.contains(vpod.key); });
}

}  // namespace

std::vector<vreplica::VPod> allVPods(const Session& session) {
  const api::Snapshot& snapshot = session.snapshot();
  std::optional<api::VPodKind> kind = vpodOverrides(session.invocation()).spec.vpodKind;
  for (const api::VPodScheduler* document : snapshot.all<api::VPodScheduler>()) {
    if (!kind) kind = document->spec.vpodKind;
  }
  return vreplica::listVPods(snapshot, kind.value_or(vreplica::defaultKind(snapshot)), {});
}

vreplica::Problem vpodProblem(Session& session, const api::Object* about) {
  Warnings warnings;
  const api::VPodScheduler settings =
      vreplica::resolveSettings(session.snapshot(), vpodOverrides(session.invocation()), about, warnings);
  vreplica::Problem problem = vreplica::buildProblem(session.snapshot(), settings, load::readVPodPolicy, warnings);
  for (const Flag& flag : {kAddNodes, kDrainNodes, kRemoveNodes}) {
    if (!session.invocation().has(flag)) continue;
    warnings.push_back({"IdleVPodSetting", concat("vpods see the snapshot as it was read, without --", flag.name)});
  }
  session.warn(warnings);
  return problem;
}

std::shared_ptr<const outcome::VReplicaOutcome> scheduleVPods(Session& session, const vreplica::Problem& problem,
                                                              outcome::Detail detail, Mode mode) {
  const vreplica::Options options{
      .seed = session.basis().seed, .each = mode == Mode::Each, .detail = detail == outcome::Detail::Full};
  Warnings warnings;
  outcome::VReplicaOutcome all = vreplica::schedule(problem, options, warnings);
  session.warn(warnings);
  keepChosenVPods(session, problem, all);
  return std::make_shared<outcome::VReplicaOutcome>(std::move(all));
}

std::shared_ptr<const outcome::VReplicaOutcome> observedVPods(const Session& session,
                                                              const vreplica::Problem& problem) {
  outcome::VReplicaOutcome all = vreplica::observed(problem);
  keepChosenVPods(session, problem, all);
  return std::make_shared<outcome::VReplicaOutcome>(std::move(all));
}

}  // namespace ksched::commands
