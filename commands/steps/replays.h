#pragma once

#include "api/timeline.h"
#include "commands/steps/session.h"

// What `replay` and `diff --events` share.
namespace ksched::commands {

inline constexpr Flag kEvents{.name = "events",
                              .value = Value::File,
                              .valueName = "FILE",
                              .repeatable = true,
                              .help =
                                  "Replay a Timeline, or what kubectl get --watch --output-watch-events -o json "
                                  "printed. Several watches are merged"};
inline constexpr Flag kUntil{
    .name = "until",
    .value = Value::Duration,
    .valueName = "DURATION",
    .help = "When the replay ends. By default as the Timeline says, or 20s after the last event"};
inline constexpr Flag kMaxInPool{
    .name = "pod-max-in-unschedulable-pods-duration",
    .value = Value::Duration,
    .valueName = "DURATION",
    .fallback = "5m",
    .help = "As kube-scheduler takes it: how long a pod waits before the flush retries it"};
inline constexpr Flag kAllDecisions{
    .name = "all-decisions", .help = "List every event's verdict on every waiting pod, even where they are millions"};

inline Flags replayFlags() { return {kEvents, kUntil, kMaxInPool, kAllDecisions}; }

// What --events names.
const api::Timeline& readEvents(const Session& session);

// Whether to find out which other releases wake the pods that were left waiting.
enum class OtherReleases : std::uint8_t { Skip, Replay };

// The replay's Outcome, finished.
outcome::Outcome& replayed(Session& session, outcome::Detail detail, OtherReleases others);

}  // namespace ksched::commands
