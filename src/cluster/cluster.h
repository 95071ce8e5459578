#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "api/node.h"
#include "api/object.h"
#include "api/pod.h"
#include "base/symbol.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "cluster/occupancy.h"
#include "release/release.h"

namespace ksched {

// Answers one family of questions about a Cluster. It is built on first use, from `const Cluster&`, and then follows
// every Edit, those of a rollback too.
class Index {
 public:
  virtual ~Index() = default;
  // Called once the cluster shows the change.
  virtual void update(const Delta& change) = 0;
};

// The objects, and all that outlives a scheduling cycle. It changes only by apply(). References into it, and into its
// indexes, last until the next apply(). Even const use is for one thread; give each thread its own copy.
class Cluster {
 public:
  Cluster(release::Release release, const std::vector<api::ObjectPtr>& objects);
  // The same objects under the same ids, with indexes of its own.
  Cluster(const Cluster& other);
  Cluster& operator=(const Cluster&) = delete;

  const release::Release& release() const { return release_; }

  Delta apply(const Edit& edit);
  void applyAll(const Edits& edits) {
    for (const Edit& edit : edits) apply(edit);
  }

  // Any object. Lists are in the order of their keys.
  api::ObjectPtr get(const api::Kind& kind, api::NamespacedName key) const;
  template <class T>
  const T* find(Symbol ns, Symbol name) const {
    return static_cast<const T*>(lookUp(T::kKind, {ns, name}));
  }
  template <class T>
  const T* find(Symbol name) const {
    return find<T>({}, name);
  }
  // Null unless a workload of this type controls the object, and is here.
  template <class T>
  const T* controllerOf(const api::Object& object) const {
    const api::OwnerReference* owner = object.metadata.controller();
    return owner != nullptr && owner->is(T::kKind) ? find<T>(object.metadata.ns, owner->name) : nullptr;
  }
  template <class T>
  std::vector<const T*> all(std::optional<Symbol> ns = std::nullopt) const {
    std::vector<const T*> typed;
    for (const api::Object* object : list(T::kKind, ns)) typed.push_back(static_cast<const T*>(object));
    return typed;
  }
  // Those named `stem`, or `stem`, a dash and more. Not for pods.
  template <class T>
  std::vector<const T*> namedAfter(api::NamespacedName stem) const {
    std::vector<const T*> typed;
    for (const api::Object* object : listNamedAfter(T::kKind, stem)) typed.push_back(static_cast<const T*>(object));
    return typed;
  }
  std::vector<const api::Object*> list(const api::Kind& kind, std::optional<Symbol> ns) const;
  // Whether there is any object of the kind.
  bool has(const api::Kind& kind) const;
  std::vector<api::ObjectPtr> objects() const;
  // Those that it was made from. The statuses of quotas and budgets count these.
  const std::vector<api::ObjectPtr>& initialObjects() const { return *initialObjects_; }
  // Empty for a namespace that has no object.
  const api::Labels& namespaceLabels(Symbol ns) const;

  // Nodes. Arrays indexed by NodeId need nodeSlots() entries.
  std::size_t nodeCount() const { return nodeCount_; }
  std::size_t nodeSlots() const { return nodes_.size(); }
  const NodeSet& allNodes() const { return existingNodes_; }
  // The scheduler's order: one node from each zone in turn.
  const std::vector<NodeId>& nodeOrder() const;
  std::size_t searchStart() const { return searchStart_; }
  // None unless the node exists.
  NodeId nodeId(Symbol name) const;
  const api::Node& node(NodeId id) const { return *nodes_[id.index()].object; }
  Symbol nodeName(NodeId id) const { return nodeNames_[id.index()]; }
  const NodeSet& cordonedNodes() const { return cordonedNodes_; }
  const Resources& allocatable(NodeId id) const { return allocatable_[id.index()]; }
  const Occupancy& occupancy(NodeId id) const { return occupancies_[id.index()]; }
  // Allocatable less requested; negative on a node that is overcommitted.
  std::int64_t unrequested(NodeId id, Symbol resource) const {
    return wrappingSubtract(allocatable(id).get(resource), occupancy(id).requested.get(resource));
  }
  // Pending pods whose status.nominatedNodeName is this node, and the nodes that have any.
  const std::vector<PodId>& nominatedPods(NodeId id) const { return nodes_[id.index()].nominated; }
  const NodeSet& nodesWithNominations() const { return nodesWithNominations_; }

  // Pods, ended ones included. Arrays indexed by PodId need podSlots() entries.
  std::size_t podSlots() const { return pods_.size(); }
  // None unless the pod exists.
  PodId podId(api::NamespacedName key) const;
  bool exists(PodId id) const { return pods_[id.index()].object != nullptr; }
  const api::Pod& pod(PodId id) const { return *pods_[id.index()].object; }
  const std::shared_ptr<const api::Pod>& podPtr(PodId id) const { return pods_[id.index()].object; }
  // As pod(id).priority(), without a visit to the pod.
  std::int32_t priority(PodId id) const { return pods_[id.index()].priority; }
  const Footprint& footprint(PodId id) const { return *pods_[id.index()].footprint; }
  // The node whose Occupancy holds the pod; none if it is pending or has ended. The node may not exist: see allNodes().
  NodeId nodeOf(PodId id) const { return pods_[id.index()].node; }
  // The same for any version of a pod that the cluster has held.
  NodeId nodeOf(const api::Pod& pod) const;
  // In order of arrival. This is a pass over all pods: not for use in a cycle.
  std::vector<PodId> pendingPods() const;

  template <class IndexType>
  const IndexType& index() const {
    static constexpr char kKey = 0;
    if (const Index* found = findIndex(&kKey)) return static_cast<const IndexType&>(*found);
    return static_cast<const IndexType&>(addIndex(&kKey, std::make_unique<IndexType>(*this)));
  }

 private:
  friend class Transaction;
  friend class Watch;

  struct NodeSlot {
    std::shared_ptr<const api::Node> object;
    std::size_t arrival = 0;
    std::vector<PodId> nominated;
  };
  struct PodSlot {
    std::shared_ptr<const api::Pod> object;
    std::shared_ptr<const Footprint> footprint;
    NodeId node;
    std::int32_t priority = 0;
  };
  struct Undo {
    Edit edit;
    std::size_t nodeArrival = 0;  // a node that comes back takes its old place in nodeOrder()
  };
  using Shelf = std::map<api::NamespacedName, api::ObjectPtr, api::ByKey>;

  const api::Object* lookUp(const api::Kind& kind, api::NamespacedName key) const;
  std::vector<const api::Object*> listNamedAfter(const api::Kind& kind, api::NamespacedName stem) const;
  const Index* findIndex(const void* key) const;
  const Index& addIndex(const void* key, std::unique_ptr<Index> index) const;

  Delta store(const api::Kind& kind, api::NamespacedName key, api::ObjectPtr object);
  void storeNode(Delta& change);
  void storePod(api::NamespacedName key, Delta& change);
  void occupy(PodId id);
  void vacate(PodId id);
  NodeId nodeSlot(Symbol name);
  void rollBackTo(std::size_t mark);

  release::Release release_;
  std::shared_ptr<const std::vector<api::ObjectPtr>> initialObjects_;
  std::unordered_map<const api::Kind*, Shelf> shelves_;  // every kind but Pod

  std::unordered_map<Symbol, NodeId> nodeIds_;
  std::vector<NodeSlot> nodes_;
  std::vector<Symbol> nodeNames_;
  std::vector<Resources> allocatable_;
  std::vector<Occupancy> occupancies_;
  NodeSet existingNodes_;
  NodeSet cordonedNodes_;
  NodeSet nodesWithNominations_;
  std::size_t nodeCount_ = 0;
  std::size_t arrivals_ = 0;
  std::size_t searchStart_ = 0;
  mutable std::vector<NodeId> nodeOrder_;  // empty when stale

  std::unordered_map<api::NamespacedName, PodId> podIds_;
  std::vector<PodSlot> pods_;
  PodId lastStoredPod_;  // the next one is likely its replica, and may share its Footprint

  mutable std::vector<std::pair<const void*, std::unique_ptr<Index>>> indexes_;
  std::vector<Undo> undoLog_;
  int openTransactions_ = 0;
};

// Undoes, when it ends, every Edit that the cluster took in the meantime. Transactions nest.
class Transaction {
 public:
  explicit Transaction(Cluster& cluster) : cluster_(cluster), mark_(cluster.undoLog_.size()) {
    ++cluster_.openTransactions_;
  }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() {  // NOLINT(bugprone-exception-escape): only allocation can fail here
    cluster_.rollBackTo(mark_);
    --cluster_.openTransactions_;
  }

 private:
  Cluster& cluster_;
  std::size_t mark_;
};

}  // namespace ksched
