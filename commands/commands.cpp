#include "commands/commands.h"

namespace ksched::commands {

const Command& program() {
  static const Command all{
      .summary = "Find out why a pod is not scheduled, and the smallest change that fixes it",
      .description =
          "Runs a model of kube-scheduler on what kubectl get -o yaml prints, and gives the answer of the cluster's "
          "own release. It changes nothing in a cluster. As kubectl-sched it is the plugin kubectl sched.",
      .exitsWithOne = "there is a difference, or a pod meets --fail-on"};
  return all;
}

const std::vector<Command>& allCommands() {
  // clang-format off
  static const std::vector<Command> commands = {
      {.name = "explain",
       .summary = "Say why a workload, a pod, a gang or a vpod is not running, and what would fix it",
       .exitsWithOne = "a pod meets --fail-on"},
      explainPodCommand(),
      explainNodeCommand(),
      explainPodGroupCommand(),
      explainVPodCommand(),
      scheduleCommand(),
      capacityCommand(),
      nodesCommand(),
      rehearseCommand(),
      replayCommand(),
      {.name = "diff",
       .summary = "Compare what is expected, or the cluster as it is, with what is computed or stored",
       .exitsWithOne = program().exitsWithOne},
      diffDiagnosisCommand(),
      diffPluginsCommand(),
      diffPodGroupCommand(),
      diffVPodCommand(), diffAdmissionCommand(),
      diffOutcomeCommand(),
      verifyCommand(),
      testCommand(),
      snapshotCommand(),
      completionCommand(),
      versionCommand(),
      completeCommand(),
      definitionsCommand(),
  };
  // clang-format on
  return commands;
}

}  // namespace ksched::commands
