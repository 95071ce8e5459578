#include "commands/steps/replays.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "analysis/pods/release_comparison.h"
#include "apiserver/api_server.h"
#include "base/phrases.h"
#include "commands/steps/flags.h"
#include "load/timeline.h"
#include "outcome/queue_history.h"
#include "scheduler/loop/entries.h"
#include "scheduler/replay/replay.h"

namespace ksched::commands {
namespace {

// About 30 MB of JSON.
constexpr std::size_t kMostDecisionsListed = 200'000;

Duration durationOf(const Invocation& invocation, const Flag& flag) {
  const Duration value = *parseDuration(invocation.value(flag));
  if (value < Duration{} || value > api::kLongestTimeline) {
    throw InputError(concat("--", flag.name, ": ", invocation.value(flag), " is not between 0s and ",
                            toString(api::kLongestTimeline)));
  }
  return value;
}

void abridgeIfLong(Session& session, outcome::Outcome& outcome) {
  std::size_t decisions = 0;
  for (const outcome::PodOutcome& pod : outcome.pods) {
    if (pod.history && session.selectsPod(pod.key)) decisions += pod.history->decisionCount();
  }
  if (decisions <= kMostDecisionsListed || session.invocation().has(kAllDecisions)) return;
  for (const outcome::PodOutcome& pod : outcome.pods) {
    if (pod.history) pod.history->log->abridged = true;
  }
  if (outputForm(session.invocation()) == OutputForm::Text) return;
  outcome.warnings.push_back({"Abridged", concat("of ", counted(decisions, "decision"),
                                                 ", only those that requeued a pod or should have are listed; "
                                                 "--all-decisions lists all, and -n or -l chooses pods")});
}

}  // namespace

const api::Timeline& readEvents(const Session& session) {
  const Invocation& invocation = session.invocation();
  if (invocation.events) return *invocation.events;
  load::TimelineOptions options;
  if (!invocation.value(kNamespace).empty()) options.defaultNamespace = Symbol(invocation.value(kNamespace));
  if (invocation.has(kUntil)) options.until = durationOf(invocation, kUntil);
  invocation.events =
      std::make_shared<api::Timeline>(load::loadTimeline(invocation.values(kEvents), session.snapshot(), options));
  return *invocation.events;
}

outcome::Outcome& replayed(Session& session, outcome::Detail detail, OtherReleases others) {
  const Invocation& invocation = session.invocation();
  const api::Timeline& timeline = readEvents(session);
  const Duration maxInPool = durationOf(invocation, kMaxInPool);
  session.warn(timeline.warnings);
  session.startAll();
  session.scheduler().maxInUnschedulablePods = maxInPool;
  const std::vector<api::ObjectPtr> objects =
      others == OtherReleases::Replay ? session.cluster().objects() : std::vector<api::ObjectPtr>();

  outcome::Outcome outcome = scheduler::replay(session.scheduler(), session.cluster(), timeline, detail);
  if (others == OtherReleases::Replay) {
    const auto replayOn = [&](const release::Release& release) {
      Cluster cluster(release, objects);
      Warnings saidAlready;
      scheduler::Scheduler other = session.configured(cluster, saidAlready);
      other.maxInUnschedulablePods = maxInPool;
      return scheduler::replay(other, cluster, timeline, outcome::Detail::Brief);
    };
    analysis::compareReleases(outcome, session.version().version, join(invocation.values(kFeatureGates), ","),
                              replayOn);
  }
  std::ranges::move(apiserver::refusedEntries(session.cluster()), std::back_inserter(outcome.pods));
  scheduler::sortByKey(outcome.pods);
  abridgeIfLong(session, outcome);
  return session.finish(std::move(outcome));
}

}  // namespace ksched::commands
