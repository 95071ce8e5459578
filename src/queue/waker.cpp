#include "queue/waker.h"

#include <algorithm>

#include "base/lists.h"
#include "queue/audience.h"
#include "release/behaviour.h"

namespace ksched::queue {
namespace {

using outcome::EventVerdict;
using outcome::PluginAnswer;

bool isOwnUpdate(const Notice& notice) {
  return notice.audience == Audience::ThePod || notice.audience == Audience::ThePodUnasked;
}

// "Pod/Add of shop/web-0".
Symbol causeOf(const Notice& notice) {
  return Symbol(
      concat(join(eventNames(notice.kind(), notice.actions), ", "), " of ", toString(notice.change.object()->key())));
}

}  // namespace

Waker::Waker(const Cluster& cluster, std::span<const Profile> profiles, Queue& queue, Journal* journal)
    : cluster_(cluster), queue_(queue), journal_(journal) {
  for (const Profile& profile : profiles) {
    for (const Subscription& subscription : subscriptions_[&profile] = subscriptionsOf(profile, cluster.release())) {
      registered_[subscription.registration.kind] |= subscription.registration.actions;
    }
  }
}

void Waker::notify(const Delta& change, bool changesAnnotations) {
  if (queue_.pool().empty() && !keeping_) return;
  for (const Notice& notice : noticesOf(change, changesAnnotations, cluster_.release())) {
    if (isOwnUpdate(notice)) {
      offerToOne(notice, change.pod);
      continue;
    }
    if (recording()) journal_->raised(eventNames(notice.kind(), notice.actions));
    if (keeping_) kept_.push_back(notice);
    offerToPool(notice);
  }
}

std::size_t Waker::startKeeping() {
  keeping_ = journal_ != nullptr && cluster_.release().has(release::Behaviour::QueueingHints);
  return kept_.size();
}

void Waker::offerKept(PodId pod, std::size_t since) {
  for (std::size_t at = since; at < kept_.size(); ++at) {
    if (kept_[at].change.pod != pod) offerToOne(kept_[at], pod);
  }
}

void Waker::stopKeeping() {
  keeping_ = false;
  kept_.clear();
}

void Waker::offerToPool(const Notice& notice) {
  const bool wanted = anyoneRegisters(notice);
  if (!wanted && !recording()) return;
  const bool dropped = !wanted && cluster_.release().has(release::Behaviour::UnregisteredEventsAreDropped);
  // By index: a pod that PreEnqueue sends back may add a group, which this event has no business with.
  const auto& groups = queue_.pool().groups();
  // NOLINTNEXTLINE(modernize-loop-convert): the list may grow
  for (std::size_t at = 0, count = groups.size(); at < count; ++at) {
    const Pool::Group& group = groups[at];
    if (group.cohorts.empty()) continue;
    if (dropped) {
      recordForGroup(group, {.cause = "no plugin listens for it"});
    } else {
      offerToGroup(notice, group);
    }
  }
}

void Waker::offerToGroup(const Notice& notice, const Pool::Group& group) {
  const Hearing hearing = hearingOf(notice, group);
  if (!gateHears(hearing)) return recordForGroup(group, {.cause = "it is gated by", .subject = group.gatedBy});
  if (hearing.interested.empty() && !recording()) return;

  // The group's decision is the likely one; cohorts that differ get their own.
  const bool mostAreLeftOut = notice.audience == Audience::RelatedToThePod;
  const outcome::DecisionIndex skipped = recording() ? answers(hearing, nullptr) : 0;
  if (mostAreLeftOut) {
    recordForGroup(group, unrelated());
  } else if (recording()) {
    journal_->decidedForGroup(group.index, skipped);
  }
  if (hearing.interested.empty() && notice.audience == Audience::Everyone) return;

  std::vector<Waking> woken;
  for (const auto& [shape, cohort] : group.cohorts) {
    const Entry& example = *cohort.front();
    if (const auto exclusion = excludedFrom(notice, cluster_, example)) {
      if (recording() && !mostAreLeftOut) recordForCohort(cohort, journal_->indexOf(*exclusion));
      continue;
    }
    // A pod does not hear of the room that it gave up itself.
    const Entry& asked = example.id() == notice.change.pod ? *cohort.back() : example;
    if (const Subscription* by = firstToRequeue(hearing, asked.id())) {
      for (const Entry* entry : cohort) {
        if (entry->id() != notice.change.pod) woken.push_back({entry->id(), by});
      }
    } else if (recording() && mostAreLeftOut) {
      recordForCohort(cohort, skipped);
    }
  }
  wake(hearing, woken);
}

void Waker::offerToOne(const Notice& notice, PodId pod) {
  const Entry* entry = queue_.find(pod);
  if (entry == nullptr || !entry->inPool()) return;
  if (recording() && isOwnUpdate(notice)) {
    journal_->raised(eventNames(notice.kind(), notice.actions));
    for (const Pool::Group& group : queue_.pool().groups()) {
      if (!group.cohorts.empty()) recordForGroup(group, {.cause = "only that pod is asked"});
    }
  }
  const Hearing hearing = hearingOf(notice, queue_.pool().groups()[entry->group]);
  if (notice.audience == Audience::ThePodUnasked) return wake(hearing, {{pod, nullptr}});
  if (const Subscription* by = firstToRequeue(hearing, pod)) return wake(hearing, {{pod, by}});
  if (recording()) journal_->decidedForPod(pod, answers(hearing, nullptr));
}

bool Waker::anyoneRegisters(const Notice& notice) const {
  const auto found = registered_.find(&notice.kind());
  return found != registered_.end() && (found->second & notice.actions) != 0;
}

Waker::Hearing Waker::hearingOf(const Notice& notice, const Pool::Group& group) const {
  Hearing hearing{notice, group};
  const api::Kind& kind = notice.kind();
  for (const Subscription& subscription : subscriptions_.at(group.profile)) {
    if (subscription.covers(kind, notice.actions) && contains(group.rejectors, subscription.plugin)) {
      hearing.interested.push_back(&subscription);
    }
  }
  return hearing;
}

bool Waker::gateHears(const Hearing& hearing) const {
  const Symbol gate = hearing.group.gatedBy;
  if (gate.empty()) return true;
  if (hearing.group.cohorts.begin()->second.front()->hasSchedulingGates()) return false;
  return !cluster_.release().has(release::Behaviour::GatedPodsHearOnlyTheirGate) ||
         std::any_of(hearing.interested.begin(), hearing.interested.end(),
                     [gate](const Subscription* subscription) { return subscription->plugin == gate; });
}

const Subscription* Waker::firstToRequeue(const Hearing& hearing, PodId pod) const {
  const Offer offer({cluster_, *hearing.group.profile, queue_.now()}, pod, hearing.notice.change);
  for (const Subscription* subscription : hearing.interested) {
    const Hint& hint = subscription->registration.hint;
    if (!hint.requeues || hint.requeues(offer)) return subscription;
  }
  return nullptr;
}

void Waker::wake(const Hearing& hearing, const std::vector<Waking>& woken) {
  for (const auto& [pod, by] : woken) {
    const bool left = queue_.requeue(pod);
    if (journal_ == nullptr) continue;
    if (!recording()) {
      if (left) journal_->note(pod, Journal::Step::Woken, causeOf(hearing.notice));
    } else if (!left) {
      const Symbol gate = queue_.find(pod)->gatedBy;
      journal_->decidedForPod(pod, journal_->indexOf({EventVerdict::Skipped, "it is still gated by", gate}));
    } else if (by == nullptr) {
      journal_->decidedForPod(pod, journal_->indexOf({EventVerdict::Requeued, "the pod itself changed"}));
    } else {
      journal_->decidedForPod(pod, answers(hearing, by));
    }
  }
}

// Once a rejector requeues the pod, the others have no say.
outcome::DecisionIndex Waker::answers(const Hearing& hearing, const Subscription* requeuer) {
  if (requeuer != nullptr) {
    const Hint& hint = requeuer->registration.hint;
    const PluginAnswer answer = hint.requeues ? PluginAnswer::HintQueue : PluginAnswer::Registered;
    return journal_->indexOf({.verdict = EventVerdict::Requeued, .plugins = {{requeuer->plugin, answer, hint.rule}}});
  }
  outcome::EventDecision decision{EventVerdict::Skipped};
  for (const Symbol plugin : hearing.group.rejectors) {
    auto& rejector = decision.plugins.emplace_back();
    rejector.plugin = plugin;
    for (const Subscription* subscription : hearing.interested) {
      if (subscription->plugin == plugin)
        rejector = {plugin, PluginAnswer::HintSkip, subscription->registration.hint.rule};
    }
  }
  return journal_->indexOf(decision);
}

void Waker::recordForGroup(const Pool::Group& group, const outcome::EventDecision& decision) {
  if (recording()) journal_->decidedForGroup(group.index, journal_->indexOf(decision));
}

void Waker::recordForCohort(const Pool::Cohort& cohort, outcome::DecisionIndex decision) {
  for (const Entry* entry : cohort) journal_->decidedForPod(entry->id(), decision);
}

}  // namespace ksched::queue
