#include "snapshot/minimize.h"

#include <algorithm>
#include <span>
#include <unordered_set>
#include <utility>

#include "api/lookup.h"
#include "api/node.h"
#include "api/pod.h"

namespace ksched::snapshot {
namespace {

api::Snapshot without(api::Snapshot snapshot, std::span<const api::ObjectPtr> dropped) {
  const std::unordered_set<api::ObjectPtr> objects(dropped.begin(), dropped.end());
  std::unordered_set<Symbol> nodes;
  for (const api::ObjectPtr& object : dropped) {
    if (api::as<api::Node>(object) != nullptr) nodes.insert(object->metadata.name);
  }
  std::erase_if(snapshot.objects, [&](const api::ObjectPtr& object) {
    const auto* pod = api::as<api::Pod>(object);
    return objects.contains(object) || (pod != nullptr && nodes.contains(pod->spec.nodeName));
  });
  return snapshot;
}

// Tries all of `candidates` at once, and where that fails, each half.
void dropWhatCanGo(api::Snapshot& snapshot, std::span<const api::ObjectPtr> candidates, const StillHolds& holds) {
  api::Snapshot smaller = without(snapshot, candidates);
  if (smaller.objects.size() == snapshot.objects.size()) return;
  if (holds(smaller)) {
    snapshot = std::move(smaller);
  } else if (candidates.size() > 1) {
    dropWhatCanGo(snapshot, candidates.subspan(candidates.size() / 2), holds);
    dropWhatCanGo(snapshot, candidates.first(candidates.size() / 2), holds);
  }
}

}  // namespace

api::Snapshot minimize(api::Snapshot snapshot, const StillHolds& holds) {
  for (std::size_t before = 0; before != snapshot.objects.size();) {
    before = snapshot.objects.size();
    // Nodes first: each that goes makes all later tries cheaper.
    for (const bool ofNodes : {true, false}) {
      std::vector<api::ObjectPtr> candidates = snapshot.objects;
      std::erase_if(candidates,
                    [&](const api::ObjectPtr& object) { return (api::as<api::Node>(object) != nullptr) != ofNodes; });
      dropWhatCanGo(snapshot, candidates, holds);
    }
  }
  const api::Lookup kept = api::lookupIn(snapshot.objects);
  std::erase_if(snapshot.replaced, [&](const api::ObjectPtr& old) { return kept(old->kind(), old->key()) == nullptr; });
  return snapshot;
}

}  // namespace ksched::snapshot
