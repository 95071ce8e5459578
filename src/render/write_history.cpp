#include "render/write_history.h"

#include <string>

#include "render/write_parts.h"

namespace ksched::render {
namespace {

using outcome::EventNumber;
using outcome::HistoryStep;

void writeDecision(doc::Writer& out, const outcome::ReplayLog& log, EventNumber event,
                   const outcome::EventDecision& decision) {
  out.key(std::to_string(event)).object([&] {
    out.field("verdict", nameOf(decision.verdict));
    fieldUnlessEmpty(out, "clusterEvents", log.events[event].clusterEvents);
    if (!decision.cause.empty()) out.field("reason", decision.reason());
    if (decision.plugins.empty()) return;
    out.key("plugins").object([&] {
      for (const auto& rejector : decision.plugins) out.field(rejector.plugin.text(), nameOf(rejector.answer));
    });
  });
}

void writeEveryDecision(doc::Writer& out, const outcome::QueueHistory& history) {
  for (const HistoryStep& step : history.steps) {
    for (EventNumber event = step.firstEvent; event < step.endEvent; ++event) {
      writeDecision(out, *history.log, event, history.decision(step, event));
    }
  }
}

void writeMainDecisions(doc::Writer& out, const outcome::QueueHistory& history) {
  for (const HistoryStep& step : history.steps) {
    for (const EventNumber event : history.mainEvents(step)) {
      writeDecision(out, *history.log, event, history.decision(step, event));
    }
  }
}

void writeMissedWakeup(doc::Writer& out, const outcome::MissedWakeup& missed) {
  out.key("missedWakeup").object([&] {
    if (missed.event) out.field("event", *missed.event);
    out.field("fitsSince", missed.since.inSeconds());
    out.field("waited", missed.waited.inSeconds());
    out.field("node", missed.node);
    fieldUnlessEmpty(out, "releasesWithoutFault", missed.soundReleases);
  });
}

}  // namespace

void writeHistory(doc::Writer& out, const outcome::QueueHistory& history) {
  if (history.queue != outcome::Place::None) out.field("queue", nameOf(history.queue));
  out.field("attempts", history.attempts);
  if (history.scheduledAt) out.field("scheduledAt", history.scheduledAt->inSeconds());
  out.field("requeuedBy", history.requeuedBy);
  out.field("flushes", history.flushes);
  out.field("stuck", history.stuck);
  if (history.missed) writeMissedWakeup(out, *history.missed);
  if (history.decisionCount() == 0) return;
  out.key("decisions").object([&] { (history.log->abridged ? writeMainDecisions : writeEveryDecision)(out, history); });
}

}  // namespace ksched::render
