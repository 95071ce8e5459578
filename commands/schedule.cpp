#include "commands/commands.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "commands/steps/schedules.h"
#include "commands/steps/vpod_flags.h"
#include "outcome/outcome.h"
#include "render/outcome_text.h"

namespace ksched::commands {
namespace {

std::string whySkipped(const api::Pod& pod) {
  return pod.terminating() ? "it is being deleted"
                           : concat("it is meant for ", pod.schedulerName(), "; pass that scheduler's --config");
}

Exit runSchedule(const Invocation& invocation) {
  Session& session = Session::open(invocation);
  outcome::Outcome& outcome =
      scheduled(session, invocation.has(kDetail) ? outcome::Detail::Full : outcome::Detail::Brief, modeOf(invocation));
  return printOutcome(session, outcome, [&](Page& page, bool wide) {
    render::printSchedule(page, outcome,
                          {.workloadOf = [&](api::NamespacedName pod) { return session.workloadOf(pod); },
                           .whySkipped = [&](api::NamespacedName pod) { return whySkipped(*session.pod(pod)); }},
                          wide);
  });
}

}  // namespace

Command scheduleCommand() {
  return {
      .name = "schedule",
      .summary = "Schedule every pending pod, and print where each lands or why it does not",
      .description =
          "Runs the pods through the queue and the pipeline until nothing changes. Each pod sees the binds and "
          "evictions before it. With -o json or -o yaml the result is an Outcome, which diff can read.",
      .flags = Flags{kEach, kDetail} + snapshotFlags() + vpodFlags(),
      .examples = {{"Where would the pending pods go?", "kschedctl schedule -f cluster.yaml"},
                   {"Fail if a chart would leave a pod Pending",
                    "helm template . | kschedctl schedule -f cluster.yaml -f - --fail-on unschedulable"},
                   {"Keep every node's verdict on every pod",
                    "kschedctl schedule --each --detail -f cluster.yaml -o yaml > outcome.yaml"}},
      .exitsWithOne = "a pod meets --fail-on",
      .run = runSchedule,
  };
}

}  // namespace ksched::commands
