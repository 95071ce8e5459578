#include "cluster/cluster.h"

#include <algorithm>

#include "api/namespace.h"
#include "base/text.h"

namespace ksched {

Cluster::Cluster(release::Release release, const std::vector<api::ObjectPtr>& objects)
    : release_(std::move(release)), initialObjects_(std::make_shared<std::vector<api::ObjectPtr>>(objects)) {
  std::vector<api::ObjectPtr> nodes;
  for (const api::ObjectPtr& object : objects) {
    if (api::as<api::Node>(object) != nullptr) nodes.push_back(object);
  }
  std::sort(nodes.begin(), nodes.end(), [](const api::ObjectPtr& a, const api::ObjectPtr& b) {
    return ByText()(a->metadata.name, b->metadata.name);
  });
  for (const api::ObjectPtr& node : nodes) store(node->kind(), node->key(), node);

  pods_.reserve(objects.size() - nodes.size());
  podIds_.reserve(objects.size() - nodes.size());
  for (const api::ObjectPtr& object : objects) {
    if (api::as<api::Node>(object) == nullptr) store(object->kind(), object->key(), object);
  }
}

Cluster::Cluster(const Cluster& other)
    : release_(other.release_),
      initialObjects_(other.initialObjects_),
      shelves_(other.shelves_),
      nodeIds_(other.nodeIds_),
      nodes_(other.nodes_),
      nodeNames_(other.nodeNames_),
      allocatable_(other.allocatable_),
      occupancies_(other.occupancies_),
      existingNodes_(other.existingNodes_),
      cordonedNodes_(other.cordonedNodes_),
      nodesWithNominations_(other.nodesWithNominations_),
      nodeCount_(other.nodeCount_),
      arrivals_(other.arrivals_),
      searchStart_(other.searchStart_),
      podIds_(other.podIds_),
      pods_(other.pods_) {}

Delta Cluster::apply(const Edit& edit) {
  if (const auto* start = std::get_if<SetSearchStart>(&edit)) {
    if (openTransactions_ > 0) undoLog_.push_back({SetSearchStart{searchStart_}});
    searchStart_ = start->position;
    return {};
  }
  const auto* put = std::get_if<Put>(&edit);
  Delta change = put != nullptr ? store(put->object->kind(), put->object->key(), put->object)
                                : store(*std::get<Remove>(edit).kind, std::get<Remove>(edit).key, nullptr);
  if (change.object() == nullptr) return change;
  if (openTransactions_ > 0) {
    undoLog_.push_back({inverse(change), change.node ? nodes_[change.node.index()].arrival : 0});
  }
  // An index that this builds on the way has already seen the change.
  // NOLINTNEXTLINE(modernize-loop-convert): the list may grow
  for (std::size_t i = 0, known = indexes_.size(); i < known; ++i) indexes_[i].second->update(change);
  return change;
}

void Cluster::rollBackTo(std::size_t mark) {
  const int open = std::exchange(openTransactions_, 0);
  for (; undoLog_.size() > mark; undoLog_.pop_back()) {
    const Undo& undo = undoLog_.back();
    if (const NodeId node = apply(undo.edit).node) nodes_[node.index()].arrival = undo.nodeArrival;
  }
  openTransactions_ = open;
}

Delta Cluster::store(const api::Kind& kind, api::NamespacedName key, api::ObjectPtr object) {
  Delta change{.after = std::move(object)};
  if (&kind == &api::Pod::kKind) {
    storePod(key, change);
    return change;
  }
  Shelf& shelf = shelves_[&kind];
  const auto entry = shelf.try_emplace(shelf.end(), key);
  change.before = std::exchange(entry->second, change.after);
  if (!change.after) shelf.erase(entry);
  if (change.is<api::Node>()) storeNode(change);
  return change;
}

api::ObjectPtr Cluster::get(const api::Kind& kind, api::NamespacedName key) const {
  if (&kind == &api::Pod::kKind) {
    const PodId id = podId(key);
    return id ? podPtr(id) : nullptr;
  }
  return lookUp(kind, key) != nullptr ? shelves_.at(&kind).at(key) : nullptr;
}

const api::Object* Cluster::lookUp(const api::Kind& kind, api::NamespacedName key) const {
  if (&kind == &api::Pod::kKind) {
    const PodId id = podId(key);
    return id ? &pod(id) : nullptr;
  }
  const auto shelf = shelves_.find(&kind);
  if (shelf == shelves_.end()) return nullptr;
  const auto entry = shelf->second.find(key);
  return entry != shelf->second.end() ? entry->second.get() : nullptr;
}

std::vector<const api::Object*> Cluster::list(const api::Kind& kind, std::optional<Symbol> ns) const {
  std::vector<const api::Object*> found;
  if (&kind == &api::Pod::kKind) {
    for (const PodSlot& slot : pods_) {
      if (slot.object && (!ns || slot.object->metadata.ns == *ns)) found.push_back(slot.object.get());
    }
    std::sort(found.begin(), found.end(),
              [](const api::Object* a, const api::Object* b) { return api::ByKey()(a->key(), b->key()); });
  } else if (const auto shelf = shelves_.find(&kind); shelf != shelves_.end()) {
    const Shelf& entries = shelf->second;
    for (auto entry = ns ? entries.lower_bound({*ns, {}}) : entries.begin();
         entry != entries.end() && (!ns || entry->first.ns == *ns); ++entry) {
      found.push_back(entry->second.get());
    }
  }
  return found;
}

std::vector<const api::Object*> Cluster::listNamedAfter(const api::Kind& kind, api::NamespacedName stem) const {
  std::vector<const api::Object*> found;
  if (!has(kind)) return found;
  if (const api::Object* namesake = lookUp(kind, stem)) found.push_back(namesake);
  const Shelf& shelf = shelves_.at(&kind);
  const Symbol prefix(concat(stem.name, '-'));
  for (auto entry = shelf.lower_bound({stem.ns, prefix});
       entry != shelf.end() && entry->first.ns == stem.ns && entry->first.name.text().starts_with(prefix.text());
       ++entry) {
    found.push_back(entry->second.get());
  }
  return found;
}

bool Cluster::has(const api::Kind& kind) const {
  if (&kind == &api::Pod::kKind) {
    return std::any_of(pods_.begin(), pods_.end(), [](const PodSlot& slot) { return slot.object != nullptr; });
  }
  const auto shelf = shelves_.find(&kind);
  return shelf != shelves_.end() && !shelf->second.empty();
}

std::vector<api::ObjectPtr> Cluster::objects() const {
  std::vector<const api::Kind*> kinds;
  kinds.reserve(shelves_.size());
  for (const auto& shelf : shelves_) kinds.push_back(shelf.first);
  std::sort(kinds.begin(), kinds.end(), [](const api::Kind* a, const api::Kind* b) {
    return std::pair(a->name, a->apiVersion) < std::pair(b->name, b->apiVersion);
  });
  std::vector<api::ObjectPtr> found;
  for (const api::Kind* kind : kinds) {
    for (const auto& entry : shelves_.at(kind)) found.push_back(entry.second);
  }
  for (const PodSlot& slot : pods_) {
    if (slot.object) found.push_back(slot.object);
  }
  return found;
}

const api::Labels& Cluster::namespaceLabels(Symbol ns) const {
  static const api::Labels none;
  const auto* object = find<api::Namespace>(ns);
  return object != nullptr ? object->labels() : none;
}

const Index* Cluster::findIndex(const void* key) const {
  for (const auto& [candidate, index] : indexes_) {
    if (candidate == key) return index.get();
  }
  return nullptr;
}

const Index& Cluster::addIndex(const void* key, std::unique_ptr<Index> index) const {
  return *indexes_.emplace_back(key, std::move(index)).second;
}

}  // namespace ksched
