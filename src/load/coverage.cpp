#include "load/coverage.h"

#include <algorithm>

#include "api/pod.h"
#include "base/lists.h"

namespace ksched::load {
namespace {

using Slices = std::vector<const Batch*>;  // of one document

// Only -A puts pods of two namespaces into one list. If none is on a node, a field selector chose them.
bool hasPodsOfAllNamespaces(const Slices& document) {
  Symbol first;
  bool several = false, bound = false;
  for (const Batch* batch : document) {
    for (const std::shared_ptr<api::Object>& object : batch->objects) {
      const auto* pod = api::as<api::Pod>(object.get());
      if (pod == nullptr || !pod->stored) continue;
      if (first.empty()) first = pod->metadata.ns;
      several = several || pod->metadata.ns != first;
      bound = bound || pod->hasNode();
      if (several && bound) return true;
    }
  }
  return false;
}

// kubectl fetches every page before it prints a List.
bool isKubectlListOf(const Slices& document, const api::Kind* kind) {
  const auto isOfKind = [kind](const auto& object) { return object->stored && &object->kind() == kind; };
  return document.back()->list.kind == "List" && std::ranges::any_of(document, [&](const Batch* batch) {
           return std::ranges::any_of(batch->objects, isOfKind);
         });
}

}  // namespace

Coverage coverageOf(const std::deque<Batch>& batches) {
  Coverage found;
  std::vector<Slices> uncut;
  Slices slices;
  for (const Batch& batch : batches) {
    for (const api::Kind* kind : batch.listedKinds) addOnce(found.listedKinds, kind);
    for (const api::Kind* kind : batch.cutKinds) addOnce(found.cutKinds, kind);
    slices.push_back(&batch);
    if (batch.continued) continue;
    if (batch.cutKinds.empty() && !batch.list.kind.empty()) uncut.push_back(slices);
    slices.clear();
  }
  // A list's last page has no `continue`.
  std::erase_if(found.cutKinds, [&](const api::Kind* kind) {
    return contains(found.listedKinds, kind) ||
           std::ranges::any_of(uncut, [kind](const Slices& document) { return isKubectlListOf(document, kind); });
  });
  // A whole PodList may be that of one namespace.
  std::erase(found.listedKinds, &api::Pod::kKind);
  if (std::ranges::any_of(uncut, hasPodsOfAllNamespaces)) found.listedKinds.push_back(&api::Pod::kKind);
  return found;
}

}  // namespace ksched::load
