#include "load/timeline.h"

#include <utility>

#include "base/lists.h"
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

api::Timeline loadTimelineText(std::string_view text, const api::Snapshot& snapshot, const TimelineOptions& options) {
  constexpr std::string_view kName = "events";
  EventsReader reader(snapshot, options);
  for (doc::Tree& document : doc::parseText(text, kName)) reader.add(std::move(document));
  return reader.finish(kName);
}

}  // namespace ksched::load
