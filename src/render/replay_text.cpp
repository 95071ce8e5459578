#include "render/replay_text.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "base/phrases.h"
#include "render/change_words.h"
#include "render/history_rows.h"

namespace ksched::render {
namespace {

using outcome::PodOutcome;
using outcome::Result;

constexpr std::size_t kTimelinesShown = 20;
constexpr std::size_t kMissesShown = 10;

// Pods by what there is to say about them.
template <class Story>
struct Stories {
  struct Told {
    Story story;
    std::vector<std::string> pods;
  };

  std::vector<Told> told;
  std::size_t podsLeftOut = 0;  // for want of room
};

template <class Story, class Tell>
Stories<Story> storiesOf(const std::vector<const PodOutcome*>& pods, std::size_t limit, Tell tell) {
  Stories<Story> stories;
  auto& told = stories.told;
  for (const PodOutcome* pod : pods) {
    Story story = tell(*pod);
    const auto same = std::find_if(told.begin(), told.end(), [&](const auto& one) { return one.story == story; });
    if (same != told.end()) {
      same->pods.push_back(toString(pod->key));
    } else if (told.size() < limit) {
      told.push_back({std::move(story), {toString(pod->key)}});
    } else {
      ++stories.podsLeftOut;
    }
  }
  return stories;
}

Text podNames(const std::vector<std::string>& pods, bool wide) {
  return {wide ? join(pods, ", ") : someOf(pods), Style::Bold};
}

struct PodTimeline {
  std::string ending;
  Style style;
  std::vector<HistoryRow> rows;

  bool operator==(const PodTimeline&) const = default;
};

std::string endingOf(const PodOutcome& pod) {
  const outcome::QueueHistory& history = *pod.history;
  const std::string doubt = pod.partial ? " (partial: see the warnings)" : "";
  if (history.stuck) return concat("STUCK", doubt);
  if (pod.result == Result::Scheduled) return concat("scheduled at ", toString(*history.scheduledAt), doubt);
  if (pod.result == Result::Skipped) {
    return history.steps.empty() ? "never tried: it is being deleted, or is for another scheduler" : "deleted";
  }
  if (pod.result == Result::Waiting) return concat("waiting at Permit", doubt);
  return concat(history.queue == outcome::Place::Backoff ? "backing off" : nameOf(history.queue), doubt);
}

Style styleOfEnding(const PodOutcome& pod) {
  if (pod.history->stuck) return Style::Bad;
  return pod.result == Result::Scheduled ? Style::Good : Style::Caution;
}

void printHeadline(Page& page, const outcome::Basis& basis, const std::vector<const PodOutcome*>& pods,
                   std::size_t stuck) {
  const outcome::ReplayLog& log = *pods.front()->history->log;
  const auto scheduled =
      std::count_if(pods.begin(), pods.end(), [](const PodOutcome* pod) { return pod->result == Result::Scheduled; });
  page.paragraph(concat("Replayed ", counted(log.events.size(), "event"), " over ", toString(log.until),
                        log.start ? concat(" from ", toString(*log.start)) : "", " as kube-scheduler ",
                        basis.kubeVersion, ": ", withCommas(scheduled), " of ", counted(pods.size(), "pending pod"),
                        " scheduled, ", withCommas(stuck), " stuck."));
}

void printTimelines(Page& page, const std::vector<const PodOutcome*>& pods, bool wide) {
  const auto tell = [&](const PodOutcome& pod) {
    return PodTimeline{endingOf(pod), styleOfEnding(pod), historyRows(*pod.history, wide)};
  };
  const auto [told, leftOut] = storiesOf<PodTimeline>(pods, wide ? pods.size() : kTimelinesShown, tell);
  for (const auto& [timeline, names] : told) {
    page.gap();
    page.paragraph(podNames(names, wide) + ": " + Text(timeline.ending, timeline.style));
    Table table{.columns = {{"", Align::Right}, {}, {}}};
    for (const HistoryRow& row : timeline.rows)
      table.rows.push_back({row.time, {row.label, row.style}, {row.text, row.style}});
    page.table(table, 2);
  }
  if (leftOut == 0) return;
  page.gap();
  page.paragraph(concat(counted(leftOut, "more pod"), ": choose them with -n or -l, or see all with -o wide."));
}

std::string waitInWords(const PodOutcome& pod) {
  const outcome::MissedWakeup& missed = *pod.history->missed;
  const std::string fit = concat("could run on ", missed.node, " from ", toString(missed.since));
  if (pod.history->stuck) {
    return concat(fit, ", and has waited ", toString(missed.waited),
                  " since. The periodic flush would retry it in another ", toString(missed.untilFlush), '.');
  }
  return concat(fit, ", but was left in the pool for ", toString(missed.waited), '.');
}

void addReleases(const outcome::MissedWakeup& missed, std::vector<std::string>& lines) {
  const std::vector<std::string>& faulty = missed.faultyReleases;
  if (!missed.soundReleases.empty()) {
    lines.push_back(concat("Releases without the fault: ", join(missed.soundReleases, ", "), '.'));
    if (!faulty.empty()) lines.push_back(concat("It is left waiting on these too: ", join(faulty, ", "), '.'));
  } else if (!faulty.empty()) {
    lines.push_back(concat("No other release from ", faulty.front(), " to ", faulty.back(), " wakes it in time."));
  } else {
    lines.emplace_back("Not replayed on other releases: see --other-releases.");
  }
}

// The first line follows the pods' names.
std::vector<std::string> missInWords(const PodOutcome& pod) {
  const outcome::QueueHistory& history = *pod.history;
  const outcome::MissedWakeup& missed = *history.missed;
  std::vector<std::string> lines = {waitInWords(pod)};
  if (const outcome::EventDecision* decision = missed.event ? history.decision(*missed.event) : nullptr) {
    lines.push_back(concat("Event ", *missed.event, " should have woken it: ", changeInWords(missed.change), '.'));
    lines.push_back(concat("It was ", decisionInWords(*decision), '.'));
    for (const outcome::EventNumber earlier : missed.earlierEvents) {
      const outcome::EventDecision* before = history.decision(earlier);
      if (before == nullptr || before->verdict != outcome::EventVerdict::PreCheckFailed) continue;
      lines.push_back(concat("Before that, event ", earlier, " (", changeInWords(history.log->events[earlier].change),
                             ") was ", decisionInWords(*before), '.'));
    }
  } else if (missed.change.before || missed.change.after) {
    lines.push_back(concat("The scheduler's own change should have woken it: ", changeInWords(missed.change), '.'));
  }
  addReleases(missed, lines);
  return lines;
}

void printMisses(Page& page, std::string_view heading, const std::vector<const PodOutcome*>& pods, bool wide) {
  if (pods.empty()) return;
  const auto [told, leftOut] =
      storiesOf<std::vector<std::string>>(pods, wide ? pods.size() : kMissesShown, missInWords);
  page.gap();
  page.line({heading, Style::Bad});
  for (const auto& [lines, names] : told) {
    page.paragraph(podNames(names, wide) + " " + lines.front(), 0, 2);
    for (std::size_t at = 1; at < lines.size(); ++at) page.paragraph(lines[at], 2, 2);
  }
  if (leftOut > 0) page.paragraph(concat(counted(leftOut, "more pod"), ": -o wide shows all."));
}

}  // namespace

void printReplay(Page& page, const outcome::Outcome& outcome, bool wide) {
  std::vector<const PodOutcome*> stuck;
  std::vector<const PodOutcome*> late;
  std::vector<const PodOutcome*> all;
  for (const PodOutcome& pod : outcome.pods) {
    if (!pod.history) continue;  // admission refused it
    all.push_back(&pod);
    if (pod.history->missed) (pod.history->stuck ? stuck : late).push_back(&pod);
  }
  if (all.empty()) return page.paragraph("No pod was pending during the replay.");
  std::stable_partition(all.begin(), all.end(), [](const PodOutcome* pod) { return pod->history->missed.has_value(); });

  printHeadline(page, outcome.basis, all, stuck.size());
  printTimelines(page, all, wide);
  printMisses(page, "WOKEN LATE", late, wide);
  printMisses(page, "STUCK", stuck, wide);
}

}  // namespace ksched::render
