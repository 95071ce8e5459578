#include "render/history_rows.h"

#include <array>
#include <cstddef>
#include <utility>

#include "base/phrases.h"
#include "render/change_words.h"

namespace ksched::render {
namespace {

using outcome::EventNumber;
using outcome::EventVerdict;
using outcome::HistoryStep;
using outcome::PluginAnswer;

constexpr EventNumber kEventsListedInFull = 10;  // in one stay
constexpr std::size_t kFirstSteps = 6;
constexpr std::size_t kLastSteps = 12;

// Of a rejector that registers the event.
std::string answerInWords(const outcome::EventDecision::Rejector& rejector) {
  if (rejector.answer == PluginAnswer::Registered) return concat(rejector.plugin, " listens for it");
  if (rejector.answer == PluginAnswer::HintQueue) return concat(rejector.plugin, "'s hint accepts it");
  return concat(rejector.plugin, "'s hint requeues only if ", rejector.rule);
}

class RowMaker {
 public:
  RowMaker(const outcome::QueueHistory& history, bool wide) : history_(history), log_(*history.log), wide_(wide) {}

  std::vector<HistoryRow> rows() {
    const std::vector<HistoryStep>& steps = history_.steps;
    const bool cut = !wide_ && steps.size() > 2 * (kFirstSteps + kLastSteps);
    for (std::size_t at = 0; at < steps.size(); ++at) {
      if (cut && at == kFirstSteps) {
        at = steps.size() - kLastSteps;
        rows_.push_back({"", "...", "more attempts and events, which -o wide shows", Style::Dim});
      }
      addStep(steps[at]);
    }
    return std::move(rows_);
  }

 private:
  void addStep(const HistoryStep& step) {
    using enum HistoryStep::Type;
    const std::string attempt = concat("attempt ", step.count);
    const auto add = [&](std::string label, std::string text, Style style = Style::Plain) {
      rows_.push_back({toString(step.at), std::move(label), std::move(text), style});
    };
    switch (step.type) {
      case Queued:
        if (step.at > Duration{} || !rows_.empty()) add("queued", "the pod is created");
        return;
      case Gated:
        return add("gated", step.text.str(), Style::Caution);
      case Failed:
        return add(attempt, std::exchange(lastFailure_, step.text) == step.text ? "failed as before" : step.text.str());
      case Waiting:
        return add(attempt, concat("waits at Permit, holding its room on ", step.text));
      case Rejected:
        return add("rejected", step.text.str());
      case Bound:
        return add(attempt, concat("bound to ", step.text), Style::Good);
      case Allowed:
        return add("allowed", concat("bound to ", step.text), Style::Good);
      case BoundElsewhere:
        return add("bound", concat("to ", step.text, " by the event itself, not by the replay"));
      case Pooled:
        return addStay(step);
      case Woken:
        return add("woken", concat("by ", step.text));
      case Flushed:
        return add("flush", "requeued by the periodic flush", Style::Caution);
      case Repeated:
        return rows_.push_back(
            {"", "...", concat(counted(step.count, "more attempt"), " with the same result"), Style::Dim});
      case Evicted:
        return add("evicted", concat("preempted by ", step.text), Style::Bad);
      case Deleted:
        return add("deleted", "while it was pending");
    }
  }

  void addStay(const HistoryStep& stay) {
    if (wide_ || stay.endEvent - stay.firstEvent <= kEventsListedInFull) {
      for (EventNumber event = stay.firstEvent; event < stay.endEvent; ++event) addEvent(stay, event);
      return;
    }
    EventNumber next = stay.firstEvent;
    for (const EventNumber event : history_.mainEvents(stay)) {
      addPassedOver(next, event);
      addEvent(stay, event);
      next = event + 1;
    }
    addPassedOver(next, stay.endEvent);
  }

  void addPassedOver(EventNumber first, EventNumber end) {
    if (first == end) return;
    rows_.push_back({toString(log_.events[first].at), "...",
                     concat(counted(end - first, "event"), " that did not requeue it"), Style::Dim});
  }

  void addEvent(const HistoryStep& stay, EventNumber number) {
    const outcome::ReplayedEvent& event = log_.events[number];
    const outcome::EventDecision& decision = history_.decision(stay, number);
    const bool missed = history_.missed && history_.missed->event == number;
    const std::string time = toString(event.at);
    if (decision.verdict == EventVerdict::Ignored && !missed) {
      return rows_.push_back(
          {time, concat("event ", number), concat(eventInWords(event), ": ", decision.reason()), Style::Dim});
    }
    Style style = decision.verdict == EventVerdict::Requeued ? Style::Good : Style::Dim;
    if (missed) style = Style::Bad;
    rows_.push_back({time, concat("event ", number), eventInWords(event)});
    rows_.push_back({"", missed ? "MISSED" : "", concat("-> ", decisionInWords(decision)), style});
  }

  const outcome::QueueHistory& history_;
  const outcome::ReplayLog& log_;
  const bool wide_;
  std::vector<HistoryRow> rows_;
  Symbol lastFailure_;
};

}  // namespace

std::vector<HistoryRow> historyRows(const outcome::QueueHistory& history, bool wide) {
  return RowMaker(history, wide).rows();
}

std::string decisionInWords(const outcome::EventDecision& decision) {
  static constexpr std::array<std::string_view, 4> kVerbs = {"ignored", "dropped by preCheck", "skipped", "requeued"};
  std::vector<std::string> reasons;
  if (!decision.cause.empty()) reasons.push_back(decision.reason());
  std::vector<std::string> deaf;
  for (const auto& rejector : decision.plugins) {
    if (rejector.answer == PluginAnswer::NotRegistered) {
      deaf.push_back(rejector.plugin.str());
    } else {
      reasons.push_back(answerInWords(rejector));
    }
  }
  if (!deaf.empty()) reasons.push_back(concat(listed(deaf), deaf.size() == 1 ? " does" : " do", " not listen for it"));
  return concat(kVerbs[static_cast<std::size_t>(decision.verdict)], ": ", join(reasons, "; "));
}

std::string eventInWords(const outcome::ReplayedEvent& event) {
  if (!event.change.before && !event.change.after) return concat(event.kind, ' ', toString(event.key), " changed");
  const std::string words = changeInWords(event.change);
  return event.clusterEvents.empty() ? words : concat(words, " (", join(event.clusterEvents, ", "), ')');
}

}  // namespace ksched::render
