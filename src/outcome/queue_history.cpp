#include "outcome/queue_history.h"

#include <algorithm>

namespace ksched::outcome {

const EventDecision& QueueHistory::decision(const HistoryStep& pooled, EventNumber event) const {
  const auto own = std::lower_bound(ownDecisions.begin(), ownDecisions.end(), event,
                                    [](const OwnDecision& entry, EventNumber wanted) { return entry.event < wanted; });
  if (own != ownDecisions.end() && own->event == event) return log->decisions[own->decision];
  const std::vector<DecisionIndex>& shared = log->byGroup[pooled.group];
  return log->decisions[event < shared.size() ? shared[event] : 0];
}

std::vector<EventNumber> QueueHistory::mainEvents(const HistoryStep& pooled) const {
  std::vector<EventNumber> events;
  const auto add = [&](EventNumber event) {
    if (pooled.firstEvent <= event && event < pooled.endEvent) events.push_back(event);
  };
  if (missed && missed->event) {
    for (const EventNumber earlier : missed->earlierEvents) add(earlier);
    add(*missed->event);
  }
  if (std::binary_search(requeuedBy.begin(), requeuedBy.end(), pooled.endEvent - 1)) add(pooled.endEvent - 1);
  return events;
}

std::size_t QueueHistory::decisionCount() const {
  std::size_t count = 0;
  for (const HistoryStep& step : steps) count += step.endEvent - step.firstEvent;
  return count;
}

const EventDecision* QueueHistory::decision(EventNumber event) const {
  for (const HistoryStep& step : steps) {
    if (step.type == HistoryStep::Type::Pooled && step.firstEvent <= event && event < step.endEvent) {
      return &decision(step, event);
    }
  }
  return nullptr;
}

}  // namespace ksched::outcome
