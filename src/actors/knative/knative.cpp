#include "actors/knative/knative.h"

#include "actors/knative/problem.h"
#include "actors/knative/schedule.h"
#include "actors/knative/settings.h"
#include "actors/knative/vpod_outcome.h"
#include "base/warning.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"

namespace ksched::knative {
namespace {

// It writes to no object that another actor reads, so it only answers.
class Knative final : public actors::Actor {
 public:
  Knative(const Cluster& cluster, const actors::Settings& settings) {
    if (!settings.followsChange) answer(cluster, settings);
  }

  void step(actors::Turn& /*turn*/) override {}

  void finish(actors::Turn& turn, outcome::Outcome& outcome) override {
    if (!section_) answer(turn.cluster, turn.settings);
    for (const Warning& warning : warnings_) turn.server.warn(warning);
    outcome.sections.push_back(section_);
  }

 private:
  void answer(const Cluster& cluster, const actors::Settings& settings) {
    const Problem problem =
        buildProblem(cluster, resolveSettings(cluster, *settings.vpods, nullptr, warnings_), warnings_);
    const Options options{
        .seed = settings.scheduler->seed, .each = settings.each, .detail = settings.detail == outcome::Detail::Full};
    section_ = std::make_shared<outcome::VReplicaOutcome>(schedule(problem, options, warnings_));
  }

  std::shared_ptr<outcome::VReplicaOutcome> section_;
  Warnings warnings_;
};

}  // namespace

std::unique_ptr<actors::Actor> makeActor(const Cluster& cluster, const actors::Settings& settings) {
  return settings.vpods && settings.scheduler != nullptr ? std::make_unique<Knative>(cluster, settings) : nullptr;
}

}  // namespace ksched::knative
