#include <algorithm>
#include <utility>
#include <variant>

#include "base/lists.h"
#include "base/phrases.h"
#include "framework/pipeline.h"
#include "framework/placement.h"
#include "framework/report.h"
#include "release/behaviour.h"
#include "scheduler/loop/loop.h"

namespace ksched::scheduler {
namespace {

// Whether the cycle only looked: it changes nothing, and does not depend on the clock or on the pod's name.
bool isPlainRejection(const Decision& decision) {
  const Cycle& cycle = *decision.cycle;
  const auto leavesAllAsIs = [&](const Edit& edit) {
    const auto* start = std::get_if<SetSearchStart>(&edit);
    return start != nullptr && start->position == cycle.cluster.searchStart();
  };
  return decision.result == outcome::Result::Unschedulable && !decision.node && decision.victims.empty() &&
         decision.nominate.value_or(Symbol()).empty() && cycle.pod.status.nominatedNodeName.empty() &&
         cycle.warnings.empty() && cycle.profile.at(Point::Permit).empty() &&
         std::all_of(decision.effects.edits.begin(), decision.effects.edits.end(), leavesAllAsIs);
}

// PostFilter's part of a message is long, and says little unless it finds victims.
std::string failureInShort(const outcome::PodOutcome& entry) {
  std::string text = entry.message;
  const std::string tail = concat(' ', entry.diagnosis.postFilterMsg);
  if (text.ends_with(tail)) text.resize(text.size() - tail.size());
  if (!entry.preemption) return text;
  std::vector<std::string> victims;
  for (const api::NamespacedName victim : entry.preemption->victims) victims.push_back(toString(victim));
  return concat(text, " It preempts ", someOf(victims), " on ", entry.preemption->nominatedNode, '.');
}

}  // namespace

void Loop::attempt(PodId pod) {
  beginAttempt(pod);
  if (const outcome::PodOutcome* known = knownFailure(pod)) {
    outcome::PodOutcome entry = *known;
    entry.key = cluster_.pod(pod).key();
    return fail(pod, std::move(entry), std::nullopt);
  }
  Decision decision = runCycle(context(*record(pod).profile), pod);
  outcome::PodOutcome entry = describe(decision);
  rememberFailure(decision, entry);
  decision.cycle.reset();
  carryOut(pod, decision, std::move(entry));
}

void Loop::beginAttempt(PodId pod) {
  queue_.take(pod);
  Record& entry = record(pod);
  entry.triedAtVersion = version_;
  if (entry.attempts++ == 0 && firstAttempts_) firstAttempts_->advance();
}

outcome::PodOutcome Loop::describe(const Decision& decision) {
  warnings_.add(decision.cycle->warnings);
  return report(decision, setup_.detail);
}

const outcome::PodOutcome* Loop::knownFailure(PodId pod) {
  if (known_.version != version_ || known_.searchStart != cluster_.searchStart()) {
    if (!known_.byShape.empty()) known_.byShape = {};
    known_.version = version_;
    known_.searchStart = cluster_.searchStart();
  }
  if (known_.byShape.empty() || !cluster_.pod(pod).status.nominatedNodeName.empty()) return nullptr;
  const auto found = known_.byShape.find(queue_.shapeOf(pod));
  return found == known_.byShape.end() ? nullptr : &found->second;
}

void Loop::rememberFailure(const Decision& decision, const outcome::PodOutcome& entry) {
  if (isPlainRejection(decision) && entry.message.find(entry.key.name.text()) == std::string::npos) {
    known_.byShape.emplace(queue_.shapeOf(decision.cycle->podId), entry);
  }
}

void Loop::carryOut(PodId pod, Decision& decision, outcome::PodOutcome entry) {
  absorb(std::move(decision.effects));
  if (decision.result == outcome::Result::Scheduled) {
    return bind(pod, decision.node, decision.reservations, std::move(entry));
  }
  if (decision.result == outcome::Result::Waiting) return hold(pod, decision, std::move(entry));

  if (!decision.lateStatus.ok()) unreserve(pod);
  // The pod is in the pool before its victims go, so it hears of them as a pod in flight would.
  fail(pod, std::move(entry), decision.nominate);
  for (const PodId victim : decision.victims) evict(victim, pod);
  if (!decision.victims.empty()) retryPreemptor(pod);
}

void Loop::retryPreemptor(PodId pod) {
  if (setup_.timers) return;
  queue_.retryAtOnce(pod);
  drain();
}

void Loop::bind(PodId pod, NodeId node, const Edits& reservations, outcome::PodOutcome entry) {
  for (const Edit& reservation : reservations) announce(edit(reservation));
  update(record(pod), std::move(entry));
  markBound(pod, cluster_.nodeName(node), queue::Journal::Step::Bound);
  drain();
}

void Loop::fail(PodId pod, outcome::PodOutcome entry, std::optional<Symbol> nominate) {
  markFailed(pod, std::move(entry), nominate, queue::Journal::Step::Failed);
  drain();
}

void Loop::evict(PodId victim, PodId preemptor) {
  if (!cluster_.exists(victim)) return;
  if (isWaiting(victim)) {
    if (preemptedWaiters_.insert(victim).second) ++progress_;
    rejectWaiter({victim, Symbol("DefaultPreemption"), "preempted"});
    drain();
    if (cluster_.release().has(release::Behaviour::PreemptedWaiterBacksOff)) requeue(victim);
    return;
  }
  if (!cluster_.nodeOf(victim)) return;  // a waiter that went with an earlier victim's gang
  noteLastingProgress();

  if (recordOf_.contains(victim)) {
    const std::string by = toString(cluster_.pod(preemptor).key());
    note(victim, queue::Journal::Step::Evicted, by);
    // A replay tells what happened to a pod, and `schedule` where it ends up.
    outcome::PodOutcome& entry = record(victim).outcome;
    if (!setup_.timers) {
      entry = {.key = entry.key,
               .result = outcome::Result::Unschedulable,
               .partial = entry.partial,
               .message = concat("bound to ", entry.node, ", then preempted by ", by)};
    }
  }
  announce(edit(removed(cluster_.pod(victim))));
  drain();
}

// A pod's preemption and doubts outlast the attempt that had them.
void Loop::update(Record& record, outcome::PodOutcome entry) {
  entry.partial = entry.partial || record.outcome.partial;
  if (std::optional<outcome::Preemption>& earlier = record.outcome.preemption) {
    if (entry.preemption) {
      auto& victims = entry.preemption->victims;
      victims.insert(victims.end(), earlier->victims.begin(), earlier->victims.end());
      sortUnique(victims, api::ByKey());
    } else {
      entry.preemption = std::move(earlier);
    }
  }
  record.outcome = std::move(entry);
}

void Loop::markBound(PodId pod, Symbol node, queue::Journal::Step step) {
  queue_.forget(pod);
  announce(edit(placedOn(cluster_.pod(pod), node, Placed::Bound)));
  noteLastingProgress();
  note(pod, step, node.text());
}

void Loop::markFailed(PodId pod, outcome::PodOutcome entry, std::optional<Symbol> nominate, queue::Journal::Step step) {
  Record& failed = record(pod);
  if (nominate && *nominate != cluster_.pod(pod).status.nominatedNodeName) {
    if (failed.triedAtVersion == version_) ++failed.triedAtVersion;  // this is no news to the pod itself
    announce(edit(edited(cluster_.pod(pod), [&](api::Pod& copy) { copy.status.nominatedNodeName = *nominate; })));
  }
  if (setup_.journal != nullptr) note(pod, step, failureInShort(entry));
  if (!failed.firstFailure) failed.firstFailure = std::make_shared<outcome::PodOutcome>(entry);
  update(failed, std::move(entry));
  queue_.reject(pod, failed.outcome.diagnosis.unschedulablePlugins);
}

}  // namespace ksched::scheduler
