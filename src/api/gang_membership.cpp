#include "api/gang_membership.h"

#include <algorithm>
#include <initializer_list>

#include "api/volcano.h"

namespace ksched::api {
namespace {

const Symbol kKueueGroupLabel{"kueue.x-k8s.io/pod-group-name"};
const Symbol kYuniKornTaskGroupAnnotation{"yunikorn.apache.org/task-group-name"};
const Symbol kYuniKornApplicationKey{"yunikorn.apache.org/app-id"};
const Symbol kYuniKornApplicationLabel{"applicationId"};

Symbol firstNamed(std::initializer_list<Symbol> names) {
  const auto* found = std::find_if(names.begin(), names.end(), [](Symbol name) { return !name.empty(); });
  return found != names.end() ? *found : Symbol();
}

Symbol workloadGangName(const WorkloadReference& reference) {
  if (reference.name.empty()) return {};
  const std::string_view separator = reference.podGroupReplicaKey.empty() ? "" : "/";
  return Symbol(concat(reference.name, '/', reference.podGroup, separator, reference.podGroupReplicaKey));
}

bool sameDemands(const SharedList<Container>& a, const SharedList<Container>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Container& x, const Container& y) {
    return x.resources.requests == y.resources.requests && x.ports == y.ports && x.restartPolicy == y.restartPolicy;
  });
}

// Names do not matter: each pod's token volume has one of its own.
bool sameStorage(const SharedList<Volume>& a, const SharedList<Volume>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Volume& x, const Volume& y) {
    return x.claimName == y.claimName && x.ephemeral == y.ephemeral && x.csiDriver == y.csiDriver && x.disk == y.disk;
  });
}

}  // namespace

Symbol gangName(const Pod& pod, Dialect dialect) {
  const Labels& labels = pod.labels();
  const Labels& annotations = *pod.metadata.annotations;
  switch (dialect) {
    case Dialect::SchedulerPlugins:
      return labels.get(kPodGroupLabel);
    case Dialect::Koordinator:
      return firstNamed({labels.get(kKoordinatorPodGroupLabel), labels.get(kLightweightNameLabel),
                         annotations.get(kGangNameAnnotation)});
    case Dialect::Workload:
      return workloadGangName(*pod.spec.workloadRef);
    case Dialect::Native:
      return pod.spec.schedulingGroup.podGroupName;
    case Dialect::Volcano:
      return annotations.get(kVolcanoGroupAnnotation);
    case Dialect::Kueue:
      return labels.get(kKueueGroupLabel);
    case Dialect::YuniKorn:
      if (!annotations.contains(kYuniKornTaskGroupAnnotation)) return {};
      return firstNamed({labels.get(kYuniKornApplicationKey), annotations.get(kYuniKornApplicationKey),
                         labels.get(kYuniKornApplicationLabel), annotations.get(kYuniKornTaskGroupAnnotation)});
  }
  return {};
}

bool interchangeable(const Pod& a, const Pod& b) {
  const PodSpec& x = a.spec;
  const PodSpec& y = b.spec;
  return a.metadata.ns == b.metadata.ns && a.priority() == b.priority() && x.schedulerName == y.schedulerName &&
         sameDemands(x.containers, y.containers) && sameDemands(x.initContainers, y.initContainers) &&
         x.resources == y.resources && x.overhead == y.overhead && x.nodeSelector == y.nodeSelector &&
         x.affinity == y.affinity && x.tolerations == y.tolerations &&
         x.topologySpreadConstraints == y.topologySpreadConstraints && sameStorage(x.volumes, y.volumes) &&
         x.resourceClaims == y.resourceClaims;
}

}  // namespace ksched::api
