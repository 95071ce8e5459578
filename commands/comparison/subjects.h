#pragma once

#include "commands/cli/command.h"
#include "commands/steps/session.h"
#include "diff/shape.h"
#include "doc/tree.h"

namespace ksched::commands {

inline constexpr Flag kExpected{.name = "expected",
                                .value = Value::File,
                                .valueName = "FILE",
                                .help = "An Outcome, which may be partial: only what it states is compared"};
inline constexpr Flag kActual{.name = "actual",
                              .value = Value::File,
                              .valueName = "FILE",
                              .help = "A stored Outcome to compare, in place of one computed from a snapshot"};
inline constexpr Flag kExact{.name = "exact", .help = "Compare every field and entry, both ways"};
inline constexpr Flag kUpdate{
    .name = "update",
    .help = "Rewrite what the expected file states so that it agrees, keeping its comments, or create the file"};
inline constexpr Flag kObserved{.name = "observed", .help = "Expect the status that the snapshot itself records"};
inline constexpr Flag kAgainstVersion{.name = "against-version",
                                      .value = Value::KubeVersion,
                                      .valueName = "VERSION",
                                      .help = "Compare the cluster as it is with the same under this version"};
inline constexpr Flag kAgainstConfig{
    .name = "against-config",
    .value = Value::File,
    .valueName = "FILE",
    .help = "Compare the cluster as it is with the same under this KubeSchedulerConfiguration"};
inline constexpr Flag kAgainstFile{
    .name = "against-file",
    .value = Value::File,
    .valueName = "PATH",
    .repeatable = true,
    .help = "Compare the cluster as it is with the same once these manifests are applied"};

struct Sides {
  doc::Tree expected;
  doc::Tree actual;
};

// What sets one `diff` command apart.
struct DiffSubject {
  diff::View view;
  // The finished Outcome of a world.
  outcome::Outcome& (*compute)(Session& session, outcome::Detail detail);
  // For --observed: what the snapshot records, and what it should. Null if the command has no such flag.
  Sides (*observe)(Session& session) = nullptr;
  bool impliesDetail = false;
};

const DiffSubject& subjectOf(const Command& diffCommand);

}  // namespace ksched::commands
