#include "load/watch_stream.h"

#include <algorithm>
#include <array>
#include <utility>

#include "api/pod.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "load/objects.h"

namespace ksched::load {
namespace {

using WatchType = api::TimelineEvent::Type;

// Fields that say when something happened, at any depth.
constexpr auto kTimeFields = std::to_array<std::string_view>(
    {"creationTimestamp", "lastHeartbeatTime", "lastTransitionTime", "lastProbeTime", "lastUpdateTime", "timeAdded",
     "lastPhaseTransitionTime", "startTime", "startedAt", "finishedAt", "time"});

void raiseToNewest(const doc::Tree& tree, std::optional<Time>& newest) {
  for (const doc::Tree& child : tree) {
    if (child.isString() && contains(kTimeFields, child.key())) {
      newest = std::max(newest, parseTime(child.text()));
    } else if (child.key() != "annotations" && child.key() != "labels") {
      raiseToNewest(child, newest);
    }
  }
}

std::optional<Time> newestTimeIn(const doc::Tree& object) {
  std::optional<Time> newest;
  raiseToNewest(object, newest);
  // deletionTimestamp is when the grace period will end.
  const doc::Tree& metadata = object["metadata"];
  if (const std::optional<Time> deadline = parseTime(metadata["deletionTimestamp"].text())) {
    constexpr std::int64_t kLongestGrace = 365LL * 24 * 3600;
    const std::int64_t grace = metadata["deletionGracePeriodSeconds"].asInteger().value_or(0);
    newest = std::max(newest, {*deadline + seconds(-std::clamp<std::int64_t>(grace, 0, kLongestGrace))});
  }
  return newest;
}

WatchType watchTypeOf(const doc::Tree& type) {
  if (type.text() == "ADDED") return WatchType::Create;
  if (type.text() == "MODIFIED") return WatchType::Update;
  if (type.text() == "DELETED") return WatchType::Delete;
  throw InputError(type.origin(), concat("type: ", goQuoted(type.text()), " is not ADDED, MODIFIED or DELETED"));
}

}  // namespace

WatchStreams::WatchStreams(const api::Snapshot& snapshot, Symbol defaultNamespace)
    : defaultNamespace_(defaultNamespace) {
  timeline_.watched = true;
  for (const api::ObjectPtr& object : snapshot.objects) {
    OfKind& kind = kinds_[&object->kind()];
    kind.inSnapshot = true;
    kind.objects[object->key()];
    snapshotTime_ = std::max(snapshotTime_, object->metadata.creationTimestamp);
  }
}

void WatchStreams::beginFile() {
  last_.reset();
  for (auto& [type, kind] : kinds_) {
    kind.listing = true;
    kind.last.reset();
    kind.lastRevision = 0;
  }
}

void WatchStreams::add(const doc::Tree& document) {
  const doc::Tree& type = document["type"];
  const doc::Tree& object = document["object"];
  if (!type.isString() || !object.isObject()) {
    const std::string& kind = document["kind"].text();
    throw InputError(document.origin(),
                     concat("expected a Timeline or a watch event", kind.empty() ? "" : concat(", found a ", kind),
                            "; record a watch with kubectl get --watch --output-watch-events -o json"));
  }
  if (type.text() == "BOOKMARK") return;
  if (type.text() == "ERROR") {
    timeline_.warnings.push_back(
        {"BrokenWatch",
         concat(document.origin().prefix(), "the watch failed, so events may be missing: ", object["message"].text())});
    return;
  }

  api::TimelineEvent event{
      .type = watchTypeOf(type), .kindName = Symbol(object["kind"].text()), .origin = document.origin()};
  event.key = {Symbol(object["metadata"]["namespace"].text()), Symbol(object["metadata"]["name"].text())};
  if (const std::shared_ptr<api::Object> decoded = decodeStoredObject(object, defaultNamespace_)) {
    event.kind = &decoded->kind();
    event.key = decoded->key();
    event.object = decoded;
  }
  addEvent(std::move(event), object);
}

void WatchStreams::addEvent(api::TimelineEvent event, const doc::Tree& object) {
  OfKind& kind = kinds_[event.kind];
  const auto [found, isNew] = kind.objects.try_emplace(event.key);
  Sighting& sighting = found->second;
  const std::optional<Time> newest = newestTimeIn(object);
  const bool isNews = newest > sighting.newest && newest >= snapshotTime_;

  if (const auto* pod = api::as<api::Pod>(event.object); pod != nullptr && pod->pending()) {
    const doc::Tree& annotations = object["metadata"]["annotations"];
    event.changesAnnotations = sighting.newest && annotations != sighting.annotations;
    sighting.annotations = annotations;
  }
  sighting.newest = std::max(sighting.newest, newest);

  kind.listing = kind.listing && event.type == WatchType::Create;
  // An addition at the start is an event only if the snapshot shows that the object came after it.
  if (kind.listing && event.object && (!isNew || !kind.inSnapshot || !isNews)) {
    timeline_.listed.push_back(event.object);
    snapshotTime_ = std::max(snapshotTime_, event.object->metadata.creationTimestamp);
    last_.reset();  // another watch may have been appended to the file
    return;
  }
  if (!isNews) ++untimed_;
  last_ = kind.last = std::max(kind.last, isNews ? newest : last_);
  const std::int64_t revision = parseInteger(object["metadata"]["resourceVersion"].text()).value_or(0);
  revisionsRise_ = revisionsRise_ && revision > kind.lastRevision;
  if (!kind.listing) kind.lastRevision = revision;  // a list is by name
  watched_.push_back({std::move(event), last_, revision});
}

api::Timeline WatchStreams::finish() {
  std::stable_sort(watched_.begin(), watched_.end(), [this](const Watched& a, const Watched& b) {
    return revisionsRise_ ? a.revision < b.revision : a.time < b.time;
  });
  std::optional<Time> time;
  for (auto& [event, ownTime, revision] : watched_) {
    time = std::max(time, ownTime);
    if (!timeline_.start) timeline_.start = time;
    if (time) event.at = *time - *timeline_.start;
    if (event.at > api::kLongestTimeline) {
      throw InputError(event.origin, concat("its time, ", toString(*time), ", is years after the first event's"));
    }
    timeline_.events.push_back(std::move(event));
  }
  if (untimed_ > 0) {
    timeline_.warnings.push_back({"UntimedEvents", concat("the objects give no time for ", withCommas(untimed_), " of ",
                                                          counted(watched_.size(), "watch event"),
                                                          ", so each has that of the event before it")});
  }
  return std::move(timeline_);
}

}  // namespace ksched::load
