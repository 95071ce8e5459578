#include "analysis/causes/victims.h"

#include "base/phrases.h"
#include "base/text.h"
#include "cluster/ids.h"

namespace ksched::analysis {

Victims victimsOf(const std::vector<outcome::PodOutcome>& preemptors) {
  Victims victims;
  for (const outcome::PodOutcome& pod : preemptors) {
    if (pod.preemption) victims.insert(victims.end(), pod.preemption->victims.begin(), pod.preemption->victims.end());
  }
  return victims;
}

Edits evictionsOf(const Victims& victims) {
  Edits edits;
  for (const api::NamespacedName victim : victims) edits.emplace_back(Remove{&api::Pod::kKind, victim});
  return edits;
}

std::string victimNames(const Cluster& cluster, const Victims& victims) {
  std::vector<std::string> names;
  names.reserve(victims.size());
  for (const api::NamespacedName victim : victims) {
    const PodId pod = cluster.podId(victim);
    names.push_back(concat(toString(victim), pod ? concat(" (priority ", cluster.pod(pod).priority(), ')') : ""));
  }
  return someOf(names);
}

bool waitsForVictims(std::string_view message) {
  return message.find("terminating pod on the nominated node") != std::string_view::npos;
}

}  // namespace ksched::analysis
