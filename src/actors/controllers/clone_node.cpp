#include "actors/controllers/clone_node.h"

#include <memory>
#include <unordered_set>

#include "actors/controllers/daemon_pods.h"
#include "api/devices.h"
#include "api/node.h"
#include "api/storage.h"
#include "api/well_known.h"
#include "apiserver/api_server.h"

namespace ksched::controllers {
namespace {

template <class T>
std::shared_ptr<T> renamed(const T& original, Symbol name) {
  auto copy = std::make_shared<T>(original);
  copy->metadata.name = name;
  copy->metadata.uid = apiserver::uidFor(*copy);
  copy->metadata.deletionTimestamp.reset();
  return copy;
}

// Such a taint tells the state of one machine, not of its pool.
bool isPassingTaint(const api::Taint& taint) {
  return taint.key.text().starts_with("node.kubernetes.io/") || taint.key == "ToBeDeletedByClusterAutoscaler" ||
         taint.key == "DeletionCandidateOfClusterAutoscaler" || taint.key == "karpenter.sh/disrupted";
}

api::ObjectPtr freshNode(const api::Node& like, Symbol name) {
  const std::shared_ptr<api::Node> node = renamed(like, name);
  for (const auto& [key, value] : like.labels()) {
    if (key == api::kHostnameLabel || value == like.metadata.name) node->metadata.labels.edit()[key] = name;
  }
  node->spec.unschedulable = false;
  std::erase_if(node->spec.taints.edit(), isPassingTaint);
  node->status.images = {};
  node->status.conditions = {};
  return node;
}

bool comesWithNode(const api::Object& object, Symbol node) {
  if (const auto* pod = api::as<api::Pod>(&object)) {
    return pod->spec.nodeName == node && api::isTiedToNode(*pod) && !pod->ended() && !pod->terminating();
  }
  if (const auto* slice = api::as<api::ResourceSlice>(&object)) return slice->spec.reach.nodeName == node;
  return api::as<api::CsiNode>(&object) != nullptr && object.metadata.name == node;
}

api::ObjectPtr movedTo(const api::Object& object, Symbol node) {
  const Symbol name(concat(object.metadata.name, '-', node));
  if (const auto* original = api::as<api::Pod>(&object)) {
    const std::shared_ptr<api::Pod> pod = renamed(*original, name);
    pod->spec.nodeName = node;
    pinToNode(*pod, node);
    return pod;
  }
  if (const auto* original = api::as<api::ResourceSlice>(&object)) {
    const std::shared_ptr<api::ResourceSlice> slice = renamed(*original, name);
    slice->spec.reach.nodeName = node;
    slice->spec.pool.name = Symbol(concat(original->spec.pool.name, '-', node));
    return slice;
  }
  return renamed(static_cast<const api::CsiNode&>(object), node);
}

}  // namespace

std::vector<api::ObjectPtr> cloneNode(const std::vector<api::ObjectPtr>& objects, Symbol like, std::int64_t count) {
  const api::Node* original = nullptr;
  std::unordered_set<Symbol> taken;
  std::vector<const api::Object*> companions;
  for (const api::ObjectPtr& object : objects) {
    if (comesWithNode(*object, like)) companions.push_back(object.get());
    const auto* node = api::as<api::Node>(object);
    if (node == nullptr) continue;
    taken.insert(node->metadata.name);
    if (node->metadata.name == like) original = node;
  }
  std::vector<api::ObjectPtr> made;
  for (std::int64_t number = 1; original != nullptr && count > 0; ++number) {
    const Symbol name(concat(like, "-new-", number));
    if (taken.contains(name)) continue;
    --count;
    made.push_back(freshNode(*original, name));
    for (const api::Object* companion : companions) made.push_back(movedTo(*companion, name));
  }
  return made;
}

}  // namespace ksched::controllers
