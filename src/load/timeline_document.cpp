#include "load/timeline_document.h"

#include <initializer_list>
#include <memory>
#include <utility>

#include "api/node.h"
#include "api/pod.h"
#include "base/lists.h"
#include "load/kinds.h"
#include "load/objects.h"

namespace ksched::load {
namespace {

using EventType = api::TimelineEvent::Type;

// `subject` is "event 3", "event 3: update" or "Timeline".
class TimelinePart {
 public:
  TimelinePart(const doc::Tree& tree, std::string subject) : tree_(tree), subject_(std::move(subject)) {
    if (!tree.isObject()) throw error(tree, concat("expected a map, found ", describe(tree.type())));
  }

  InputError error(const doc::Tree& at, std::string_view cause) const {
    return {at.origin(), concat(subject_, ": ", cause)};
  }

  void allowOnly(std::initializer_list<std::string_view> known) const {
    for (const doc::Tree& member : tree_) {
      if (contains(known, member.key())) continue;
      throw error(member, concat("unknown field ", goQuoted(member.key()), "; it can have ", join(known, ", ")));
    }
  }

  const std::string& text(std::string_view field) const {
    const doc::Tree& value = required(field);
    if (value.text().empty()) throw error(value, concat(field, ": expected a name, found ", describe(value.type())));
    return value.text();
  }

  Duration duration(std::string_view field) const {
    const doc::Tree& value = required(field);
    const std::optional<Duration> parsed = parseDuration(value.text());
    if (!parsed) {
      throw error(value, concat(field, ": ", goQuoted(value.text()), " is not a duration, such as 90s or 5m"));
    }
    if (*parsed < Duration{} || *parsed > api::kLongestTimeline) {
      throw error(value, concat(field, ": ", value.text(), " is not between 0s and ", toString(api::kLongestTimeline)));
    }
    return *parsed;
  }

 private:
  const doc::Tree& required(std::string_view field) const {
    const doc::Tree& value = tree_[field];
    if (value.isNull()) throw error(tree_, concat(field, " is missing"));
    return value;
  }

  const doc::Tree& tree_;
  std::string subject_;
};

// Any kind may be one that scheduling does not read, but not `pod`, or `Pod` in the group `apps`.
void refuseMisspeltKind(const TimelinePart& part, const doc::Tree& body) {
  const std::string& apiVersion = part.text("apiVersion");
  const std::string& name = part.text("kind");
  if (name == "List") throw part.error(body, "an event has one object, not a List");
  if (const api::Kind* meant = kindNamedLike(apiVersion, name)) {
    throw part.error(body, concat("there is no kind ", name, " in ", apiVersion, "; did you mean ", meant->name, " in ",
                                  meant->apiVersion, '?'));
  }
}

void readKind(const TimelinePart& part, const doc::Tree& body, api::TimelineEvent& event) {
  event.kindName = Symbol(part.text("kind"));
  const KindEntry* entry = findKind(part.text("apiVersion"), event.kindName.text());
  if (entry == nullptr) return refuseMisspeltKind(part, body);
  if (entry->fromTree == nullptr) event.kind = entry->kind;
}

void readCreation(const doc::Tree& body, std::size_t number, Symbol defaultNamespace, api::TimelineEvent& event) {
  const TimelinePart part(body, concat("event ", number, ": create"));
  readKind(part, body, event);
  const doc::Tree& metadata = body["metadata"];
  if (metadata["name"].text().empty()) throw part.error(body, "metadata.name is missing");
  event.key = {Symbol(metadata["namespace"].text()), Symbol(metadata["name"].text())};
  if (event.kind == nullptr) return;
  try {
    const std::shared_ptr<api::Object> object = decodeStoredObject(body, defaultNamespace);
    event.key = object->key();
    event.object = object;
  } catch (const InputError& error) {
    throw InputError(concat(error.what(), " (in event ", number, ')'));
  }
}

void readTarget(const TimelinePart& part, const doc::Tree& body, Symbol defaultNamespace, api::TimelineEvent& event) {
  readKind(part, body, event);
  event.key = {Symbol(body["namespace"].text()), Symbol(part.text("name"))};
  if (event.kind == nullptr) return;
  if (!event.kind->namespaced) event.key.ns = {};
  if (event.kind->namespaced && event.key.ns.empty()) event.key.ns = defaultNamespace;
}

void readUpdate(doc::Tree& body, std::size_t number, Symbol defaultNamespace, api::TimelineEvent& event) {
  const TimelinePart part(body, concat("event ", number, ": update"));
  part.allowOnly({"apiVersion", "kind", "namespace", "name", "patch"});
  readTarget(part, body, defaultNamespace, event);
  doc::Tree* patch = body.find("patch");
  if (patch == nullptr) throw part.error(body, "patch is missing");
  if (!patch->isObject()) throw part.error(*patch, concat("patch: expected a map, found ", describe(patch->type())));
  if (event.kind == &api::Pod::kKind || event.kind == &api::Node::kKind) {
    TimelinePart(*patch, concat("event ", number, ": update: patch"))
        .allowOnly({"apiVersion", "kind", "metadata", "spec", "status"});
  }
  event.changesAnnotations = (*patch)["metadata"].find("annotations") != nullptr;
  event.patch = [tree = std::move(*patch)](const api::Object& object) { return patched(object, tree); };
}

api::TimelineEvent readEvent(doc::Tree& tree, std::size_t number, Duration notBefore, Symbol defaultNamespace) {
  const TimelinePart part(tree, concat("event ", number));
  part.allowOnly({"at", "create", "update", "delete"});
  api::TimelineEvent event{.at = part.duration("at"), .origin = tree.origin()};
  if (event.at < notBefore) {
    throw part.error(tree["at"],
                     concat("at: ", toString(event.at), " is before the event above it, at ", toString(notBefore)));
  }
  if (tree.size() != 2) throw part.error(tree, "it must have exactly one of create, update and delete");

  if (const doc::Tree* creation = tree.find("create")) {
    readCreation(*creation, number, defaultNamespace, event);
  } else if (doc::Tree* update = tree.find("update")) {
    event.type = EventType::Update;
    readUpdate(*update, number, defaultNamespace, event);
  } else {
    event.type = EventType::Delete;
    const TimelinePart deletion(tree["delete"], concat("event ", number, ": delete"));
    deletion.allowOnly({"apiVersion", "kind", "namespace", "name"});
    readTarget(deletion, tree["delete"], defaultNamespace, event);
  }
  return event;
}

std::vector<api::TimelineEvent> readEvents(const TimelinePart& part, doc::Tree* list, Symbol defaultNamespace) {
  std::vector<api::TimelineEvent> events;
  if (list == nullptr || list->isNull()) return events;
  if (!list->isArray()) throw part.error(*list, concat("events: expected a list, found ", describe(list->type())));
  events.reserve(list->size());
  for (doc::Tree& event : list->children()) {
    const Duration notBefore = events.empty() ? Duration{} : events.back().at;
    events.push_back(readEvent(event, events.size(), notBefore, defaultNamespace));
  }
  return events;
}

}  // namespace

api::Timeline decodeTimeline(doc::Tree document, Symbol defaultNamespace) {
  const TimelinePart part(document, "Timeline");
  part.allowOnly({"apiVersion", "kind", "metadata", "until", "events"});
  if (part.text("apiVersion") != api::kOwnApiVersion) {
    throw part.error(document["apiVersion"], concat("apiVersion is ", part.text("apiVersion"), ", not kschedctl/v1"));
  }
  api::Timeline timeline{.events = readEvents(part, document.find("events"), defaultNamespace)};
  timeline.until = document["until"].isNull() ? usualEndOf(timeline) : part.duration("until");
  return timeline;
}

Duration usualEndOf(const api::Timeline& timeline) {
  constexpr Duration kAfterLastEvent = seconds(20);
  return (timeline.events.empty() ? Duration{} : timeline.events.back().at) + kAfterLastEvent;
}

}  // namespace ksched::load
