#include "evidence/change.h"

#include "base/lists.h"
#include "base/text.h"
#include "cluster/owner.h"
#include "load/kinds.h"

namespace ksched {

std::string kubectlName(const Target& target) {
  constexpr std::size_t kLongestWord = 15;
  const api::Kind& kind = *target.kind;
  const std::string_view group = kind.group();
  // Several groups have a PodGroup, a Workload, a Queue or a Job.
  const bool isBuiltIn = group.find('.') == std::string_view::npos || group == "storage.k8s.io" ||
                         group == "resource.k8s.io" || kind.name == "PriorityClass";
  const std::vector<std::string_view>& shortNames = load::entryOf(kind).shortNames;
  if (!isBuiltIn) return concat(load::qualifiedResource(kind), '/', target.key.name);
  return concat(
      kind.name.size() > kLongestWord && !shortNames.empty() ? std::string(shortNames[0]) : lowerCase(kind.name), '/',
      target.key.name);
}

Changes changingPods(const Cluster& cluster, const std::vector<PodId>& pods, const Ops& ops) {
  Changes changes;
  std::vector<Owner> edited;
  for (const PodId id : pods) {
    const Owner owner = ownerOf(cluster, cluster.pod(id));
    if (cluster.pod(id).stored || owner.isPod()) {
      changes.emplace_back(Patch{cluster.pod(id), ops});
    } else if (!contains(edited, owner)) {
      edited.push_back(owner);
      changes.emplace_back(editing(cluster, id, ops));
    }
  }
  return changes;
}

KubectlWords kubectlOn(const Target& target, const KubectlWords& verb) {
  KubectlWords words;
  if (target.kind->namespaced) words = {"-n", target.key.ns.str()};
  words.insert(words.end(), verb.begin(), verb.end());
  words.push_back(kubectlName(target));
  return words;
}

std::string kubectlLine(const KubectlWords& arguments) {
  std::string line = "kubectl";
  for (const std::string& argument : arguments) line += concat(' ', shellWord(argument));
  return line;
}

}  // namespace ksched
