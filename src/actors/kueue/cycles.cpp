#include "actors/kueue/cycles.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>
#include <utility>

#include "actors/kueue/config.h"
#include "actors/kueue/decision.h"
#include "api/kueue.h"
#include "api/object.h"
#include "api/selector.h"
#include "base/lists.h"
#include "base/text.h"

namespace ksched::kueue {

namespace {

using CheckState = api::KueueWorkload::CheckState;

const CheckState* checkIn(const Applicant& applicant, std::string_view state) {
  const auto found = std::ranges::find(applicant.checks, Symbol(state), &CheckState::state);
  return found != applicant.checks.end() ? &*found : nullptr;
}

// What a head that can neither fit nor preempt keeps from the heads after it.
Usage bookingOf(const Branch& queue, const Offer& offer) {
  Usage booking = offer.usage;
  for (auto& [slot, amount] : booking) {
    const Account account = queue.account(slot);
    if (offer.level == 0) amount = std::clamp<std::int64_t>(account.nominal - account.use, 0, amount);
    if (offer.level > 0 && account.borrowingLimit)
      amount = std::min(amount, account.nominal + *account.borrowingLimit - account.use);
  }
  return booking;
}

bool resumes(const Applicant& applicant) {
  return std::ranges::any_of(applicant.resumeAt, [](const auto& set) {
    return std::ranges::any_of(set, [](const auto& one) { return one.second > 0; });
  });
}

}  // namespace

Cycles::Cycles(const Cluster& cluster, Warnings& warnings)
    : tree_(cluster, warnings), ledger_{cluster, configOf(cluster, warnings)} {
  for (const auto* workload : cluster.all<api::KueueWorkload>()) {
    if (!workload->is("Finished")) takeIn(applicants_.emplace_back(cluster, *workload));
  }
  constexpr std::size_t kEvictionsOfEach = 20;
  evictionsLeft_ = kEvictionsOfEach * (applicants_.size() + 1);
  runRound();
  while (evictionsLeft_ > 0 && runRound()) {
  }
  if (evictionsLeft_ == 0)
    warnings.push_back({"Unsettled",
                        "Kueue's Workloads keep preempting each other, as they would in the cluster; this answer is "
                        "one moment of that"});
  notePlacesInLine();
}

void Cycles::takeIn(Applicant& applicant) {
  const api::KueueWorkload& object = *applicant.object;
  if (const auto* earlier = ledger_.cluster.find<Decision>(object.metadata.ns, object.metadata.name)) {
    applicant.decision = *earlier;
  } else {
    applicant.decision.wasAdmitted = object.is("Admitted");
  }
  applicant.decision.metadata = {
      .name = object.metadata.name, .ns = object.metadata.ns, .labels = object.metadata.labels};
  applicant.decision.origin = object.origin;
  if (!object.is("QuotaReserved")) return enqueue(applicant);
  if (!keepsQuota(applicant)) {
    applicant.wasEvicted = true;
    return enqueue(applicant);
  }
  applicant.queue = tree_.queue(object.clusterQueue);
  applicant.usage = usageOf(object);
  applicant.assignments = object.assignments;
  hold(applicant);
}

bool Cycles::keepsQuota(Applicant& applicant) const {
  const api::KueueWorkload& object = *applicant.object;
  if (!object.active || checkIn(applicant, "Rejected") != nullptr) return false;
  if (checkIn(applicant, "Retry") != nullptr) {
    applicant.checks.clear();
    applicant.queuedAt = kNow + seconds(1);
    return false;
  }
  const auto* local = ledger_.cluster.find<api::LocalQueue>(object.metadata.ns, object.queueName);
  const Branch* queue = tree_.queue(object.clusterQueue);
  const api::StopPolicy stop = std::max(local != nullptr ? local->stopPolicy : api::StopPolicy::Hold,
                                        queue != nullptr ? queue->queue->stopPolicy : api::StopPolicy::Hold);
  return stop <= (object.is("Admitted") ? api::StopPolicy::Hold : api::StopPolicy::None);
}

void Cycles::hold(Applicant& applicant) {
  applicant.holds = true;
  applicant.decision.standing = Standing::Admitted;
  applicant.decision.message.clear();
  applicant.decision.clusterQueue = applicant.queue != nullptr ? applicant.queue->name : applicant.object->clusterQueue;
  if (applicant.queue == nullptr) return;
  applicant.queue->charge(applicant.usage, 1);
  ledger_.holders[applicant.queue].push_back(&applicant);
  if (applicant.wasEvicted || !applicant.object->is("Admitted")) runChecks(applicant);
}

void Cycles::runChecks(Applicant& applicant) const {
  Decision& decision = applicant.decision;
  decision.pendingChecks.clear();
  const auto isAssigned = [&](Symbol flavor) {
    return std::ranges::any_of(applicant.usage, [&](const auto& one) { return one.first.flavor == flavor; });
  };
  for (const api::ClusterQueue::CheckRule& rule : applicant.queue->queue->checks) {
    const bool isReady = std::ranges::any_of(
        applicant.checks, [&](const CheckState& check) { return check.name == rule.name && check.state == "Ready"; });
    if (!isReady && (rule.onFlavors.empty() || std::ranges::any_of(rule.onFlavors, isAssigned)))
      addOnce(decision.pendingChecks, rule.name);
  }
  if (!decision.pendingChecks.empty()) decision.standing = Standing::QuotaReserved;
}

void Cycles::enqueue(Applicant& applicant) {
  const api::KueueWorkload& object = *applicant.object;
  Decision& decision = applicant.decision;
  const auto* local = ledger_.cluster.find<api::LocalQueue>(object.metadata.ns, object.queueName);
  applicant.queue = local != nullptr ? tree_.queue(local->clusterQueue) : nullptr;
  decision.clusterQueue = local != nullptr ? local->clusterQueue : Symbol();
  decision.clusterQueueMessage.clear();
  decision.pendingChecks.clear();
  decision.blockedBy.reset();
  const CheckState* rejected = checkIn(applicant, "Rejected");
  const api::Condition* stored = api::findCondition(object.conditions, "QuotaReserved");
  const Symbol gate = object.metadata.annotations->get(Symbol("kueue.x-k8s.io/admission-gated-by"));
  std::tie(decision.standing, decision.message) = [&]() -> std::pair<Standing, std::string> {
    if (!object.active) return {Standing::Deactivated, "The workload is deactivated"};
    if (rejected != nullptr)
      return {Standing::Deactivated, concat("The workload is deactivated due to AdmissionCheck in Rejected state: ",
                                            goQuoted(rejected->name.text()), " (", rejected->message, ')')};
    if (object.requeueAt) return {Standing::Held, stored != nullptr ? stored->message.str() : ""};
    if (local == nullptr || local->stopPolicy > api::StopPolicy::None)
      return {Standing::Inadmissible,
              concat("LocalQueue ", object.queueName, local == nullptr ? " doesn't exist" : " is inactive")};
    if (applicant.queue == nullptr)
      return {Standing::Inadmissible, concat("ClusterQueue ", local->clusterQueue, " doesn't exist")};
    decision.whyQueueIsInactive = applicant.queue->whyInactive;
    if (!decision.whyQueueIsInactive.empty()) {
      decision.clusterQueueMessage = applicant.queue->queue->terminating()
                                         ? "Can't admit new workloads; clusterQueue is terminating"
                                         : concat("Can't admit new workloads: ", decision.whyQueueIsInactive, '.');
      return {Standing::Inadmissible, concat("ClusterQueue ", local->clusterQueue, " is inactive")};
    }
    if (!gate.empty()) return {Standing::Held, concat("Admission is gated by: ", gate)};
    return {Standing::Pending, ""};
  }();
  if (decision.standing == Standing::Pending) lines_[decision.clusterQueue].waiting.insert(&applicant);
}

bool Cycles::runRound() {
  for (auto& [name, line] : lines_) {
    line.waiting.insert(line.parked.begin(), line.parked.end());
    line.parked.clear();
  }
  // Heads that only go from flavor to flavor come round again within this many cycles.
  constexpr int kMostIdleCycles = 64;
  bool changed = false;
  for (int idle = 0; idle < kMostIdleCycles && evictionsLeft_ > 0;) {
    linesMoved_ = false;
    changed = runCycle() || changed;
    const auto hasResumingHead = [](const auto& entry) {
      return !entry.second.waiting.empty() && resumes(**entry.second.waiting.begin());
    };
    if (!linesMoved_ && idle > 0 && std::ranges::none_of(lines_, hasResumingHead)) break;
    idle = linesMoved_ ? 0 : idle + 1;
  }
  return changed;
}

void Cycles::park(Applicant& applicant) {
  Line& line = lines_[applicant.queue->name];
  line.waiting.erase(&applicant);
  line.parked.push_back(&applicant);
  linesMoved_ = true;
}

std::vector<Cycles::Head> Cycles::nominate() {
  std::vector<Head> heads;
  for (auto& [name, line] : lines_) {
    if (line.waiting.empty()) continue;
    Applicant& head = **line.waiting.begin();
    const api::ClusterQueue& queue = *head.queue->queue;
    Decision& decision = head.decision;
    decision.namespaceMismatch =
        !api::matches(queue.namespaceSelector, ledger_.cluster.namespaceLabels(head.object->metadata.ns));
    if (decision.namespaceMismatch || !head.refusal.empty()) {
      decision.message =
          decision.namespaceMismatch ? "workload namespace doesn't match ClusterQueue selector" : head.refusal;
      if (decision.namespaceMismatch || queue.queueingStrategy != api::Queueing::StrictFIFO) park(head);
      continue;
    }
    Offer& offer = heads.emplace_back(Head{&head, offerFor(ledger_, head)}).offer;
    decision.message = std::move(offer.message);
    decision.uncovered = offer.uncovered;
    decision.shortfalls = std::move(offer.shortfalls);
    head.resumeAt = std::move(offer.resumeAt);
  }
  // The last is the first to be served.
  std::ranges::stable_sort(heads, std::greater(), [&](const Head& head) {
    return std::tuple(ledger_.config.fairRules.empty() ? head.offer.level : 0, -std::int64_t{head.applicant->priority},
                      head.applicant->queuedAt, head.applicant->object->metadata.name.text());
  });
  return heads;
}

// With fair sharing, the head of a tree whose branches would have the lowest shares, from the root down.
std::vector<Cycles::Head>::iterator Cycles::nextOf(std::vector<Head>& heads) const {
  auto best = heads.end() - 1;
  if (ledger_.config.fairRules.empty()) return best;
  const auto shareBelow = [](const Head& head, const Head& rival) {
    Branch* branch = head.applicant->queue;
    const auto holdsRival = [&](const Branch* above) {
      const Branch* other = rival.applicant->queue;
      while (other != nullptr && other != above) other = other->parent;
      return other != nullptr;
    };
    while (!holdsRival(branch->parent)) branch = branch->parent;
    head.applicant->queue->charge(head.offer.usage, 1);
    const double share = branch->share();
    head.applicant->queue->charge(head.offer.usage, -1);
    return share;
  };
  for (auto other = best; other != heads.begin();) {
    --other;
    if (&other->applicant->queue->root() == &best->applicant->queue->root() &&
        shareBelow(*other, *best) < shareBelow(*best, *other))
      best = other;
  }
  return best;
}

bool Cycles::runCycle() {
  clock_ = clock_ + seconds(1);
  std::vector<Head> heads = nominate();
  std::vector<std::pair<Branch*, Usage>> bookings;
  std::vector<std::pair<Applicant*, Victim>> evictions;
  Victims taken;
  bool changed = false;
  while (!heads.empty()) {
    const auto next = nextOf(heads);
    auto [applicant, offer] = std::move(*next);
    heads.erase(next);
    Branch& queue = *applicant->queue;
    const auto book = [&](Usage usage) { queue.charge(bookings.emplace_back(&queue, std::move(usage)).second, 1); };
    if (offer.mode != Mode::Fit && offer.victims.empty()) {
      if (offer.mode != Mode::NoFit &&
          (queue.queue->reclaimWithinCohort != api::Preempts::Any || !ledger_.config.fairRules.empty()))
        book(bookingOf(queue, offer));
      if (!resumes(*applicant) && queue.queue->queueingStrategy != api::Queueing::StrictFIFO) park(*applicant);
      continue;
    }
    const bool overlaps = std::ranges::any_of(offer.victims, [&](const Victim& one) {
      return std::ranges::count(taken, one.workload, &Victim::workload) > 0;
    });
    Victims gone = taken;
    if (!overlaps) gone.insert(gone.end(), offer.victims.begin(), offer.victims.end());
    charge(gone, -1);
    const bool fits = queue.fits(offer.usage);
    charge(gone, 1);
    if (overlaps || !fits) {
      applicant->decision.message = overlaps ? "Workload has overlapping preemption targets with another workload"
                                             : "Workload no longer fits after processing another workload";
      continue;
    }
    taken = std::move(gone);
    applicant->resumeAt.clear();
    changed = linesMoved_ = true;
    for (const Victim& victim : offer.victims) evictions.emplace_back(applicant, victim);
    if (!offer.victims.empty()) {
      book(std::move(offer.usage));
      continue;
    }
    lines_[queue.name].waiting.erase(applicant);
    applicant->usage = std::move(offer.usage);
    applicant->assignments = std::move(offer.assignments);
    applicant->reservedAt = clock_;
    applicant->decision.borrows = offer.level > 0;
    hold(*applicant);
  }
  for (const auto& [queue, usage] : bookings) queue->charge(usage, -1);
  for (const auto& [preemptor, victim] : evictions) evict(*victim.workload, *preemptor, victim.reason);
  return changed;
}

void Cycles::evict(Applicant& victim, Applicant& preemptor, std::string_view reason) {
  evictionsLeft_ -= evictionsLeft_ > 0 ? 1 : 0;
  preemptor.decision.preempts[victim.object->key()] = reason;
  victim.decision.preemptedBy = preemptor.object->key();
  victim.decision.borrows = victim.holds = false;
  victim.wasEvicted = true;
  victim.queue->charge(std::exchange(victim.usage, {}), -1);
  std::erase(ledger_.holders[victim.queue], &victim);
  victim.assignments.clear();
  victim.checks.clear();
  enqueue(victim);
}

void Cycles::notePlacesInLine() {
  for (auto& [name, line] : lines_) {
    const bool isStrict = tree_.queue(name)->queue->queueingStrategy == api::Queueing::StrictFIFO;
    for (Applicant* applicant : line.waiting) {
      if (isStrict && applicant != *line.waiting.begin())
        applicant->decision.blockedBy = (*line.waiting.begin())->object->key();
    }
    line.waiting.insert(line.parked.begin(), line.parked.end());
    std::size_t ahead = 0;
    for (Applicant* applicant : line.waiting) applicant->decision.ahead = ahead++;
  }
}

}  // namespace ksched::kueue
