#include "scheduler/replay/event_edits.h"

#include <string_view>

namespace ksched::scheduler {
namespace {

using Type = api::TimelineEvent::Type;

InputError impossible(const api::TimelineEvent& event, std::size_t number, std::string_view verb,
                      std::string_view why) {
  return {event.origin, concat("event ", number, ' ', verb, ' ', event.kindName, ' ', toString(event.key), why)};
}

api::ObjectPtr applyPatch(const api::TimelineEvent& event, std::size_t number, const api::Object& current) {
  try {
    return event.patch(current);
  } catch (const InputError& error) {
    throw InputError(concat(error.what(), " (in event ", number, ')'));
  }
}

}  // namespace

std::optional<Edit> EventEdits::of(const api::TimelineEvent& event, std::size_t number) {
  if (event.kind == nullptr) return std::nullopt;
  const api::ObjectPtr current = cluster_.get(*event.kind, event.key);
  // Whether a pod is preempted depends on the release, so it does not make a Timeline wrong.
  if (!current && wasEvicted(event)) {
    if (event.type != Type::Update) evicted_.erase(event.key);
    if (event.type != Type::Create) return std::nullopt;
  }
  if (watched_) return ofWatched(event, current);

  if (event.type == Type::Create) {
    if (current) throw impossible(event, number, "creates", ", which already exists");
    return Put{event.object};
  }
  if (!current) {
    throw impossible(event, number, event.type == Type::Update ? "updates" : "deletes",
                     concat(", which does not exist at ", toString(event.at)));
  }
  if (event.type == Type::Delete) return removed(*current);
  return Put{applyPatch(event, number, *current)};
}

std::optional<Edit> EventEdits::ofWatched(const api::TimelineEvent& event, const api::ObjectPtr& current) {
  if (event.type == Type::Delete) return Remove{event.kind, event.key};
  const auto* ours = api::as<api::Pod>(current);
  const auto* theirs = api::as<api::Pod>(event.object);
  if (ours == nullptr || theirs->hasNode() || ours->metadata.uid != theirs->metadata.uid) return Put{event.object};
  // Until the real scheduler binds the pod, it stays where the replay has put it.
  return edited(*theirs, [&](api::Pod& pod) {
    pod.spec.nodeName = ours->spec.nodeName;
    pod.status.nominatedNodeName = ours->status.nominatedNodeName;
    pod.assumed = ours->assumed;
  });
}

bool EventEdits::wasEvicted(const api::TimelineEvent& event) {
  if (event.kind != &api::Pod::kKind) return false;
  for (const auto& changes = journal_.changes(); changesSeen_ < changes.size(); ++changesSeen_) {
    const auto& [change, at, cause] = changes[changesSeen_];
    if (change.pod && !change.after && !cause) evicted_.insert(change.before->key());
  }
  return evicted_.contains(event.key);
}

}  // namespace ksched::scheduler
