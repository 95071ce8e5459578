#include "load/timeline.h"

#include <algorithm>
#include <utility>

#include "api/workloads.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "doc/parse.h"
#include "load/timeline_document.h"
#include "load/watch_stream.h"

namespace ksched::load {
namespace {

void warnOfUnplayed(api::Timeline& timeline) {
  std::vector<Symbol> unread;
  std::size_t late = 0;
  for (const api::TimelineEvent& event : timeline.events) {
    if (event.at > timeline.until) ++late;
    if (event.kind == nullptr) addOnce(unread, event.kindName);
  }
  if (late > 0) {
    timeline.warnings.push_back({"EventsNotPlayed", concat("the replay ends at ", toString(timeline.until),
                                                           ", which leaves out ", counted(late, "event"))});
  }
  if (!unread.empty()) {
    timeline.warnings.push_back(
        {"EventsNotPlayed",
         concat("events of these kinds change nothing, because scheduling does not read them: ", join(unread, ", "))});
  }
}

bool lacksAdmission(const api::Pod& pod) {
  const auto limitsWithoutRequest = [](const api::Container& container) {
    return std::ranges::any_of(container.resources.limits,
                               [&](const auto& limit) { return !container.resources.requests.contains(limit.first); });
  };
  return (!pod.spec.priority && !pod.spec.priorityClassName.empty()) ||
         std::any_of(pod.spec.containers.begin(), pod.spec.containers.end(), limitsWithoutRequest);
}

// A manifest pasted into a Timeline does less than it would in a cluster.
void warnOfManifests(api::Timeline& timeline) {
  std::vector<std::string> workloads;
  std::vector<std::string> pods;
  for (const api::TimelineEvent& event : timeline.events) {
    if (!event.object) continue;
    if (api::controllerSpecOf(*event.object) != nullptr) workloads.push_back(describe(*event.object));
    const auto* pod = api::as<api::Pod>(event.object);
    if (pod != nullptr && lacksAdmission(*pod)) pods.push_back(toString(pod->key()));
  }
  if (!workloads.empty()) {
    timeline.warnings.push_back(
        {"TakenAsStored", concat("no controller runs in a replay, so no pod comes of ", someOf(workloads))});
  }
  if (!pods.empty()) {
    timeline.warnings.push_back(
        {"TakenAsStored", concat("a Timeline's pods get no defaults, so a limit is no request and a priorityClassName "
                                 "no priority; state them in ",
                                 someOf(pods))});
  }
}

// Takes the documents of --events one at a time, as a watch can be far larger than what we keep of it.
class EventsReader {
 public:
  EventsReader(const api::Snapshot& snapshot, const TimelineOptions& options)
      : snapshot_(snapshot), options_(options) {}

  void beginFile() {
    if (streams_) streams_->beginFile();
  }

  void add(doc::Tree document) {
    const bool isTimeline = document["kind"].text() == "Timeline";
    if (written_ || (isTimeline && streams_)) {
      throw InputError(document.origin(), "a Timeline must be the only document of --events");
    }
    if (isTimeline) {
      written_ = decodeTimeline(std::move(document), options_.defaultNamespace);
      return;
    }
    if (!streams_) streams_.emplace(snapshot_, options_.defaultNamespace);
    streams_->add(document);
  }

  api::Timeline finish(std::string_view name) {
    if (!written_ && !streams_) throw InputError({Symbol(name)}, "there is no Timeline and no watch event in it");
    api::Timeline timeline = written_ ? std::move(*written_) : streams_->finish();
    if (!written_) timeline.until = usualEndOf(timeline);
    timeline.until = options_.until.value_or(timeline.until);
    warnOfUnplayed(timeline);
    if (written_) warnOfManifests(timeline);
    return timeline;
  }

 private:
  const api::Snapshot& snapshot_;
  const TimelineOptions& options_;
  std::optional<api::Timeline> written_;
  std::optional<WatchStreams> streams_;
};

}  // namespace

api::Timeline loadTimeline(const std::vector<std::string>& paths, const api::Snapshot& snapshot,
                           const TimelineOptions& options) {
  EventsReader reader(snapshot, options);
  for (const std::string& path : paths) {
    reader.beginFile();
    doc::forEachDocument(path, [&](doc::Tree document) { reader.add(std::move(document)); });
  }
  return reader.finish(paths.front());
}

}  // namespace ksched::load
