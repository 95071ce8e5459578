#include "commands/commands.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "commands/steps/replays.h"
#include "outcome/outcome.h"
#include "render/replay_text.h"

namespace ksched::commands {
namespace {

constexpr std::size_t kMostEventsReplayedAgain = 10'000;

constexpr Flag kOtherReleases{.name = "other-releases",
                              .value = Value::Choice,
                              .choices = "auto|always|never",
                              .fallback = "auto",
                              .help =
                                  "If a pod was left waiting, replay on every other release to find those without the "
                                  "fault. auto does so for up to 10,000 events"};

OtherReleases otherReleasesOf(const Session& session) {
  const std::string asked = session.invocation().value(kOtherReleases);
  const bool isShort = readEvents(session).events.size() <= kMostEventsReplayedAgain;
  return asked == "always" || (asked == "auto" && isShort) ? OtherReleases::Replay : OtherReleases::Skip;
}

Exit runReplay(const Invocation& invocation) {
  if (!invocation.has(kEvents)) throw InputError("replay needs --events FILE: a Timeline, or a recorded watch");
  Session& session = Session::open(invocation);
  outcome::Outcome& outcome = replayed(
      session, invocation.has(kDetail) ? outcome::Detail::Full : outcome::Detail::Brief, otherReleasesOf(session));
  return printOutcome(session, outcome, [&](Page& unwrapped, bool wide) {
    Page wrapped = invocation.out.prosePage();
    render::printReplay(wide ? unwrapped : wrapped, outcome, wide);
  });
}

}  // namespace

Command replayCommand() {
  return {
      .name = "replay",
      .summary = "Play events through the scheduling queue, and find pods that are stuck although they would fit",
      .description =
          "Starts the scheduler on the snapshot, and plays the events on a virtual clock. For each waiting pod it says "
          "whether an event requeued it, and if not, which step or hint dropped the event.\n"
          "A pod is stuck if it is still in the unschedulable pool at the end, and a cycle would find it a node.",
      .flags = replayFlags() + Flags{kOtherReleases, kDetail} + snapshotFlags(),
      .examples = {{"Was a pod left waiting?",
                    "kschedctl replay -f cluster.yaml --events timeline.yaml --fail-on stuck"},
                   {"Record an incident", "kubectl get nodes --watch --output-watch-events -o json > nodes.watch"},
                   {"Replay it", "kschedctl replay -f cluster.yaml --events nodes.watch --events pods.watch"}},
      .exitsWithOne = "a pod meets --fail-on",
      .run = runReplay,
  };
}

}  // namespace ksched::commands
