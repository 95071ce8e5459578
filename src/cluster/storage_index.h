#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "api/storage.h"
#include "api/symbol_map.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"

namespace ksched {

// Objects filed under a node label that they need, so that a node meets only those that may reach it.
template <class Bucket>
class ByNodeLabel {
 public:
  // An empty key is for objects that need no one label.
  Bucket& at(Symbol key, Symbol value) { return buckets_[key][value]; }

  template <class Visit>
  void forEachNear(const api::Labels& nodeLabels, Visit visit) const {
    for (const auto& [key, byValue] : buckets_) {
      if (const auto bucket = byValue.find(nodeLabels.get(key)); bucket != byValue.end()) visit(bucket->second);
    }
  }

 private:
  std::map<Symbol, std::unordered_map<Symbol, Bucket>, ByText> buckets_;
};

// Which volumes, capacities and attachments matter to a claim or a node.
class StorageIndex final : public Index {
 public:
  struct SmallestFirst {
    using is_transparent = void;
    bool operator()(const api::PersistentVolume* a, const api::PersistentVolume* b) const;
    bool operator()(const api::PersistentVolume* volume, const api::Quantity& size) const {
      return volume->size() < size;
    }
  };
  struct ByObjectKey {
    bool operator()(const api::Object* a, const api::Object* b) const { return api::ByKey()(a->key(), b->key()); }
  };
  using Volumes = std::set<const api::PersistentVolume*, SmallestFirst>;
  using Capacities = std::set<const api::CsiStorageCapacity*, ByObjectKey>;
  using Attachments = std::set<const api::VolumeAttachment*, ByObjectKey>;

  explicit StorageIndex(const Cluster& cluster);
  void update(const Delta& change) override;

  // The volumes of a class that have no claimRef.
  const ByNodeLabel<Volumes>& unclaimedVolumes(Symbol className) const;
  // No other node is reached by any of those, or by this volume.
  const NodeSet& nodesNearUnclaimed(Symbol className) const;
  NodeSet nodesNear(const api::PersistentVolume& volume) const;
  // The volumes whose claimRef has this namespace and name.
  const Volumes& volumesNaming(api::NamespacedName claim) const;
  const ByNodeLabel<Capacities>& capacities(Symbol className) const;
  const Attachments& attachments(Symbol nodeName) const;

 private:
  void file(const api::Object* object, bool present);

  void fileUnclaimed(const api::PersistentVolume& volume, bool present);
  bool isNearUnclaimed(NodeId node, Symbol className) const;
  template <class Visit>
  void forEachNodeWith(api::Labels::Entry label, Visit visit) const;

  const Cluster& cluster_;
  mutable std::unordered_map<Symbol, NodeSet> nearUnclaimed_;  // by class; made on first use
  std::unordered_map<Symbol, ByNodeLabel<Volumes>> unclaimed_;
  std::unordered_map<api::NamespacedName, Volumes> claimed_;
  std::unordered_map<Symbol, ByNodeLabel<Capacities>> capacities_;
  std::unordered_map<Symbol, Attachments> attachments_;
};

}  // namespace ksched
