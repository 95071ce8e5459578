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

const EventDecision* QueueHistory::decision(EventNumber event) const {
  for (const HistoryStep& step : steps) {
    if (step.type == HistoryStep::Type::Pooled && step.firstEvent <= event && event < step.endEvent) {
      return &decision(step, event);
    }
  }
  return nullptr;
}

}  // namespace ksched::outcome
