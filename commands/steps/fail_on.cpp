#include "commands/steps/fail_on.h"

#include <algorithm>
#include <set>

#include "api/config.h"
#include "base/phrases.h"
#include "commands/steps/flags.h"
#include "commands/steps/replays.h"
#include "diff/words.h"
#include "doc/text_writer.h"
#include "outcome/queue_history.h"
#include "outcome/vpod_outcome.h"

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

bool meets(const outcome::PodOutcome& pod, FailCondition condition) {
  if (condition == FailCondition::Partial) return pod.partial;
  if (condition == FailCondition::Stuck) return pod.history && pod.history->stuck;
  return pod.result == Result::Unschedulable || pod.result == Result::Refused || pod.result == Result::Error;
}

// A vpod with vreplicas left over counts as unschedulable.
bool meets(const outcome::VPodOutcome& vpod, FailCondition condition) {
  return condition == FailCondition::Unschedulable && vpod.result != outcome::VPodResult::Scheduled;
}

template <class Entry>
std::optional<FailCondition> firstMet(const Entry& entry, const Conditions& conditions) {
  for (const FailCondition condition : conditions) {
    if (meets(entry, condition)) return condition;
  }
  return std::nullopt;
}

// A renderer that fails prints nothing, and the check of its manifests must not then pass.
void refuseLostManifests(const api::Snapshot& snapshot) {
  const auto empty = std::find_if(snapshot.warnings.begin(), snapshot.warnings.end(),
                                  [](const Warning& warning) { return warning.code == "EmptyFile"; });
  const auto isManifest = [](const api::ObjectPtr& object) {
    return !object->stored && api::as<api::SchedulerConfig>(object) == nullptr;
  };
  if (empty != snapshot.warnings.end() && std::none_of(snapshot.objects.begin(), snapshot.objects.end(), isManifest)) {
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
    judged_.push_back(
        {.key = pod.key, .result = nameOf(pod.result), .message = pod.message, .fault = firstMet(pod, conditions)});
  }
  if (!outcome.vreplica) return;
  for (const outcome::VPodOutcome& vpod : outcome.vreplica->vpods) {
    judged_.push_back({.key = vpod.key,
                       .isVPod = true,
                       .result = nameOf(vpod.result),
                       .message = vpod.message,
                       .fault = firstMet(vpod, conditions)});
  }
}

std::string FailOn::faultInWords(const Judged& judged) {
  if (judged.fault == FailCondition::Partial) {
    return "partial: something that is missing or not modelled could change its answer";
  }
  if (judged.fault == FailCondition::Stuck) return "stuck: it would fit, and nothing has woken it";
  return concat(judged.result, ": ", judged.message);
}

std::string FailOn::headline() const {
  struct Tally {
    std::size_t all = 0;
    std::size_t failed = 0;
  };
  Tally pods;
  Tally vpods;
  std::vector<std::string> failed;
  for (const Judged& judged : judged_) {
    Tally& tally = judged.isVPod ? vpods : pods;
    ++tally.all;
    if (!judged.fault) continue;
    ++tally.failed;
    failed.push_back(toString(judged.key));
  }
  std::vector<std::string> shares;
  if (pods.all > 0 || vpods.all == 0)
    shares.push_back(concat(withCommas(pods.failed), " of ", counted(pods.all, "pod")));
  if (vpods.all > 0) shares.push_back(concat(withCommas(vpods.failed), " of ", counted(vpods.all, "vpod")));
  return concat("--fail-on ", join(session_.invocation().values(kFailOn), ","), ": ", listed(shares), " failed",
                failed.empty() ? "" : concat(": ", someOf(failed)));
}

render::Report FailOn::report() const {
  render::Report report{.headline = headline(), .warnings = session_.warnings()};
  for (const Judged& judged : judged_) {
    render::Check& check = report.checks.emplace_back(render::Check{.suite = "fail-on", .name = toString(judged.key)});
    if (const api::Pod* pod = judged.isVPod ? nullptr : session_.pod(judged.key)) {
      check.workload = session_.workloadOf(judged.key);
      check.origin = pod->origin;
    }
    if (!judged.fault) continue;
    check.standing = render::Standing::Failed;
    check.summary = faultInWords(judged);
    check.detail = concat(check.name, " is ", check.summary, '\n');
  }
  return report;
}

std::string FailOn::unified() const {
  doc::Tree wanted = doc::Tree::object();
  doc::Tree found = doc::Tree::object();
  for (const Judged& judged : judged_) {
    if (!judged.fault) continue;
    doc::Tree& want = wanted.add(toString(judged.key), doc::Tree::object());
    doc::Tree& have = found.add(toString(judged.key), doc::Tree::object());
    if (judged.fault == FailCondition::Unschedulable) {
      want.add("result", doc::Tree::string(nameOf(Result::Scheduled)));
      have.add("result", doc::Tree::string(judged.result));
      have.add("message", doc::Tree::string(judged.message));
    } else {
      want.add(nameOf(*judged.fault), doc::Tree::boolean(false));
      have.add(nameOf(*judged.fault), doc::Tree::boolean(true));
    }
  }
  return diff::unifiedDiff("wanted", toString(wanted, doc::Format::Yaml), "computed",
                           toString(found, doc::Format::Yaml));
}

Exit FailOn::conclude() const {
  const Invocation& invocation = session_.invocation();
  if (std::any_of(judged_.begin(), judged_.end(), [](const Judged& judged) { return judged.fault.has_value(); })) {
    invocation.err.page().paragraph({headline(), render::Style::Bad});
    return Exit::Difference;
  }
  if (invocation.has(kFailOn) && judged_.empty()) invocation.err.page().paragraph("--fail-on had no pod to check");
  return Exit::Done;
}

}  // namespace ksched::commands
