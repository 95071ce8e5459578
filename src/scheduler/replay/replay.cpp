#include "scheduler/replay/replay.h"

#include <algorithm>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/phrases.h"
#include "base/progress.h"
#include "scheduler/gangs/gang_report.h"
#include "scheduler/gangs/turn.h"
#include "scheduler/loop/loop.h"
#include "scheduler/replay/event_edits.h"
#include "scheduler/replay/missed_wakeups.h"

namespace ksched::scheduler {
namespace {

// Below this, running the retries costs less than looking for those that can be skipped.
constexpr Duration kLongQuiet = minutes(20);
constexpr std::size_t kFruitlessCyclesPerPod = 10;

std::optional<Time> earlier(std::optional<Time> a, std::optional<Time> b) { return a && (!b || *a < *b) ? a : b; }

class Player {
 public:
  Player(const Scheduler& scheduler, Cluster& cluster, const api::Timeline& timeline, outcome::Detail detail)
      : timeline_(timeline),
        start_(timeline.start.value_or(kClockStart)),
        loop_(scheduler, cluster,
              {.detail = detail, .events = true, .timers = true, .start = start_, .journal = &journal_}),
        edits_(cluster, journal_, timeline.watched) {
    journal_.log().until = timeline.until;
    journal_.log().start = timeline.start;
    journal_.log().events.reserve(timeline.events.size());
  }

  void play() {
    Progress progress("Replaying", timeline_.events.size());
    for (const api::ObjectPtr& object : timeline_.listed) loop_.cluster().apply(Put{object});
    loop_.enqueuePending();
    runCycles();
    for (std::size_t number = 0; number < timeline_.events.size(); ++number) {
      const api::TimelineEvent& event = timeline_.events[number];
      if (event.at > timeline_.until) break;
      advanceTo(start_ + event.at);
      journal_.beginEvent(event);
      if (const std::optional<Edit> edit = edits_.of(event, number)) loop_.deliver(*edit, event.changesAnnotations);
      journal_.endEvent();
      runCycles();
      progress.advance();
    }
    advanceTo(start_ + timeline_.until);
  }

  outcome::Outcome finish() {
    for (const Loop::Record& record : loop_.records()) {
      outcome::QueueHistory& history = journal_.of(record.pod).history;
      history.attempts = record.attempts;
      if (const queue::Entry* entry = loop_.queue().find(record.pod)) {
        history.queue = entry->place;
        if (entry->inPool()) journal_.leftPool(record.pod);
      }
    }
    findMissedWakeups(loop_, journal_);
    for (Loop::Record& record : loop_.records()) {
      record.outcome.history = std::make_shared<outcome::QueueHistory>(journal_.release(record.pod));
    }
    return loop_.finish();
  }

 private:
  // Cycles take no time, so a gang that half fits could wake itself for ever. It is then made to pause.
  void runCycles() {
    resumeAt_.reset();
    for (std::size_t fruitless = 0; fruitless <= kFruitlessCyclesPerPod * loop_.queue().size();) {
      const PodId pod = loop_.pop();
      if (!pod) return;
      const std::uint64_t before = loop_.progress();
      const std::size_t cycles = takeTurn(loop_, pod);
      loop_.timeOutDue();
      fruitless = loop_.progress() == before ? fruitless + std::max<std::size_t>(cycles, 1) : 0;
    }
    resumeAt_ = loop_.now() + std::clamp(loop_.scheduler().maxBackoff, seconds(1), minutes(5));
  }

  // Jumps from one timer to the next.
  void advanceTo(Time target) {
    while (true) {
      const std::optional<Time> next = earlier(resumeAt_ ? resumeAt_ : loop_.queue().nextTick(), loop_.firstDeadline());
      if (!next || *next > target) break;
      loop_.setNow(*next);
      loop_.tick();
      runCycles();
      if (target - *next > kLongQuiet) skipRepeats(target);
    }
    loop_.setNow(target);
  }

  // If every pod has failed on the cluster as it is, then until the next event each retry ends like the last.
  void skipRepeats(Time nextEvent) {
    const auto& records = loop_.records();
    const bool settled = std::all_of(records.begin(), records.end(), [&](const Loop::Record& record) {
      const queue::Entry* entry = loop_.queue().find(record.pod);
      return entry == nullptr || entry->place == queue::Place::Gated ||
             (record.attempts > 0 && record.triedAtVersion == loop_.version());
    });
    if (!settled || resumeAt_ || loop_.firstDeadline()) return;
    for (Loop::Record& record : loop_.records()) record.attempts += loop_.queue().skipRetries(record.pod, nextEvent);
  }

  const api::Timeline& timeline_;
  const Time start_;
  queue::Journal journal_;
  Loop loop_;
  EventEdits edits_;
  std::optional<Time> resumeAt_;
};

// A watch shows what the real scheduler did. Where that is less than the replay did, the replay lacks something.
void warnOfPodsLeftPending(const api::Timeline& timeline, outcome::Outcome& result) {
  constexpr Duration kTimeToBind = seconds(15);
  if (!timeline.watched || timeline.events.empty()) return;
  std::unordered_map<api::NamespacedName, bool> stillPending;
  for (const api::ObjectPtr& object : timeline.listed) {
    if (const auto* pod = api::as<api::Pod>(object)) stillPending[pod->key()] = pod->pending();
  }
  for (const api::TimelineEvent& event : timeline.events) {
    if (const auto* pod = api::as<api::Pod>(event.object)) {
      stillPending[event.key] = pod->pending() && event.type != api::TimelineEvent::Type::Delete;
    }
  }
  std::vector<std::string> names;
  for (outcome::PodOutcome& pod : result.pods) {
    if (pod.result != outcome::Result::Scheduled || !stillPending[pod.key]) continue;
    if (timeline.events.back().at - *pod.history->scheduledAt <= kTimeToBind) continue;
    pod.partial = true;
    names.push_back(toString(pod.key));
  }
  if (names.empty()) return;
  result.warnings.push_back(
      {"WatchDisagrees", concat("the replay schedules ", someOf(names),
                                ", but the real scheduler had not by the end of the watch: the pod may have been stuck "
                                "before the watch began, or the release or the configuration may differ")});
}

}  // namespace

outcome::Outcome replay(const Scheduler& scheduler, Cluster& cluster, const api::Timeline& timeline,
                        outcome::Detail detail) {
  Player player(scheduler, cluster, timeline, detail);
  player.play();
  outcome::Outcome result = player.finish();
  warnOfPodsLeftPending(timeline, result);
  reportGangs(scheduler, cluster, result);
  return result;
}

}  // namespace ksched::scheduler
