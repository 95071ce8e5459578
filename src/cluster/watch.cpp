#include "cluster/watch.h"

#include <algorithm>
#include <unordered_set>

namespace ksched {

bool Watch::changedSince(Position then) const {
  return std::any_of(cluster_.undoLog_.begin() + static_cast<std::ptrdiff_t>(then), cluster_.undoLog_.end(),
                     [](const Cluster::Undo& undo) { return !std::holds_alternative<SetSearchStart>(undo.edit); });
}

std::vector<Delta> Watch::since(Position then) const {
  std::vector<Delta> changes;
  std::unordered_map<const api::Kind*, std::unordered_set<api::NamespacedName>> seen;
  for (std::size_t at = then; at < position(); ++at) {
    const Edit& undo = cluster_.undoLog_[at].edit;
    if (std::holds_alternative<SetSearchStart>(undo)) continue;
    const auto* put = std::get_if<Put>(&undo);
    const Remove id = put != nullptr ? removed(*put->object) : std::get<Remove>(undo);
    if (!seen[id.kind].insert(id.key).second) continue;
    Delta change{put != nullptr ? put->object : nullptr, cluster_.get(*id.kind, id.key)};
    if (change.is<api::Pod>()) change.pod = cluster_.podIds_.at(id.key);
    if (change.object() != nullptr) changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace ksched
