#pragma once

#include <string>
#include <vector>

#include "outcome/queue_history.h"
#include "page/page.h"

namespace ksched::render {

// One line of a pod's timeline.
struct HistoryRow {
  std::string time;
  std::string label;
  std::string text;
  Style style = Style::Plain;

  bool operator==(const HistoryRow&) const = default;
};

// Unless `wide`, their number is bounded: long runs of events that did nothing, and of attempts, are counted.
std::vector<HistoryRow> historyRows(const outcome::QueueHistory& history, bool wide);

// "dropped by preCheck: untolerated taint gpu".
std::string decisionInWords(const outcome::EventDecision& decision);

// "Node n2 created (Node/Add)".
std::string eventInWords(const outcome::ReplayedEvent& event);

}  // namespace ksched::render
