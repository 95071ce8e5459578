#include "commands/steps/refused_pods.h"

#include <algorithm>
#include <map>
#include <string>

#include "api/object.h"
#include "apiserver/api_server.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "outcome/pod_outcome.h"

namespace ksched::commands {

ChosenPods chooseWithRefused(Session& session, const std::function<std::vector<PodId>()>& choose) {
  Cluster& cluster = session.cluster();
  const Transaction transaction(cluster);
  for (const auto* refusal : cluster.all<apiserver::Refusal>()) cluster.apply(Put{refusal->pod});
  ChosenPods chosen;
  for (const PodId pod : choose()) {
    const api::NamespacedName key = cluster.pod(pod).key();
    const auto* found = cluster.find<apiserver::Refusal>(key.ns, key.name);
    if (found == nullptr) {
      chosen.existing.push_back(pod);
    } else {
      chosen.refused.push_back({.key = key, .result = outcome::Result::Refused, .message = found->message});
    }
  }
  return chosen;
}

void printRefused(Page& page, const Session& session, const outcome::Outcome& outcome,
                  const render::Subjects& explained) {
  std::map<std::string, std::vector<const outcome::PodOutcome*>> byWorkload;
  for (const outcome::PodOutcome& pod : outcome.pods) {
    if (pod.result != outcome::Result::Refused) continue;
    const std::string workload = session.workloadOf(pod.key);
    if (std::ranges::count(explained.entries, workload, &render::Subjects::Entry::name) > 0) continue;
    byWorkload[workload.empty() ? toString(pod.key) : workload].push_back(&pod);
  }
  for (const auto& [workload, pods] : byWorkload) {
    const std::string who =
        pods.size() == 1 ? toString(pods[0]->key) : concat(counted(pods.size(), "pod"), " of ", workload);
    page.paragraph({concat("The API server would not create ", who, ':'), Style::Bold});
    page.paragraph(pods[0]->message);
    page.gap();
  }
}

}  // namespace ksched::commands
