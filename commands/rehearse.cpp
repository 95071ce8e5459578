#include <cstdint>
#include <string>
#include <vector>

#include "analysis/rehearsal/aftermath.h"
#include "analysis/rehearsal/rehearsal.h"
#include "base/input_error.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "commands/cli/command.h"
#include "commands/cli/invocation.h"
#include "commands/commands.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "commands/steps/session.h"
#include "doc/writer.h"
#include "page/page.h"
#include "render/outcome_text.h"
#include "render/rehearsal.h"
#include "render/report.h"
#include "render/write_parts.h"

namespace ksched::commands {
namespace {

constexpr Flag kLoseEach{
    .name = "lose-each",
    .value = Value::Text,
    .valueName = "KEY",
    .help = "An outage of each node, zone or value of this node label in turn, from the same start"};
constexpr Flag kDrainEach{.name = "drain-each",
                          .value = Value::Text,
                          .valueName = "KEY",
                          .help = "An upgrade: drain each node, zone or value of this node label, one after another"};
constexpr Flag kSurge{.name = "surge",
                      .value = Value::Number,
                      .valueName = "N",
                      .fallback = "0",
                      .help = "With --drain-each: how many spare nodes each node pool has meanwhile"};

constexpr std::int64_t kMostSpares = 1000;

render::Rehearsal rehearse(Session& session) {
  const Invocation& invocation = session.invocation();
  const bool drains = invocation.has(kDrainEach);
  const std::string key = invocation.value(drains ? kDrainEach : kLoseEach);
  // Pods that are waiting already have the first claim on the room.
  session.settle();
  Cluster& cluster = session.cluster();
  const std::vector<analysis::Domain> domains = analysis::domainsBy(cluster, key);
  render::Rehearsal rehearsal{key, drains, domains.size(),
                              drains
                                  ? analysis::drainEach(session.settings(), cluster, domains, invocation.number(kSurge))
                                  : analysis::loseEach(session.settings(), cluster, domains)};
  for (analysis::Aftermath& item : rehearsal.items) {
    std::erase_if(item.pods, [&](const analysis::Aftermath::Displaced& pod) { return !session.selects(pod.metadata); });
    item.partial = item.partial || !session.gaps().general().empty();
  }
  return rehearsal;
}

render::Report reportOn(const Session& session, const render::Rehearsal& rehearsal) {
  const std::vector<std::string> conditions = session.invocation().values(kFailOn);
  render::Report report{.headline = render::headlineOf(rehearsal), .warnings = session.warnings()};
  for (const analysis::Aftermath& item : rehearsal.items) {
    render::Check& check = report.checks.emplace_back(render::Check{.suite = "rehearse", .name = item.domain});
    const bool strands = (item.stranded() > 0 || item.stalls) && contains(conditions, "unschedulable");
    if (!strands && !(item.partial && contains(conditions, "partial"))) continue;
    check.standing = render::Standing::Failed;
    check.summary = !strands      ? "its answer is partial"
                    : item.stalls ? "its drain does not end"
                                  : concat("without it, ", counted(item.stranded(), "pod"), " would not run");
    check.detail = concat(item.domain, ": ", check.summary, ". ", render::strandedIn(item, 10), '\n');
  }
  return report;
}

Exit runRehearse(const Invocation& invocation) {
  invocation.allowOneOf({kLoseEach, kDrainEach});
  if (!invocation.has(kLoseEach) && !invocation.has(kDrainEach))
    throw InputError("rehearse needs --lose-each KEY or --drain-each KEY, where KEY is node, zone or a node label");
  if (invocation.has(kSurge) && !invocation.has(kDrainEach)) throw InputError("--surge needs --drain-each");
  if (invocation.number(kSurge) > kMostSpares)
    throw InputError(concat("--surge: at most ", counted(kMostSpares, "node")));
  if (contains(invocation.values(kFailOn), "stuck"))
    throw InputError("--fail-on stuck is for replay; use --fail-on unschedulable");
  checkReportIsAsked(invocation);

  Session& session = Session::open(invocation);
  const render::Rehearsal& rehearsal = invocation.keep(rehearse(session));
  const render::Report report = reportOn(session, rehearsal);
  const auto writeData = [&](doc::Writer& out) {
    out.object([&] {
      render::writeKind(out, "Rehearsal");
      render::writeBasis(out, session.basis());
      render::writeWarnings(out, session.warnings());
      render::writeRehearsal(out, rehearsal);
    });
  };
  printResults(invocation, {.printText =
                                [&](Page& page, bool wide) {
                                  render::printRehearsal(page, rehearsal, wide);
                                  render::printComputedAs(page, session.basis());
                                },
                            .writeData = writeData,
                            .report = [&] { return render::Report(report); }});
  return report.count(render::Standing::Failed) > 0 ? Exit::Difference : Exit::Done;
}

}  // namespace

Command rehearseCommand() {
  Flag output = kOutput;
  output.choices = "text|wide|json|yaml|github|markdown";
  output.help = "The form of the results. github and markdown report what makes the command exit with 1";
  return {
      .name = "rehearse",
      .summary = "Lose or drain each node, zone or pool in turn, and name the pods that would be stranded",
      .description =
          "--lose-each plays one outage for each domain: its nodes stay, unreachable, and their pods are made again "
          "elsewhere.\n"
          "--drain-each plays an upgrade. It drains one domain after another as the budgets allow, gives each back "
          "empty, and stops where that stalls.",
      .flags = Flags{kLoseEach, kDrainEach, kSurge} + clusterFlags() + Flags{kSelector, output, kFailOn, kJunit} +
               liveFlags(),
      .examples = {{"Does everything survive the loss of any one zone?",
                    "kschedctl rehearse --lose-each zone -f cluster.yaml --fail-on unschedulable"},
                   {"Would a rolling upgrade stall?",
                    "kschedctl rehearse --drain-each node --surge 1 -f cluster.yaml"}},
      .exitsWithOne = "a domain meets --fail-on",
      .run = runRehearse,
  };
}

}  // namespace ksched::commands
