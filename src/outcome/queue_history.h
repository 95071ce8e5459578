#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "outcome/pod_outcome.h"

// What a replay saw. Times are since its start, and events are numbered from 0.
namespace ksched::outcome {

enum class Place : std::uint8_t { None, Active, Backoff, Unschedulable, Gated };
constexpr std::array<std::string_view, 5> namesOf(Place) { return {"", "active", "backoff", "unschedulable", "gated"}; }

// In the order of how far an event got.
enum class EventVerdict : std::uint8_t { Ignored, PreCheckFailed, Skipped, Requeued };
constexpr std::array<std::string_view, 4> namesOf(EventVerdict) {
  return {"Ignored", "PreCheckFailed", "Skipped", "Requeued"};
}

enum class PluginAnswer : std::uint8_t { NotRegistered, HintSkip, Registered, HintQueue };
constexpr std::array<std::string_view, 4> namesOf(PluginAnswer) {
  return {"NotRegistered", "HintSkip", "Registered", "HintQueue"};
}

// What became of one event for one pod in the pool.
struct EventDecision {
  struct Rejector {
    Symbol plugin;
    PluginAnswer answer = PluginAnswer::NotRegistered;
    std::string_view rule;  // of its hint

    bool operator==(const Rejector&) const = default;
  };

  EventVerdict verdict = EventVerdict::Ignored;
  std::string_view cause;  // a literal
  Symbol subject;          // the taint or resource that ends `cause`
  std::vector<Rejector> plugins;

  std::string reason() const { return subject.empty() ? std::string(cause) : concat(cause, ' ', subject); }
  bool operator==(const EventDecision&) const = default;
};

using EventNumber = std::uint32_t;
using DecisionIndex = std::uint32_t;

struct ReplayedEvent {
  Duration at;
  Symbol kind;
  api::NamespacedName key;
  ObjectChange change;  // both null if it changed nothing that scheduling reads
  std::vector<Symbol> clusterEvents;
};

// What the pods of one replay share. Pods with the same rejectors mostly get the same decision, which is stored once.
struct ReplayLog {
  Duration until;
  std::optional<Time> start;
  std::vector<ReplayedEvent> events;
  std::vector<EventDecision> decisions;             // distinct; the first is for an event that reached nobody
  std::vector<std::vector<DecisionIndex>> byGroup;  // then by event; missing entries are 0
  bool abridged = false;                            // too many decisions to list: only the main events' are
};

struct HistoryStep {
  enum class Type : std::uint8_t {
    Queued,
    Gated,           // text: the refusal
    Failed,          // text: the message
    Waiting,         // text: the node
    Rejected,        // while waiting; text: the message
    Bound,           // text: the node
    Allowed,         // after waiting; text: the node
    BoundElsewhere,  // by an event; text: the node
    Pooled,          // it stayed in the pool during events [firstEvent, endEvent)
    Woken,           // not by an event of the Timeline; text: the cause
    Flushed,
    Repeated,  // `count` more attempts with the same result
    Evicted,   // text: the preemptor
    Deleted,
  };

  Type type = Type::Queued;
  Duration at;
  Symbol text;
  std::uint32_t group = 0;
  EventNumber firstEvent = 0;
  EventNumber endEvent = 0;
  std::int64_t count = 0;  // of a Failed, Waiting or Bound step: the attempt's number
};

// A pod that could have run and was left in the pool.
struct MissedWakeup {
  std::optional<EventNumber> event;  // after which it fitted; unset if the scheduler's own change made the room
  ObjectChange change;
  Duration since;
  Duration waited;
  Symbol node;
  Duration untilFlush;                     // of a stuck pod, from the end of the replay
  std::vector<EventNumber> earlierEvents;  // a few that raised cluster events for the same object, ascending
  // Both are empty unless the events were replayed on other releases.
  std::vector<std::string> soundReleases;
  std::vector<std::string> faultyReleases;
};

struct QueueHistory {
  struct OwnDecision {
    EventNumber event;
    DecisionIndex decision;
  };

  std::shared_ptr<ReplayLog> log;
  Place queue = Place::None;
  std::int64_t attempts = 0;
  std::int64_t flushes = 0;
  std::optional<Duration> scheduledAt;
  std::vector<EventNumber> requeuedBy;
  bool stuck = false;
  std::optional<MissedWakeup> missed;  // of a stuck pod, and of one that only the flush or a real scheduler got out
  std::vector<HistoryStep> steps;
  std::vector<OwnDecision> ownDecisions;  // where it differs from its group; by event

  // For an event within a Pooled step.
  const EventDecision& decision(const HistoryStep& pooled, EventNumber event) const;
  // The events of a Pooled step that requeued the pod or should have, ascending.
  std::vector<EventNumber> mainEvents(const HistoryStep& pooled) const;
  std::size_t decisionCount() const;
  // Null unless the pod was in the pool during the event.
  const EventDecision* decision(EventNumber event) const;
};

}  // namespace ksched::outcome
