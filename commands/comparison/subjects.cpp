#include "commands/comparison/subjects.h"

#include <map>

#include "commands/comparison/observed.h"
#include "commands/steps/flags.h"
#include "commands/steps/replays.h"
#include "commands/steps/schedules.h"
#include "commands/steps/vpods.h"

namespace ksched::commands {
namespace {

outcome::Outcome& computeEach(Session& session, outcome::Detail detail) {
  return scheduled(session, detail, Mode::Each);
}

outcome::Outcome& computeRun(Session& session, outcome::Detail detail) {
  const Invocation& invocation = session.invocation();
  invocation.allowOneOf({kEach, kEvents});
  if (invocation.has(kEvents)) return replayed(session, detail, OtherReleases::Skip);
  for (const Flag& flag : replayFlags()) {
    if (invocation.has(flag)) throw InputError(concat("--", flag.name, " needs --events"));
  }
  return scheduled(session, detail, modeOf(invocation));
}

// It needs no VPodScheduler document, and schedules no pods.
outcome::Outcome& computeVPods(Session& session, outcome::Detail detail) {
  return scheduledVPods(session, vpodProblem(session), detail, modeOf(session.invocation()));
}

}  // namespace

const DiffSubject& subjectOf(const Command& diffCommand) {
  static const std::map<std::string_view, DiffSubject> subjects = {
      {"diagnosis", {.view = diff::View::Diagnosis, .compute = computeEach, .impliesDetail = true}},
      {"plugins", {.view = diff::View::Plugins, .compute = computeEach, .impliesDetail = true}},
      {"podgroup", {.view = diff::View::PodGroup, .compute = computeRun, .observe = observeGangs}},
      {"vpod", {.view = diff::View::VPod, .compute = computeVPods, .observe = observeVPods}},
      {"admission", {.view = diff::View::Admission, .compute = computeRun}},
      {"outcome", {.view = diff::View::Outcome, .compute = computeRun}},
  };
  return subjects.at(diffCommand.lastWord());
}

}  // namespace ksched::commands
