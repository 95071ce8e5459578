#include <utility>

#include "evidence/evidence.h"
#include "framework/cycle.h"
#include "plugins/gangs/coscheduling.h"
#include "plugins/gangs/gang_flaws.h"
#include "plugins/gangs/gang_scheduling.h"
#include "plugins/gangs/koordinator.h"

namespace ksched::plugins {
namespace {

class GangFlawCause final : public Cause {
 public:
  explicit GangFlawCause(GangFlaw flaw) : Cause(Topic::Other), flaw_(std::move(flaw)) {}

  std::string label(Obstacles /*obstacles*/) const override { return flaw_.text; }
  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    out.sentences.insert(out.sentences.end(), flaw_.background.begin(), flaw_.background.end());
  }
  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    out.insert(out.end(), flaw_.proposals.begin(), flaw_.proposals.end());
  }

 private:
  GangFlaw flaw_;
};

void reportFlaws(const Context& context, PodId pod, api::Dialect dialect, Evidence& out) {
  const Gang* gang = gangOf(context.cluster, context.cluster.pod(pod), dialect);
  if (gang == nullptr) return;
  std::uint64_t item = 0;
  for (GangFlaw& flaw : flawsOf(context.cluster, context.profile, *gang)) {
    flaw.text = concat("its gang cannot start, as ", flaw.text);
    out.add<GangFlawCause>({gang->key.name, item++}, {}, std::move(flaw));
  }
}

}  // namespace

void Coscheduling::explainRefusal(const Context& context, PodId pod, Evidence& out) const {
  reportFlaws(context, pod, api::Dialect::SchedulerPlugins, out);
}

void Koordinator::explainRefusal(const Context& context, PodId pod, Evidence& out) const {
  reportFlaws(context, pod, api::Dialect::Koordinator, out);
}

void GangScheduling::explainRefusal(const Context& context, PodId pod, Evidence& out) const {
  reportFlaws(context, pod, nativeDialect(context.cluster.release()), out);
}

}  // namespace ksched::plugins
