#include "plugins/volumes/volume_limits.h"

#include <algorithm>
#include <string_view>

#include "cluster/csi_nodes.h"
#include "cluster/storage_index.h"
#include "cluster/volume_users.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

std::optional<std::int64_t> allocatableLimit(const Cluster& cluster, NodeId node, std::string_view name) {
  constexpr std::string_view kPrefix = CsiNodes::kAllocatablePrefix;
  for (const auto& [resource, amount] : cluster.allocatable(node).scalars) {
    if (resource.text().starts_with(kPrefix) && resource.text().substr(kPrefix.size()) == name) return amount;
  }
  return std::nullopt;
}

bool isNitroInstance(const api::Labels& labels) {
  const Symbol current("node.kubernetes.io/instance-type");
  const auto type = labels.get(labels.contains(current) ? current : Symbol("beta.kubernetes.io/instance-type")).text();
  return type.starts_with("c5") || type.starts_with("m5") || type.starts_with("r5") ||
         type.find("t3") != std::string_view::npos || type.find("z1d") != std::string_view::npos;
}

// What the node reports, or else the in-tree plugin's default.
std::int64_t inTreeLimit(const Cluster& cluster, NodeId node, api::Disk::Type type) {
  switch (type) {
    case api::Disk::Type::AwsElasticBlockStore:
      return allocatableLimit(cluster, node, "aws-ebs")
          .value_or(isNitroInstance(cluster.node(node).labels()) ? 25 : 39);
    case api::Disk::Type::GcePersistentDisk:
      return allocatableLimit(cluster, node, "gce-pd").value_or(16);
    case api::Disk::Type::AzureDisk:
      return allocatableLimit(cluster, node, "azure-disk").value_or(16);
    default:
      return allocatableLimit(cluster, node, "cinder").value_or(256);
  }
}

bool blocksWhereMissing(const Cycle& cycle, Symbol driverName) {
  if (!cycle.release.has(release::Behaviour::MissingCsiDriverBlocks)) return false;
  const auto* driver = cycle.cluster.find<api::CsiDriver>(driverName);
  return driver != nullptr && driver->spec.preventPodSchedulingIfMissing;
}

}  // namespace

VolumeLimitFilter::VolumeLimitFilter(const Cycle& cycle, std::optional<api::Disk::Type> diskType,
                                     std::vector<Attached> onCsiNode, std::vector<Attached> elsewhere)
    : cycle_(cycle), diskType_(diskType), onCsiNode_(std::move(onCsiNode)), elsewhere_(std::move(elsewhere)) {}

std::optional<std::int64_t> VolumeLimitFilter::limitOf(NodeId node, const api::CsiNode* csiNode, Symbol driver) const {
  if (diskType_) return inTreeLimit(cycle_.cluster, node, *diskType_);
  const api::CsiNodeDriver* installed = csiNode != nullptr ? csiNode->driver(driver) : nullptr;
  if (installed != nullptr && installed->count) return installed->count;
  if (!cycle_.release.has(release::Behaviour::AllocatableLimitsCsiVolumes)) return std::nullopt;
  return allocatableLimit(cycle_.cluster, node, concat("csi-", driver));
}

// Most nodes are far below their limit, which shows without looking up a claim. An ephemeral volume's may be an error.
bool VolumeLimitFilter::surelyWithin(std::int64_t limit, NodeId node, const Occupancy& occupancy,
                                     std::size_t added) const {
  const Cluster& cluster = cycle_.cluster;
  const VolumeUsers::Counts counts = cluster.index<VolumeUsers>().on(node);
  const std::size_t others = added + cluster.index<StorageIndex>().attachments(cluster.nodeName(node)).size();
  return &occupancy == &cluster.occupancy(node) && counts.ephemeral == 0 &&
         counts.claims + counts.disks + static_cast<std::int64_t>(others) <= limit;
}

VolumeLimitFilter::Finding VolumeLimitFilter::count(NodeId node, const Occupancy& occupancy, bool hasCsiNode,
                                                    Symbol driver, std::int64_t limit) const {
  const Cluster& cluster = cycle_.cluster;
  AttachedVolumes present(cluster, diskType_, hasCsiNode);
  for (const Occupancy::Resident resident : occupancy.pods) {
    if (Status status = present.addPod(cluster.pod(resident.id), AttachedVolumes::Role::Resident); !status.ok()) {
      return {.problem = Finding::Problem::Failed, .failure = std::move(status)};
    }
  }
  Finding finding{.driver = driver, .limit = limit};
  for (const Attached volume : hasCsiNode ? onCsiNode_ : elsewhere_) {
    if (volume.driver == driver && !present.contains(volume)) ++finding.added;
  }
  // After the pod's own, so a volume that is attached and wanted, but unused, counts twice.
  if (!diskType_ && cycle_.release.has(release::Behaviour::VolumeAttachmentsCount)) {
    for (const api::VolumeAttachment* attachment : cluster.index<StorageIndex>().attachments(cluster.nodeName(node))) {
      const auto* volume = cluster.find<api::PersistentVolume>(attachment->spec.persistentVolumeName);
      if (volume != nullptr) present.add({attachment->spec.attacher, volume->spec.csiVolumeHandle});
    }
  }
  for (const Attached volume : present.volumes()) finding.attached += volume.driver == driver ? 1 : 0;
  if ((finding.added > 0 || diskType_) && finding.attached + finding.added > limit) {
    finding.problem = Finding::Problem::OverLimit;
  }
  return finding;
}

VolumeLimitFilter::Finding VolumeLimitFilter::inspect(NodeId node, const Occupancy& occupancy) const {
  const auto* csiNode = cycle_.cluster.index<CsiNodes>().of(node);
  const std::vector<Attached>& own = csiNode != nullptr ? onCsiNode_ : elsewhere_;
  for (const Attached volume : own) {
    if ((csiNode == nullptr || csiNode->driver(volume.driver) == nullptr) &&
        blocksWhereMissing(cycle_, volume.driver)) {
      return {Finding::Problem::DriverMissing, volume.driver};
    }
  }
  for (const Attached volume : own) {
    const std::optional<std::int64_t> limit = limitOf(node, csiNode, volume.driver);
    if (!limit || surelyWithin(*limit, node, occupancy, own.size())) continue;
    Finding finding = count(node, occupancy, csiNode != nullptr, volume.driver, *limit);
    if (finding.problem != Finding::Problem::None) return finding;
  }
  return {};
}

Verdict VolumeLimitFilter::check(NodeId node, const Occupancy& occupancy) const {
  const Finding finding = inspect(node, occupancy);
  if (finding.problem == Finding::Problem::None) return {};
  std::string text = "node(s) exceed max volume count";
  if (finding.problem == Finding::Problem::Failed) text = finding.failure.message();
  if (finding.problem == Finding::Problem::DriverMissing) {
    text = concat(finding.driver, " CSI driver is not installed on the node");
  }
  const auto index = static_cast<std::size_t>(std::find(texts_.begin(), texts_.end(), text) - texts_.begin());
  if (index == texts_.size()) texts_.push_back(std::move(text));
  return {finding.failure.ok() ? Code::Unschedulable : finding.failure.code, index};
}

void VolumeLimitFilter::sift(Candidates& candidates) const {
  const auto mayFail = [this](Attached volume) {
    return cycle_.cluster.index<CsiNodes>().mayLimit(volume.driver) || blocksWhereMissing(cycle_, volume.driver);
  };
  if (diskType_ || std::ranges::any_of(onCsiNode_, mayFail) || std::ranges::any_of(elsewhere_, mayFail))
    FilterOf::sift(candidates);
}

std::vector<std::string> VolumeLimitFilter::reasons(Verdict verdict) const { return {texts_[verdict.detail]}; }

Prepared prepareVolumeLimits(const Cycle& cycle, std::optional<api::Disk::Type> diskType) {
  AttachedVolumes elsewhere(cycle.cluster, diskType, /*hasCsiNode=*/false);
  if (const Status status = elsewhere.addPod(cycle.pod, AttachedVolumes::Role::Incoming); !status.ok()) {
    return failingFilter(status.message(), status.code);
  }
  AttachedVolumes onCsiNode(cycle.cluster, diskType, /*hasCsiNode=*/true);
  // An in-tree plugin leaves a node with a CSINode to the driver.
  if (!diskType) onCsiNode.addPod(cycle.pod, AttachedVolumes::Role::Incoming);
  if (elsewhere.volumes().empty() && onCsiNode.volumes().empty()) return {};
  return std::make_unique<VolumeLimitFilter>(cycle, diskType, onCsiNode.volumes(), elsewhere.volumes());
}

Prepared NodeVolumeLimits::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  return prepareVolumeLimits(cycle, std::nullopt);
}

}  // namespace ksched::plugins
