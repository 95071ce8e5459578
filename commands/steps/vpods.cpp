#include "commands/steps/vpods.h"

#include <memory>
#include <optional>

#include "actors/knative/schedule.h"
#include "actors/knative/settings.h"
#include "api/vpod.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "commands/steps/vpod_flags.h"

namespace ksched::commands {

std::vector<knative::VPod> allVPods(const Session& session) {
  const Cluster& cluster = session.cluster();
  std::optional<api::VPodKind> kind = vpodOverrides(session.invocation()).spec.vpodKind;
  for (const auto* document : cluster.all<api::VPodScheduler>()) {
    if (!kind) kind = document->spec.vpodKind;
  }
  return knative::listVPods(cluster, kind.value_or(knative::defaultKind(cluster)), {});
}

knative::Problem vpodProblem(Session& session, const api::Object* about) {
  if (session.scenario().movesPods()) session.settle();
  Warnings warnings;
  const api::VPodScheduler settings =
      knative::resolveSettings(session.cluster(), vpodOverrides(session.invocation()), about, warnings);
  knative::Problem problem = knative::buildProblem(session.cluster(), settings, warnings);
  session.warn(warnings);
  return problem;
}

outcome::Outcome& withVPodsOnly(Session& session, outcome::VReplicaOutcome vpods) {
  return session.finish({.sections = {std::make_shared<outcome::VReplicaOutcome>(std::move(vpods))}});
}

outcome::Outcome& scheduledVPods(Session& session, const knative::Problem& problem, outcome::Detail detail, Mode mode) {
  Warnings warnings;
  outcome::VReplicaOutcome all = knative::schedule(
      problem, {.seed = session.basis().seed, .each = mode == Mode::Each, .detail = detail == outcome::Detail::Full},
      warnings);
  session.warn(warnings);
  return withVPodsOnly(session, std::move(all));
}

}  // namespace ksched::commands
