#pragma once

#include <string>

#include "api/snapshot.h"
#include "commands/cli/invocation.h"
#include "load/load.h"

// From flags to a Snapshot.
namespace ksched::commands {

// Throws InputError if two flags name standard input: the second reader would find it empty.
void checkStandardInput(const Invocation& invocation);

// How -n, -R and a live context have files read.
load::Options loadOptions(const Invocation& invocation);

// The objects in the files and folders that `flag` names.
api::Snapshot readFiles(const Invocation& invocation, const Flag& flag);

// What -f and --config name, and the live cluster if there is no -f or there is --live.
api::Snapshot readInputs(const Invocation& invocation);

// Throws InputError if a flag other than `output` has the command read the file at `path`, under any name.
void checkIsNoInput(const Invocation& invocation, const std::string& path, std::string_view output = "");

// Puts the file's KubeSchedulerConfiguration in the place of any that `snapshot` has.
void addConfig(api::Snapshot& snapshot, const std::string& path);

}  // namespace ksched::commands
