#include "cluster/storage_index.h"

#include <algorithm>
#include <vector>

#include "api/well_known.h"
#include "base/maps.h"
#include "cluster/node_label_index.h"
#include "cluster/topology.h"

namespace ksched {
namespace {

// Labels of which each node that the volume reaches has one.
std::vector<api::Labels::Entry> neededLabels(const api::PersistentVolume& volume) {
  std::vector<api::Labels::Entry> anywhere(1), labels;
  if (!volume.spec.nodeAffinity) return anywhere;
  for (const api::NodeSelectorTerm& term : volume.spec.nodeAffinity->nodeSelectorTerms) {
    const api::Requirement* narrowest = nullptr;
    for (const api::Requirement& requirement : term.matchExpressions) {
      if (requirement.op != api::SelectorOperator::In) continue;
      if (narrowest == nullptr || requirement.key == api::kHostnameLabel) narrowest = &requirement;
    }
    if (narrowest == nullptr) return anywhere;
    for (const Symbol value : narrowest->values) labels.emplace_back(narrowest->key, value);
  }
  return labels;
}

}  // namespace

bool StorageIndex::SmallestFirst::operator()(const api::PersistentVolume* a, const api::PersistentVolume* b) const {
  return a->size() != b->size() ? a->size() < b->size() : ByText()(a->metadata.name, b->metadata.name);
}

StorageIndex::StorageIndex(const Cluster& cluster) : cluster_(cluster) {
  for (const auto* volume : cluster.all<api::PersistentVolume>()) file(volume, true);
  for (const auto* capacity : cluster.all<api::CsiStorageCapacity>()) file(capacity, true);
  for (const auto* attachment : cluster.all<api::VolumeAttachment>()) file(attachment, true);
}

void StorageIndex::update(const Delta& change) {
  if (change.node) {
    for (auto& [className, nodes] : nearUnclaimed_)
      nodes.set(change.node, change.after && isNearUnclaimed(change.node, className));
  }
  if (change.pod || change.node) return;
  file(change.before.get(), false);
  file(change.after.get(), true);
}

void StorageIndex::file(const api::Object* object, bool present) {
  const auto set = [present](auto& bucket, const auto* item) {
    if (present) {
      bucket.insert(item);
    } else {
      bucket.erase(item);
    }
  };
  if (const auto* volume = api::as<api::PersistentVolume>(object)) {
    if (const auto& claim = volume->spec.claimRef) {
      set(claimed_[{claim->ns, claim->name}], volume);
      return;
    }
    fileUnclaimed(*volume, present);
  } else if (const auto* capacity = api::as<api::CsiStorageCapacity>(object); capacity && capacity->nodeTopology) {
    const api::Labels& labels = capacity->nodeTopology->matchLabels;
    const auto [key, value] = labels.empty() ? api::Labels::Entry() : *labels.begin();
    set(capacities_[capacity->storageClassName].at(key, value), capacity);
  } else if (const auto* attachment = api::as<api::VolumeAttachment>(object)) {
    set(attachments_[attachment->spec.nodeName], attachment);
  }
}

template <class Visit>
void StorageIndex::forEachNodeWith(api::Labels::Entry label, Visit visit) const {
  if (label.first.empty()) return cluster_.allNodes().forEach(visit);
  const Topology& topology = cluster_.index<NodeLabelIndex>().topology(label.first);
  if (const DomainId domain = topology.domainWithValue(label.second))
    std::ranges::for_each(topology.nodesIn(domain), visit);
}

void StorageIndex::fileUnclaimed(const api::PersistentVolume& volume, bool present) {
  const Symbol className = volume.className();
  const auto known = nearUnclaimed_.find(className);
  for (const api::Labels::Entry& label : neededLabels(volume)) {
    Volumes& bucket = unclaimed_[className].at(label.first, label.second);
    const bool wasEmpty = bucket.empty();
    if (present) {
      bucket.insert(&volume);
    } else {
      bucket.erase(&volume);
    }
    if (known == nearUnclaimed_.end() || bucket.empty() == wasEmpty) continue;
    forEachNodeWith(label, [&](NodeId node) { known->second.set(node, isNearUnclaimed(node, className)); });
  }
}

bool StorageIndex::isNearUnclaimed(NodeId node, Symbol className) const {
  bool isNear = false;
  unclaimedVolumes(className).forEachNear(cluster_.node(node).labels(),
                                          [&](const Volumes& bucket) { isNear |= !bucket.empty(); });
  return isNear;
}

const NodeSet& StorageIndex::nodesNearUnclaimed(Symbol className) const {
  const auto [entry, isNew] = nearUnclaimed_.try_emplace(className);
  NodeSet& nodes = entry->second;
  if (isNew) cluster_.allNodes().forEach([&](NodeId node) { nodes.set(node, isNearUnclaimed(node, className)); });
  return nodes;
}

NodeSet StorageIndex::nodesNear(const api::PersistentVolume& volume) const {
  NodeSet nodes;
  for (const api::Labels::Entry& label : neededLabels(volume))
    forEachNodeWith(label, [&](NodeId node) { nodes.insert(node); });
  return nodes;
}

const ByNodeLabel<StorageIndex::Volumes>& StorageIndex::unclaimedVolumes(Symbol className) const {
  return entryOrEmpty(unclaimed_, className);
}

const StorageIndex::Volumes& StorageIndex::volumesNaming(api::NamespacedName claim) const {
  return entryOrEmpty(claimed_, claim);
}

const ByNodeLabel<StorageIndex::Capacities>& StorageIndex::capacities(Symbol className) const {
  return entryOrEmpty(capacities_, className);
}

const StorageIndex::Attachments& StorageIndex::attachments(Symbol nodeName) const {
  return entryOrEmpty(attachments_, nodeName);
}

}  // namespace ksched
