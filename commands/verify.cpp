#include "analysis/verify/verify.h"

#include <algorithm>

#include "analysis/verify/verify_admissions.h"
#include "base/input_error.h"
#include "commands/commands.h"
#include "commands/steps/fail_on.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "commands/steps/schedules.h"
#include "render/verification.h"
#include "render/write_outcome.h"

namespace ksched::commands {
namespace {

using analysis::Agreement;

render::WorkloadOf workloadsIn(const Session& session) {
  return [&session](api::NamespacedName pod) { return session.workloadOf(pod); };
}

void printVerify(Page& page, const Session& session, const render::Verifications& pods, bool wide) {
  page.paragraph({render::headlineOf(pods), Style::Bold});
  page.gap();
  render::printVerifications(page, pods, workloadsIn(session), wide);
  page.gap();
  const bool showsSides = std::any_of(pods.begin(), pods.end(), [](const analysis::Verification& pod) {
    return pod.agreement == Agreement::Differs || pod.agreement == Agreement::Stale;
  });
  page.paragraph({concat(showsSides ? "- recorded in the snapshot, + computed as " : "Computed as ",
                         render::describe(session.basis()), '.'),
                  Style::Dim});
}

void writeVerify(doc::Writer& out, const outcome::Outcome& outcome, const render::Verifications& pods) {
  out.object([&] {
    render::writeKind(out, "Verification");
    render::writeBasis(out, outcome.basis);
    render::writeWarnings(out, outcome.warnings);
    render::writeVerifications(out, pods);
  });
}

render::Report verifyReport(const Session& session, const render::Verifications& pods, const FailOn& failOn) {
  render::Report report = failOn.report();
  report.headline = render::headlineOf(pods);
  for (const analysis::Verification& pod : pods) {
    render::Check& check =
        report.checks.emplace_back(render::Check{.suite = "verify",
                                                 .name = toString(pod.pod),
                                                 .origin = pod.isWorkload ? Origin() : session.pod(pod.pod)->origin});
    if (pod.agreement == Agreement::Agreed) continue;
    check.standing = pod.agreement == Agreement::Differs ? render::Standing::Failed : render::Standing::Skipped;
    check.summary =
        pod.note.empty() ? "differs from what the scheduler recorded" : concat(nameOf(pod.agreement), ": ", pod.note);
    check.detail = plainText([&](Page& page) { render::printVerifications(page, {pod}, workloadsIn(session), false); });
    check.workload = session.workloadOf(pod.pod);
  }
  return report;
}

Exit runVerify(const Invocation& invocation) {
  Session& session = Session::open(invocation);
  const outcome::Outcome& outcome = scheduled(session, outcome::Detail::Brief, Mode::Each);
  render::Verifications pods = analysis::verify(session.cluster(), outcome.pods);
  std::ranges::move(analysis::verifyAdmissions(session.cluster(), outcome), std::back_inserter(pods));
  const FailOn failOn(session, outcome);
  printResults(invocation, {.printText = [&](Page& page, bool wide) { printVerify(page, session, pods, wide); },
                            .writeData = [&](doc::Writer& out) { writeVerify(out, outcome, pods); },
                            .report = [&] { return verifyReport(session, pods, failOn); },
                            .unified = [&] { return render::unifiedOf(pods) + failOn.unified(); }});
  const bool differs =
      std::any_of(pods.begin(), pods.end(), [](const auto& pod) { return pod.agreement == Agreement::Differs; });
  return failOn.conclude() == Exit::Difference || differs ? Exit::Difference : Exit::Done;
}

}  // namespace

Command verifyCommand() {
  return {
      .name = "verify",
      .summary = "Check these answers against what the cluster's own scheduler recorded",
      .description =
          "Runs one cycle for each pending pod, and compares it with the pod's PodScheduled condition, its "
          "FailedScheduling events and its nominated node.\n"
          "A pod is agreed, differs, or is stale: the answers differ, and the snapshot shows a later change that could "
          "explain it. A pod with nothing to compare is unchecked.",
      .flags = snapshotFlags(),
      .examples = {{"Can I trust it on this cluster?", "kschedctl verify -f cluster.yaml -f events.yaml"}},
      .exitsWithOne = "a pod differs, or meets --fail-on",
      .run = runVerify,
  };
}

}  // namespace ksched::commands
