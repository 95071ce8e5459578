#include "queue/journal.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"

namespace ksched::queue {

using outcome::DecisionIndex;

Journal::Journal() : log_(std::make_shared<outcome::ReplayLog>()) { indexOf({.cause = "no cluster event"}); }

void Journal::beginEvent(const api::TimelineEvent& event) {
  log_->events.push_back({.at = event.at, .kind = event.kindName, .key = event.key});
  inEvent_ = true;
}

void Journal::claimForEvent(const Delta& change) {
  if (change.object() == nullptr) return;
  log_->events.back().change = {change.before, change.after};
  changes_.back().event = eventCount() - 1;
}

void Journal::raised(const std::vector<std::string>& clusterEvents) {
  for (const std::string& name : clusterEvents) log_->events.back().clusterEvents.emplace_back(name);
}

bool Journal::goesFurther(DecisionIndex decision, DecisionIndex than) const {
  return than == 0 || log_->decisions[decision].verdict > log_->decisions[than].verdict;
}

void Journal::decidedForGroup(std::uint32_t group, DecisionIndex decision) {
  std::vector<DecisionIndex>& byEvent = log_->byGroup[group];
  byEvent.resize(eventCount());
  if (goesFurther(decision, byEvent.back())) byEvent.back() = decision;
}

void Journal::decidedForPod(PodId pod, DecisionIndex decision) {
  outcome::QueueHistory& history = of(pod).history;
  const outcome::EventNumber event = eventCount() - 1;
  if (history.ownDecisions.empty() || history.ownDecisions.back().event != event) {
    history.ownDecisions.push_back({event, decision});
  } else if (goesFurther(decision, history.ownDecisions.back().decision)) {
    history.ownDecisions.back().decision = decision;
  }
  if (log_->decisions[decision].verdict == outcome::EventVerdict::Requeued) history.requeuedBy.push_back(event);
}

DecisionIndex Journal::indexOf(const outcome::EventDecision& decision) {
  std::uint64_t hash = mix(decision.subject.hash(), decision.cause.size());
  for (const auto& rejector : decision.plugins) {
    hash = mix(hash + rejector.plugin.hash(), static_cast<std::uint64_t>(rejector.answer));
  }
  for (auto [at, end] = decisionsByHash_.equal_range(hash); at != end; ++at) {
    if (log_->decisions[at->second] == decision) return at->second;
  }
  const auto index = static_cast<DecisionIndex>(log_->decisions.size());
  log_->decisions.push_back(decision);
  decisionsByHash_.emplace(hash, index);
  return index;
}

void Journal::note(PodId pod, Step step, Symbol text, std::int64_t count) {
  PodLog& log = of(pod);
  outcome::QueueHistory& history = log.history;
  history.steps.push_back({.type = step, .at = now_, .text = text, .count = count});
  if (step == Step::Queued) {  // a pod may take the name of an earlier one
    history.scheduledAt.reset();
    history.flushes = 0;
    log.wokenInTime = true;
  }
  if (step == Step::Bound || step == Step::Allowed || step == Step::BoundElsewhere) history.scheduledAt = now_;
  if (step == Step::Flushed) ++history.flushes;
  if (step == Step::Flushed || (step == Step::BoundElsewhere && log.lastStay.to == changes_.size())) {
    log.wokenInTime = false;
  }
}

void Journal::enteredPool(PodId pod, std::uint32_t group) {
  if (log_->byGroup.size() <= group) log_->byGroup.resize(group + 1);
  PodLog& log = of(pod);
  log.history.steps.push_back(
      {.type = Step::Pooled, .at = now_, .group = group, .firstEvent = eventCount(), .endEvent = eventCount()});
  log.lastStay = {changes_.size(), now_};
  log.wokenInTime = true;
}

void Journal::leftPool(PodId pod) {
  PodLog& log = of(pod);
  auto& steps = log.history.steps;
  const auto stay =
      std::find_if(steps.rbegin(), steps.rend(), [](const auto& step) { return step.type == Step::Pooled; });
  stay->endEvent = eventCount();
  if (stay->firstEvent == stay->endEvent) steps.erase(std::next(stay).base());
  log.lastStay.to = changes_.size();
  log.lastStay.endedAt = now_;
}

Journal::PodLog& Journal::of(PodId pod) { return pods_[pod]; }

outcome::QueueHistory Journal::release(PodId pod) {
  outcome::QueueHistory history = std::move(of(pod).history);
  history.log = log_;
  return history;
}

}  // namespace ksched::queue
