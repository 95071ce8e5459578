#include "commands/steps/fail_on.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include "actors/actor.h"
#include "actors/autoscalers/autoscalers.h"
#include "analysis/causes/victims.h"
#include "analysis/fixes/checked_fix.h"
#include "analysis/fixes/pod_fixes.h"
#include "analysis/gaps/gaps.h"
#include "analysis/pods/explanation.h"
#include "api/config.h"
#include "api/object.h"
#include "api/pod.h"
#include "apiserver/api_server.h"
#include "base/maps.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "commands/cli/invocation.h"
#include "commands/steps/flags.h"
#include "commands/steps/replays.h"
#include "diff/words.h"
#include "doc/text_writer.h"
#include "outcome/pod_outcome.h"
#include "outcome/queue_history.h"
#include "page/kubectl_flags.h"
#include "page/page.h"
#include "render/explanation.h"
#include "render/fixes.h"
#include "render/outcome_text.h"
#include "render/write_explanation.h"
#include "world/manifests.h"
#include "world/settle.h"

namespace ksched::commands {
namespace {

using outcome::Result;

using Conditions = std::set<FailCondition>;

Conditions conditionsOf(const Invocation& invocation) {
  Conditions conditions;
  for (const std::string& name : invocation.values(kFailOn)) conditions.insert(*parseEnum<FailCondition>(name));
  if (conditions.contains(FailCondition::Stuck) && !invocation.has(kEvents)) {
    throw InputError("--fail-on stuck needs --events: only a replay can tell that a pod is stuck");
  }
  return conditions;
}

constexpr std::string_view kPodNoun = "pod";

// A gate that users or a controller have set holds a pod on purpose. Any other wait may never end.
bool doesNotRun(const Session& session, const outcome::PodOutcome& entry) {
  if (entry.result == Result::Gated)
    return entry.diagnosis.unschedulablePlugins != std::vector{Symbol("SchedulingGates")};
  if (entry.result != Result::Skipped) return entry.result != Result::Scheduled && entry.result != Result::Waiting;
  const api::Pod* pod = session.pod(entry.key);
  return pod != nullptr && !pod->terminating() && session.scheduler().profileFor(*pod) == nullptr &&
         !analysis::isAnswered(session.cluster(), pod->schedulerName());
}

outcome::Finding findingOf(const Session& session, const outcome::PodOutcome& entry) {
  outcome::Finding finding{.key = entry.key,
                           .noun = kPodNoun,
                           .result = std::string(nameOf(entry.result)),
                           .message = render::reasonOf(entry),
                           .fails = doesNotRun(session, entry),
                           .partial = entry.partial};
  const api::Pod* pod = session.pod(entry.key);
  if (pod == nullptr) return finding;
  finding.origin = pod->origin;
  if (finding.fails && entry.result == Result::Skipped)
    finding.message = concat("nothing in the cluster answers to the schedulerName ", pod->schedulerName());
  return finding;
}

std::optional<FailCondition> firstMet(const Conditions& conditions, const outcome::Finding& finding,
                                      bool stuck = false) {
  const std::array met{finding.fails, stuck, finding.partial};
  for (const FailCondition condition : conditions) {
    if (met[static_cast<std::size_t>(condition)]) return condition;
  }
  return std::nullopt;
}

// Wrapped, without colour, and with commands for the cluster that was read.
std::string prose(const Invocation& invocation, const std::function<void(Page&)>& print) {
  std::ostringstream text;
  Page page = Stream{&text, {}, invocation.out.kubectlFlags}.prosePage();
  print(page);
  return std::move(text).str();
}

// Empty if there is no more to say than its message, or `explain` has said it.
std::string explainFailure(Session& session, outcome::PodOutcome& entry, api::NamespacedName preemptor) {
  Cluster& cluster = session.cluster();
  if (session.invocation().command->name.starts_with("explain")) return "";
  if (const auto* refusal = cluster.find<apiserver::Refusal>(entry.key.ns, entry.key.name)) {
    const Owner owner = ownerOf(cluster, *refusal->pod);
    const analysis::Fixes fixes =
        owner.isPod() ? analysis::Fixes() : analysis::fixesForWorkload(session.scheduler(), cluster, owner, 1);
    entry.fixes = fixes.best;
    return fixes.best.empty() ? "" : prose(session.invocation(), [&](Page& page) {
      page.paragraph(concat(toString(entry.key), " is refused: ", entry.message));
      render::printBestFix(page, fixes);
    });
  }
  const PodId pod = cluster.podId(entry.key);
  if (!pod || !cluster.pod(pod).pending()) return "";
  const analysis::Explanation explanation = analysis::explainPod(session.scheduler(), cluster, pod, {.fixes = 1});
  // Alone it may fit, where its gang does not.
  if (explanation.outcome.result != entry.result) return "";
  entry.fixes = explanation.outcome.fixes;
  entry.explanation = render::dataOf(explanation);
  return prose(session.invocation(), [&](Page& page) {
    page.paragraph(render::verdictOf(explanation));
    if (!preemptor.name.empty()) page.paragraph(concat("It ran until it was evicted for ", toString(preemptor), '.'));
    render::printBackground(page, explanation.background);
    if (explanation.fixes) render::printBestFix(page, *explanation.fixes);
  });
}

// A renderer that fails prints nothing, and the check of its manifests must not then pass.
void refuseLostManifests(const api::Snapshot& snapshot) {
  const auto empty = std::find_if(snapshot.warnings.begin(), snapshot.warnings.end(),
                                  [](const Warning& warning) { return warning.code == "EmptyFile"; });
  const auto isManifest = [](const api::ObjectPtr& object) { return world::isManifest(*object); };
  if (empty != snapshot.warnings.end() && !snapshot.hasOtherManifests &&
      std::ranges::none_of(snapshot.objects, isManifest)) {
    throw InputError(concat(empty->message, ", so --fail-on has no manifest to check"));
  }
}

}  // namespace

FailOn::FailOn(const Session& session, const outcome::Outcome& outcome) : session_(session) {
  const Conditions conditions = conditionsOf(session.invocation());
  if (conditions.empty()) return;
  refuseLostManifests(session.snapshot());
  for (const outcome::PodOutcome& pod : outcome.pods) {
    if (!session.underTest(pod.key)) continue;
    const outcome::Finding finding = findingOf(session, pod);
    judged_.push_back({finding, firstMet(conditions, finding, pod.history && pod.history->stuck)});
  }
  for (const auto& section : outcome.sections) {
    for (const outcome::Finding& finding : section->findings()) {
      if (!finding.isOld || !session.scenario().proposesChange())
        judged_.push_back({finding, firstMet(conditions, finding)});
    }
  }
  for (const api::ObjectPtr& unknown : session.scenario().unknownWorkloads()) {
    const outcome::Finding finding{
        .key = unknown->key(), .noun = "custom workload", .partial = true, .origin = unknown->origin};
    judged_.push_back({finding, firstMet(conditions, finding)});
  }
}

bool FailOn::autoscalingWouldPass(Session& session) const {
  if (session.invocation().has(kAutoscale) || !autoscalers::runIn(session.cluster())) return false;
  const Transaction untouched(session.cluster());
  actors::Settings settings = session.settings();
  settings.autoscale = true;
  const outcome::Outcome grown = world::settle(session.cluster(), settings);
  const auto waits = [&](const outcome::PodOutcome& entry) {
    return session.underTest(entry.key) && session.selectsPod(entry.key) && doesNotRun(session, entry);
  };
  const auto lacksNode = [](const Judged& judged) {
    return !judged.fault ||
           (judged.fault == FailCondition::Unschedulable && judged.finding.result == nameOf(Result::Unschedulable));
  };
  return std::ranges::all_of(judged_, lacksNode) && std::ranges::none_of(grown.pods, waits);
}

void FailOn::explainFailures(Session& session, outcome::Outcome& outcome) {
  // As many as GitHub shows.
  constexpr std::size_t kMostExplained = 10;
  const auto failed = [](const Judged& judged) {
    return judged.fault == FailCondition::Unschedulable && judged.finding.noun == kPodNoun;
  };
  if (std::ranges::none_of(judged_, failed)) return;
  autoscalingWouldPass_ = autoscalingWouldPass(session);
  std::unordered_map<api::NamespacedName, outcome::PodOutcome*> entries;
  std::unordered_map<api::NamespacedName, api::NamespacedName> preemptors;
  for (outcome::PodOutcome& entry : outcome.pods) {
    entries[entry.key] = &entry;
    for (const api::NamespacedName victim : entry.preemption ? entry.preemption->victims : analysis::Victims())
      preemptors[victim] = entry.key;
  }
  std::unordered_set<std::string> explained;
  for (Judged& judged : judged_) {
    const api::NamespacedName key = judged.finding.key;
    const std::string workload = failed(judged) ? session.workloadOf(key) : "";
    if (!failed(judged) || explained.size() == kMostExplained ||
        !explained.insert(workload.empty() ? toString(key) : workload).second)
      continue;
    judged.explanation = explainFailure(session, *entries.at(key), entryOrEmpty(preemptors, key));
  }
}

std::string FailOn::faultInWords(const Judged& judged) {
  if (judged.fault == FailCondition::Partial) {
    return "partial: something that is missing or not modelled could change its answer";
  }
  if (judged.fault == FailCondition::Stuck) return "stuck: it would fit, and nothing has woken it";
  return concat(judged.finding.result, ": ", judged.finding.message);
}

std::string FailOn::headline() const {
  struct Tally {
    std::size_t all = 0;
    std::size_t failed = 0;
  };
  std::map<std::string_view, Tally> byNoun;
  if (judged_.empty()) byNoun[kPodNoun] = {};
  std::vector<std::string> failed;
  for (const Judged& judged : judged_) {
    Tally& tally = byNoun[judged.finding.noun];
    ++tally.all;
    if (!judged.fault) continue;
    ++tally.failed;
    failed.push_back(toString(judged.finding.key));
  }
  std::vector<std::string> shares;
  shares.reserve(byNoun.size());
  for (const auto& [noun, tally] : byNoun)
    shares.push_back(concat(withCommas(tally.failed), " of ", counted(tally.all, noun)));
  return concat("--fail-on ", join(session_.invocation().values(kFailOn), ","), ": ", listed(shares), " failed",
                failed.empty() ? "" : concat(": ", someOf(failed)),
                autoscalingWouldPass_ ? ". With --autoscale it would pass." : "");
}

render::Report FailOn::report() const {
  render::Report report{.headline = headline(), .warnings = session_.warnings()};
  for (const Judged& judged : judged_) {
    render::Check& check = report.checks.emplace_back(
        render::Check{.suite = "fail-on", .name = toString(judged.finding.key), .origin = judged.finding.origin});
    if (judged.finding.noun == kPodNoun) check.workload = session_.workloadOf(judged.finding.key);
    if (!judged.fault) continue;
    check.standing = render::Standing::Failed;
    check.summary = faultInWords(judged);
    check.detail = concat(judged.explanation, check.name, " is ", check.summary, '\n');
  }
  return report;
}

std::string FailOn::unified() const {
  doc::Tree wanted = doc::Tree::object();
  doc::Tree found = doc::Tree::object();
  for (const Judged& judged : judged_) {
    if (!judged.fault) continue;
    doc::Tree& want = wanted.add(toString(judged.finding.key), doc::Tree::object());
    doc::Tree& have = found.add(toString(judged.finding.key), doc::Tree::object());
    if (judged.fault == FailCondition::Unschedulable) {
      want.add("result", doc::Tree::string(nameOf(Result::Scheduled)));
      have.add("result", doc::Tree::string(judged.finding.result));
      have.add("message", doc::Tree::string(judged.finding.message));
    } else {
      want.add(nameOf(*judged.fault), doc::Tree::boolean(false));
      have.add(nameOf(*judged.fault), doc::Tree::boolean(true));
    }
  }
  return diff::unifiedDiff("wanted", toString(wanted, doc::Format::Yaml), "computed",
                           toString(found, doc::Format::Yaml));
}

Exit FailOn::conclude(bool isText) const {
  const Invocation& invocation = session_.invocation();
  if (std::any_of(judged_.begin(), judged_.end(), [](const Judged& judged) { return judged.fault.has_value(); })) {
    Page page = invocation.err.page();
    for (const Judged& judged : judged_) {
      if (!isText || judged.explanation.empty()) continue;
      for (const std::string_view line : split(trimmed(judged.explanation, "\n"), "\n")) page.line(line);
      page.gap();
    }
    page.paragraph({headline(), Style::Bad});
    return Exit::Difference;
  }
  if (invocation.has(kFailOn) && judged_.empty()) invocation.err.page().paragraph("--fail-on had no pod to check");
  return Exit::Done;
}

}  // namespace ksched::commands
