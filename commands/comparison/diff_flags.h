#pragma once

#include "commands/cli/invocation.h"

// The flags that say what `diff` compares.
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

inline Flags sideFlags() {
  return {kExpected, kActual, kAgainstVersion, kAgainstConfig, kAgainstFile, kExact, kUpdate};
}

// Throws InputError unless one thing says what is expected, and no flag would be passed over.
// `hasExpectation`: from --expected, or from a Test.
void checkDiffFlags(const Invocation& invocation, bool hasExpectation);

}  // namespace ksched::commands
