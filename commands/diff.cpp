#include "commands/cli/command.h"
#include "commands/commands.h"
#include "commands/comparison/diff_flags.h"
#include "commands/comparison/diff_run.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "commands/steps/replays.h"
#include "commands/steps/vpod_flags.h"
#include "render/write_outcome.h"

namespace ksched::commands {
namespace {

void writeDiffRun(doc::Writer& out, const DiffRun& run) {
  out.object([&] {
    render::writeKind(out, "Differences");
    run.write(out);
  });
}

Exit runDiff(const Invocation& invocation) {
  const DiffRun& run = DiffRun::open(invocation);
  const bool updates = invocation.has(kUpdate);
  // Made first: the update takes away the old text.
  const std::string patch = outputForm(invocation) == OutputForm::Unified ? run.unified() : "";
  if (updates && run.differs()) run.expectation()->write(run.accepted());
  printResults(invocation, {.printText = [&](Page& page, bool wide) { run.print(page, wide); },
                            .writeData = [&](doc::Writer& out) { writeDiffRun(out, run); },
                            .report = [&] { return run.report(std::string(invocation.command->name)); },
                            .unified = [&] { return std::string(patch); }});
  return run.concludeFailOn() == Exit::Difference || (run.differs() && !updates) ? Exit::Difference : Exit::Done;
}

Command diffCommand(Command command) {
  const Flags observed = subjectOf(command).observe != nullptr ? Flags{kObserved} : Flags{};
  command.flags = sideFlags() + observed + command.flags + snapshotFlags();
  command.exitsWithOne = program().exitsWithOne;
  command.run = runDiff;
  return command;
}

// For the commands that compute as `schedule` does.
Flags runFlags() { return Flags{kEach, kDetail} + replayFlags() + vpodFlags(); }

}  // namespace

Command diffDiagnosisCommand() {
  return diffCommand({
      .name = "diff diagnosis",
      .summary = "Compare each pod's result, message and diagnosis",
      .description = "Computes as schedule --each --detail. A node's status differs if its code, its reasons or its "
                     "failed plugin differs.",
      .flags = {kEach, kDetail},
      .examples = {{"Check a snapshot against what is expected of it",
                    "kschedctl diff diagnosis --expected want.yaml -f cluster.yaml"},
                   {"Accept what has changed",
                    "kschedctl diff diagnosis --expected want.yaml -f cluster.yaml --update"}},
  });
}

Command diffPluginsCommand() {
  return diffCommand({
      .name = "diff plugins",
      .summary = "Compare which plugins reject each pod, and print the changes by plugin",
      .description = "Computes as schedule --each --detail. Compares each pod's result, its unschedulablePlugins, each "
                     "node's failedPlugin, and its rejections.",
      .flags = {kEach, kDetail},
      .examples = {{"Compare two stored Outcomes",
                    "kschedctl diff plugins --expected before.yaml --actual after.yaml"}},
  });
}

Command diffPodGroupCommand() {
  return diffCommand({
      .name = "diff podgroup",
      .aliases = {"podgroups", "pg"},
      .summary = "Compare each gang's phase, counts, placed members and minMember",
      .description = "Computes as schedule does. With --observed nothing is scheduled: the status that each PodGroup "
                     "has in the snapshot is compared with what its controller should have written.",
      .flags = runFlags(),
      .examples = {{"Check that the gangs start", "kschedctl diff podgroup --expected gangs.yaml -f cluster.yaml"},
                   {"Is the PodGroup controller keeping up?", "kschedctl diff podgroup --observed -f cluster.yaml"}},
  });
}

Command diffVPodCommand() {
  return diffCommand({
      .name = "diff vpod",
      .aliases = {"vpods"},
      .summary = "Compare each vpod's result, placements and pending vreplicas",
      .flags = Flags{kEach, kDetail} + vpodFlags(),
      .examples = {{"Check where the vreplicas go", "kschedctl diff vpod --expected placements.yaml -f cluster.yaml"},
                   {"Which vreplicas would the scheduler move?", "kschedctl diff vpod --observed -f cluster.yaml"}},
  });
}

Command diffAdmissionCommand() {
  return diffCommand({
      .name = "diff admission",
      .aliases = {"admissions"},
      .summary = "Compare what Kueue does with each Workload that waits",
      .description = "Computes as schedule does.",
      .flags = runFlags(),
      .examples = {{"What would a new quota change?",
                    "kschedctl diff admission -f cluster.yaml --against-file queues.yaml"}},
  });
}

Command diffOutcomeCommand() {
  return diffCommand({
      .name = "diff outcome",
      .summary = "Compare all of an Outcome but its basis, warnings and fixes",
      .description = "Computes as schedule does. The choice among tied nodes is never a difference.",
      .flags = runFlags(),
      .examples = {{"What would an upgrade change?", "kschedctl diff outcome -f cluster.yaml --against-version 1.36"},
                   {"What would a rollout change?", "kschedctl diff outcome -f cluster.yaml --against-file app.yaml"},
                   {"Annotate a pull request",
                    "kschedctl diff outcome --expected want.yaml -f cluster.yaml -f app.yaml -o github"}},
  });
}

}  // namespace ksched::commands
