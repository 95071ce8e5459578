#include "commands/steps/fail_on.h"

#include <algorithm>

#include "api/config.h"
#include "commands/steps/flags.h"
#include "diff/words.h"
#include "doc/writer.h"
#include "outcome/queue_history.h"
#include "outcome/vpod_outcome.h"

namespace ksched::commands {
namespace {

using outcome::Result;

bool meets(const outcome::PodOutcome& pod, std::string_view condition) {
  if (condition == "partial") return pod.partial;
  if (condition == "stuck") return pod.history && pod.history->stuck;
  return pod.result == Result::Unschedulable || pod.result == Result::Refused || pod.result == Result::Error;
}

// A vpod with vreplicas left over counts as unschedulable.
outcome::PodOutcome asPod(const outcome::VPodOutcome& vpod) {
  const bool placed = vpod.result == outcome::VPodResult::Scheduled;
  return {.key = vpod.key, .result = placed ? Result::Scheduled : Result::Unschedulable, .message = vpod.message};
}

std::string faultInWords(const outcome::PodOutcome& pod, std::string_view fault) {
  if (fault == "partial") return "partial: something that is missing or not modelled could change its answer";
  if (fault == "stuck") return "stuck: it would fit, and nothing has woken it";
  return concat(nameOf(pod.result), ": ", pod.message);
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
  const Invocation& invocation = session.invocation();
  const std::vector<std::string> conditions = invocation.values(kFailOn);
  if (conditions.empty()) return;
  if (std::count(conditions.begin(), conditions.end(), "stuck") > 0 && !invocation.given.contains("events")) {
    throw InputError("--fail-on stuck needs --events: only a replay can tell that a pod is stuck");
  }
  refuseLostManifests(session.snapshot());
  std::vector<const outcome::PodOutcome*> subjects;
  for (const outcome::PodOutcome& pod : outcome.pods) {
    if (session.underTest(pod.key)) subjects.push_back(&pod);
  }
  if (outcome.vreplica) {
    for (const outcome::VPodOutcome& vpod : outcome.vreplica->vpods)
      subjects.push_back(&session.invocation().keep(asPod(vpod)));
  }
  for (const outcome::PodOutcome* subject : subjects) {
    const outcome::PodOutcome& pod = *subject;
    Judged& judged = judged_.emplace_back(Judged{&pod});
    for (const std::string_view condition : split(kFailOn.choices, "|")) {
      const bool asked = std::count(conditions.begin(), conditions.end(), condition) > 0;
      if (judged.fault.empty() && asked && meets(pod, condition)) judged.fault = condition;
    }
    if (!judged.fault.empty()) failedPods_.push_back(toString(pod.key));
  }
}

std::string FailOn::headline() const {
  return concat("--fail-on ", join(session_.invocation().values(kFailOn), ","), ": ", withCommas(failedPods_.size()),
                " of ", counted(judged_.size(), "pod"), " failed", failed() ? concat(": ", someOf(failedPods_)) : "");
}

render::Report FailOn::report() const {
  render::Report report{.headline = headline(), .warnings = session_.warnings()};
  for (const auto& [pod, fault] : judged_) {
    render::Check& check = report.checks.emplace_back(render::Check{.suite = "fail-on", .name = toString(pod->key)});
    check.workload = session_.workloadOf(pod->key);
    if (const api::Pod* object = session_.pod(pod->key)) check.origin = object->origin;
    if (fault.empty()) continue;
    check.standing = render::Standing::Failed;
    check.summary = faultInWords(*pod, fault);
    check.detail = concat(check.name, " is ", check.summary, '\n');
  }
  return report;
}

std::string FailOn::unified() const {
  doc::Tree wanted = doc::Tree::object();
  doc::Tree found = doc::Tree::object();
  for (const auto& [pod, fault] : judged_) {
    if (fault.empty()) continue;
    doc::Tree& want = wanted.add(toString(pod->key), doc::Tree::object());
    doc::Tree& have = found.add(toString(pod->key), doc::Tree::object());
    if (fault == "unschedulable") {
      want.add("result", doc::Tree::string(nameOf(Result::Scheduled)));
      have.add("result", doc::Tree::string(nameOf(pod->result)));
      have.add("message", doc::Tree::string(pod->message));
    } else {
      want.add(fault, doc::Tree::boolean(false));
      have.add(fault, doc::Tree::boolean(true));
    }
  }
  return diff::unifiedDiff("wanted", toString(wanted, doc::Format::Yaml), "computed",
                           toString(found, doc::Format::Yaml));
}

Exit FailOn::conclude() const {
  const Invocation& invocation = session_.invocation();
  if (invocation.has(kFailOn) && (failed() || judged_.empty())) {
    invocation.err.page().paragraph(failed() ? render::Text(headline(), render::Style::Bad)
                                             : render::Text("--fail-on had no pod to check"));
  }
  return failed() ? Exit::Difference : Exit::Done;
}

}  // namespace ksched::commands
