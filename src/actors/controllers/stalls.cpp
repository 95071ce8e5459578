#include "actors/controllers/stalls.h"

#include "api/pod.h"
#include "apiserver/api_server.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/ids.h"
#include "cluster/pod_tallies.h"

namespace ksched::controllers {

void Stalls::noteIfHeldByOldPod(const Cluster& cluster, const Rollout& rollout, std::int64_t podsToCome) {
  const api::Pod* stuck = nullptr;
  for (const PodId id : rollout.pods(cluster)) {
    const api::Pod& pod = cluster.pod(id);
    if (!pod.pending()) continue;
    // A new pod answers for itself, and a gate holds on purpose.
    if (!pod.stored || !pod.spec.schedulingGates.empty()) return;
    stuck = &pod;
  }
  if (stuck == nullptr || rollout.workload->stored ||
      rollout.metadata.annotations->contains(apiserver::kGuessedAnnotation))
    return;
  stalled_.emplace_back(rollout.workload, concat("it makes ", counted(podsToCome, "more pod"), " only once ",
                                                 stuck->metadata.name, " runs, which is Pending already"));
}

void Stalls::print(Page& page, bool /*wide*/) const {
  for (const auto& [workload, why] : stalled_) {
    page.gap();
    page.paragraph(concat(describe(*workload), " is stalled: ", why, ". Mend or delete that pod."));
  }
}

void Stalls::keep(const outcome::Selects& selects) {
  std::erase_if(stalled_, [&](const auto& entry) { return !selects(entry.first->metadata); });
}

std::vector<outcome::Finding> Stalls::findings() const {
  std::vector<outcome::Finding> all;
  all.reserve(stalled_.size());
  for (const auto& [workload, why] : stalled_)
    all.push_back({.key = workload->key(),
                   .noun = "workload",
                   .result = "stalled",
                   .message = why,
                   .fails = true,
                   .origin = workload->origin});
  return all;
}

}  // namespace ksched::controllers
