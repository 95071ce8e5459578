#include "analysis/pods/release_comparison.h"

#include <memory>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "outcome/queue_history.h"

namespace ksched::analysis {
namespace {

struct Rerun {
  release::Version version;
  std::string name;  // empty if the release refuses the configuration
  std::unordered_set<api::NamespacedName> scheduledInTime;
};

void runAgain(Rerun& rerun, std::string_view featureGates, const ReplayOn& replayOn) {
  std::string name = toString(rerun.version);
  release::Release release(rerun.version);
  try {
    release = release::Release(rerun.version, featureGates);
  } catch (const InputError&) {
    name += " (default gates)";
  }
  try {
    for (const outcome::PodOutcome& pod : replayOn(release).pods) {
      if (pod.result == outcome::Result::Scheduled && !pod.history->missed) rerun.scheduledInTime.insert(pod.key);
    }
  } catch (const InputError&) {
    name.clear();
  }
  rerun.name = name;
}

}  // namespace

void compareReleases(outcome::Outcome& replayed, release::Version version, std::string_view featureGates,
                     const ReplayOn& replayOn) {
  std::vector<outcome::PodOutcome*> leftWaiting;
  for (outcome::PodOutcome& pod : replayed.pods) {
    if (pod.history && pod.history->missed) leftWaiting.push_back(&pod);
  }
  if (leftWaiting.empty()) return;

  std::vector<Rerun> reruns;
  for (const release::ModelledRelease& other : release::modelledReleases()) {
    if (other.version != version) reruns.push_back({other.version});
  }
  parallelFor(reruns.size(), [&](std::size_t item, std::size_t) { runAgain(reruns[item], featureGates, replayOn); });

  for (outcome::PodOutcome* pod : leftWaiting) {
    auto history = std::make_shared<outcome::QueueHistory>(*pod->history);
    outcome::MissedWakeup& missed = *history->missed;
    for (const Rerun& rerun : reruns) {
      if (rerun.name.empty()) continue;
      (rerun.scheduledInTime.contains(pod->key) ? missed.soundReleases : missed.faultyReleases).push_back(rerun.name);
    }
    pod->history = std::move(history);
  }
}

}  // namespace ksched::analysis
