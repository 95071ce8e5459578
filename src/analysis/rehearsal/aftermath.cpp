#include "analysis/rehearsal/aftermath.h"

#include <unordered_map>

#include "actors/evacuation/disruptions.h"
#include "analysis/pods/explanation.h"
#include "api/workloads.h"
#include "base/text.h"
#include "cluster/owner.h"
#include "outcome/pod_outcome.h"
#include "world/settle.h"

namespace ksched::analysis {

Aftermath settleAfter(const actors::Settings& world, Cluster& cluster, std::vector<PodId> waiting,
                      outcome::Outcome& run) {
  actors::Settings settings = world;
  settings.only = std::move(waiting);
  settings.remakesAllVictims = true;
  run = world::settle(cluster, settings);
  std::erase_if(run.pods, [&](const outcome::PodOutcome& entry) { return !cluster.podId(entry.key); });

  Aftermath aftermath;
  std::unordered_map<std::string, std::string> causes;  // replicas share theirs
  for (const outcome::PodOutcome& entry : run.pods) {
    const PodId id = cluster.podId(entry.key);
    Aftermath::Displaced& pod = aftermath.pods.emplace_back(Aftermath::Displaced{
        entry.key, toString(ownerOf(cluster, cluster.pod(id))), entry.node, "", cluster.pod(id).metadata});
    aftermath.partial = aftermath.partial || entry.partial;
    if (!pod.node.empty()) continue;
    // Those of a StatefulSet each have their own volumes.
    const bool isUnique = ownerOf(cluster, cluster.pod(id)).is(api::StatefulSet::kKind);
    const auto [cause, isNew] =
        causes.try_emplace(isUnique ? toString(entry.key) : concat(pod.workload, ' ', entry.message));
    if (isNew) cause->second = explainPod(*world.scheduler, cluster, id, {.fixes = 0}).brief;
    pod.why = cause->second;
  }
  if (const auto* disruptions = run.section<evacuation::Disruptions>()) {
    for (const evacuation::Disruptions::Entry& entry : disruptions->entries) {
      aftermath.pods.push_back(
          {entry.pod->key(), toString(ownerOf(cluster, *entry.pod)), {}, entry.message, entry.pod->metadata});
      aftermath.stalls = aftermath.stalls || entry.fate == evacuation::Fate::Blocked;
    }
  }
  return aftermath;
}

}  // namespace ksched::analysis
