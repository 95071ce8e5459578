#include "render/change_words.h"

#include <vector>

#include "api/node.h"
#include "api/pod.h"
#include "base/lists.h"
#include "base/phrases.h"

namespace ksched::render {
namespace {

using Phrases = std::vector<std::string>;

void addLabelChanges(const api::Labels& before, const api::Labels& after, Phrases& out) {
  for (const auto& [key, value] : after) {
    const Symbol* was = before.find(key);
    if (was == nullptr || *was != value) out.push_back(concat("labelled ", key, '=', value));
  }
  for (const auto& [key, value] : before) {
    if (!after.contains(key)) out.push_back(concat("label ", key, " removed"));
  }
}

void addTaintsNotIn(const api::Node& node, const api::Node& other, std::string_view verb, Phrases& out) {
  for (const api::Taint& taint : node.spec.taints) {
    if (!contains(other.spec.taints, taint)) {
      out.push_back(concat("taint ", taint.key, ' ', verb));
    }
  }
}

void addNodeChanges(const api::Node& before, const api::Node& after, Phrases& out) {
  if (before.spec.unschedulable != after.spec.unschedulable) {
    out.emplace_back(after.spec.unschedulable ? "cordoned" : "uncordoned");
  }
  addTaintsNotIn(before, after, "removed", out);
  addTaintsNotIn(after, before, "added", out);
  for (const auto& [resource, amount] : *after.status.allocatable) {
    if (before.status.allocatable->get(resource) != amount) out.push_back(concat(resource, " now ", toString(amount)));
  }
  for (const api::Condition& condition : after.status.conditions) {
    const api::Condition* was = api::findCondition(*before.status.conditions, condition.type.text());
    if (was == nullptr || was->status != condition.status) out.push_back(concat(condition.type, '=', condition.status));
  }
}

void addPodChanges(const api::Pod& before, const api::Pod& after, Phrases& out) {
  if (after.hasNode() && (before.assumed || before.spec.nodeName != after.spec.nodeName) && !after.assumed) {
    out.push_back(concat("bound to ", after.spec.nodeName));
  }
  if (before.hasNode() && !after.hasNode()) out.push_back(concat("gave up its room on ", before.spec.nodeName));
  if (before.status.phase != after.status.phase) out.push_back(concat("now ", nameOf(after.status.phase)));
  if (!before.terminating() && after.terminating()) out.emplace_back("terminating");
  if (before.spec.schedulingGates != after.spec.schedulingGates) {
    out.push_back(concat(counted(after.spec.schedulingGates.size(), "scheduling gate"), " left"));
  }
  if (before.spec.tolerations != after.spec.tolerations) out.emplace_back("tolerations changed");
  if (before.spec.containers != after.spec.containers) out.emplace_back("containers changed");
}

std::string creationOrDeletion(const api::Object& object, std::string_view verb) {
  const auto* pod = api::as<api::Pod>(&object);
  return concat(describe(object), ' ', verb,
                pod != nullptr && pod->hasNode() ? concat(" on ", pod->spec.nodeName) : "");
}

}  // namespace

std::string changeInWords(const outcome::ObjectChange& change) {
  if (!change.before) return creationOrDeletion(*change.after, "created");
  if (!change.after) return creationOrDeletion(*change.before, "deleted");

  Phrases phrases;
  if (const auto* node = api::as<api::Node>(change.after))
    addNodeChanges(*api::as<api::Node>(change.before), *node, phrases);
  if (const auto* pod = api::as<api::Pod>(change.after))
    addPodChanges(*api::as<api::Pod>(change.before), *pod, phrases);
  addLabelChanges(change.before->labels(), change.after->labels(), phrases);
  if (phrases.empty()) return concat(describe(*change.after), " updated");
  return concat(describe(*change.after), ": ", someOf(phrases));
}

}  // namespace ksched::render
