#include "snapshot/vocabulary.h"

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "base/time.h"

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
      "accessModes action algorithm allocationMode bindMountOptions completionMode concurrencyPolicy declaredFeatures "
      "defaultMatchPolicy defaultingType disruptionMode effect maxSurge maxUnavailable maximumVolumeSize minAvailable "
      "nodeAffinityPolicy nodeTaintsPolicy operator phase podManagementPolicy predicates preemptionPolicy priorities "
      "protocol requestPolicy resize resourceVersion restartPolicy scopeName scopes status strategy "
      "updateStrategy volumeBindingMode volumeMode volumeSize vpodKind whenUnsatisfiable "
      // Kueue's
      "admissionMode borrowingLimit borrowWithinCohort fairSharing flavorFungibility lendingLimit nominalQuota "
      "queueingStrategy reclaimWithinCohort stopPolicy withinClusterQueue");
  return kFields.contains(field) || field.ends_with("Timeout") || field == "kschedctl/unmodelled";
}

bool isResourceMap(std::string_view field) {
  static const WordSet kFields = wordSet(
      "allocatable allocatedResources capability capacity consumedCapacity counters default defaultRequest deserved "
      "hard kubeReserved limits max maxLimitRequestRatio min minResources overhead podFixed requests resource "
      "resourceUsage systemReserved used");
  return kFields.contains(field);
}

bool isMapEntry(std::string_view field, std::string_view key) {
  static const WordSet kMaps = wordSet(
      "annotations attributes disruptedPods flavors labels matchLabels minTaskMember nodeLabels nodeSelector "
      "parameters selector");
  static const WordSet kStructMembers = wordSet(
      "allocatable.count capacity.requests flavors.name flavors.resources nodeSelector.nodeSelectorTerms "
      "overhead.podFixed selector.matchExpressions "
      "selector.matchLabels");
  return (kMaps.contains(field) || isResourceMap(field)) && !kStructMembers.contains(concat(field, '.', key));
}

bool isReservedValue(std::string_view text) {
  static const WordSet kValues = wordSet(
      "0.0.0.0 DeletionCandidateOfClusterAutoscaler ToBeDeletedByClusterAutoscaler controller-revision-hash "
      "pod-template-hash applicationId koord-scheduler metadata.name system-cluster-critical system-node-critical "
      "volcano yunikorn gke.io/optimize-utilization-scheduler "
      // The types and reasons of conditions, and other fields that take any word but mostly hold these.
      "DiskPressure Ready MemoryPressure PIDPressure NetworkUnavailable PodScheduled DisruptionTarget PodResizePending "
      "Unschedulable SchedulingGated SchedulerError Infeasible Deferred PreemptionByScheduler PodGroupScheduled "
      "PodGroupInitiallyScheduled Scheduled Container Pod PersistentVolumeClaim LeastAllocated MostAllocated "
      "RequestedToCapacityRatio Complete Failed ReplicaFailure Progressing Available");
  return kValues.contains(text);
}

bool isSettingAnnotation(std::string_view key, std::string_view value) {
  static const WordSet kNames = wordSet("hook match-policy migrated-plugins mode unschedulable waiting-time");
  static const WordSet kValues = wordSet(
      "pre-install pre-upgrade post-install post-upgrade pre-delete post-delete pre-rollback post-rollback test "
      "test-success "
      "Strict NonStrict once-satisfied only-waiting waiting-and-running kubernetes.io/aws-ebs kubernetes.io/gce-pd "
      "kubernetes.io/azure-disk kubernetes.io/azure-file kubernetes.io/cinder kubernetes.io/portworx-volume "
      "kubernetes.io/vsphere-volume");
  const std::size_t slash = key.find('/');
  if (publicPartOf(key.substr(0, slash)).empty() || !kNames.contains(key.substr(slash + 1))) return false;
  return std::ranges::all_of(split(value, ","), [](std::string_view one) {
    return kValues.contains(trimmed(one)) || parseDuration(one) || parseBool(one);
  });
}

bool isWordOfPublicKeys(std::string_view word) {
  static const WordSet kWords = wordSet(
      "accelerator alpha app apps arch available aws azure batch beta bind capacity cinder claim class "
      "cloudprovider completed completion component config control controller cost count csi default deletion "
      "deployment deviceclass disk disrupt disrupted do domain ebs eventing extended failure file gang gce gpu group "
      "groups hostname id index instance internal is job jobset kafka kind kubelet kueue master match memory metadata "
      "mig "
      "migrated min mirror mode name namespace network no node nodepool not number os out of pd pid plane plugins pod "
      "policy portworx present pressure product provisioner pv queue ready region replicatedjob resource restriction "
      "revision role scheduler scheduling selected service sigs sources spec statefulset storage storageclass task "
      "template changed time topology total type uid unavailable uninitialized unreachable unschedulable version "
      "volume vsphere waiting worker zone hook selector "
      // Of our own keys.
      "autoscaler flags guessed karpenter");
  return kWords.contains(word);
}

std::string_view publicPartOf(std::string_view domain) {
  static const std::vector<std::string_view> kDomains = split(
      "kschedctl helm.sh openshift.io kubernetes.io k8s.io x-k8s.io koordinator.sh volcano.sh yunikorn.apache.org "
      "knative.dev "
      "karpenter.sh "
      "nvidia.com amd.com csi.aws.com csi.storage.gke.io topology.gke.io csi.azure.com csi.openstack.org "
      "csi.vsphere.vmware.com pxd.portworx.com",
      " ");
  const auto found = std::ranges::find_if(kDomains, [&](std::string_view known) {
    return domain.ends_with(known) &&
           (domain.size() == known.size() || domain[domain.size() - known.size() - 1] == '.');
  });
  return found != kDomains.end() ? *found : "";
}

}  // namespace ksched::snapshot
