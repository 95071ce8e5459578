#include "snapshot/vocabulary.h"

#include <algorithm>
#include <unordered_set>

#include "base/text.h"

namespace ksched::snapshot {
namespace {

using WordSet = std::unordered_set<std::string_view>;

WordSet wordSet(std::string_view spaced) {
  const std::vector<std::string_view> words = split(spaced, " ");
  return {words.begin(), words.end()};
}

}  // namespace

bool holdsNoNames(std::string_view field) {
  static const WordSet kFields = wordSet(
      "accessModes action algorithm allocationMode apiVersion bindMountOptions bindingConditions "
      "bindingFailureConditions completionMode declaredFeatures defaultMatchPolicy defaultingType disruptionMode "
      "effect kind kubeletVersion maxUnavailable maximumVolumeSize minAvailable nodeAffinityPolicy nodeTaintsPolicy "
      "operator phase plugins podManagementPolicy predicates preemptionPolicy priorities protocol reason "
      "requestPolicy resize resource resourceVersion restartPolicy scopeName scopes status strategy type "
      "updateStrategy version volumeBindingMode volumeMode vpodKind whenUnsatisfiable");
  return kFields.contains(field) || field.ends_with("Timeout") || field == "kschedctl/unmodelled";
}

bool isResourceMap(std::string_view field) {
  static const WordSet kFields = wordSet(
      "allocatable allocatedResources capacity consumedCapacity counters default defaultRequest hard limits max "
      "maxLimitRequestRatio min minResources overhead podFixed requests used");
  return kFields.contains(field);
}

bool isMapEntry(std::string_view field, std::string_view key) {
  static const WordSet kMaps =
      wordSet("annotations attributes disruptedPods labels matchLabels nodeSelector parameters selector");
  static const WordSet kStructMembers = wordSet(
      "allocatable.count capacity.requests nodeSelector.nodeSelectorTerms overhead.podFixed selector.matchExpressions "
      "selector.matchLabels");
  return (kMaps.contains(field) || isResourceMap(field)) && !kStructMembers.contains(concat(field, '.', key));
}

bool isReservedValue(std::string_view text) {
  static const WordSet kValues = wordSet(
      "0.0.0.0 DeletionCandidateOfClusterAutoscaler ToBeDeletedByClusterAutoscaler controller-revision-hash "
      "pod-template-hash applicationId koord-scheduler metadata.name system-cluster-critical system-node-critical "
      "volcano yunikorn");
  return kValues.contains(text);
}

bool isSettingAnnotation(std::string_view key) {
  static const WordSet kNames = wordSet("match-policy migrated-plugins mode revision unschedulable waiting-time");
  const std::size_t slash = key.find('/');
  return isPublicDomain(key.substr(0, slash)) && kNames.contains(key.substr(slash + 1));
}

bool isPublicDomain(std::string_view domain) {
  static const std::vector<std::string_view> kDomains = split(
      "kschedctl kubernetes.io k8s.io x-k8s.io koordinator.sh volcano.sh yunikorn.apache.org knative.dev karpenter.sh "
      "nvidia.com amd.com csi.aws.com csi.storage.gke.io topology.gke.io csi.azure.com csi.openstack.org "
      "csi.vsphere.vmware.com pxd.portworx.com",
      " ");
  return std::any_of(kDomains.begin(), kDomains.end(), [&](std::string_view known) {
    return domain.ends_with(known) &&
           (domain.size() == known.size() || domain[domain.size() - known.size() - 1] == '.');
  });
}

}  // namespace ksched::snapshot
