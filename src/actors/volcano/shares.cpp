#include "actors/volcano/shares.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "actors/volcano/config.h"
#include "api/well_known.h"
#include "base/symbol.h"
#include "base/text.h"
#include "base/time.h"

namespace ksched::volcano {

namespace {

bool hasShares(const Config& config) { return config.has("proportion") || config.has("capacity"); }

Amounts gatedRequestsOf(const Group& group) {
  Amounts sum;
  for (const Member& member : group.members) {
    if (member.isGated()) sum.add(member.request);
  }
  return sum;
}

Amounts promiseOf(const Group& group, bool lessWhatItHolds) {
  const bool runsAtMinimum = group.phase == "Running" &&
                             group.counted(Group::Counting::Held) - group.count(State::Succeeded) >= group.minimum();
  if (group.phase != "Inqueue" && !runsAtMinimum) return {};
  return group.minResources.beyond(runsAtMinimum || lessWhatItHolds ? group.held : Amounts())
      .beyond(gatedRequestsOf(group));
}

void bound(Amounts& deserved, const Amounts& most, const Amounts& least) {
  for (const auto& [name, amount] : Amounts(deserved)) deserved.set(name, std::min(amount, most[name]));
  for (const auto& [name, amount] : least) deserved.set(name, std::max(amount, deserved[name]));
}

void divideByWeight(Session& session) {
  std::vector<Queue*> open;
  for (auto& entry : session.queues) {
    if (entry.second.hasGroups) open.push_back(&entry.second);
  }
  for (Amounts rest = session.total; !open.empty();) {
    double weights = 0;
    for (const Queue* queue : open) weights += queue->object->weight;
    if (weights <= 0) return;
    Amounts gains;
    std::erase_if(open, [&](Queue* queue) {
      const Amounts before = queue->deserved;
      queue->deserved.add(rest, queue->object->weight / weights);
      bound(queue->deserved, queue->ceiling, {});
      bound(queue->deserved, queue->request, Amounts(queue->object->guarantee));
      gains.add(queue->deserved.beyond(before));
      return queue->request.isWithin(queue->deserved) ||
             std::ranges::all_of(queue->deserved, [&](const auto& one) { return one.second == before[one.first]; });
    });
    const Amounts before = std::exchange(rest, rest.beyond(gains));
    if (std::ranges::equal(rest, before) ||
        std::ranges::all_of(rest, [](const auto& one) { return one.first == api::kPods || one.second < kLeastAmount; }))
      return;
  }
}

bool statesDeserved(const Queue& queue) {
  return std::ranges::any_of(queue.deserved, [](const auto& one) { return one.second >= kLeastAmount; });
}

std::string itemized(std::string_view start, std::string_view word, const std::vector<Symbol>& resources) {
  return concat(start, word, ' ', join(resources, concat(", ", word, ' ')));
}

class Gatekeeper {
 public:
  explicit Gatekeeper(const Session& session) : config_(session.config) {
    constexpr double kUsualFactor = 1.2;
    const double factor = config_.number("overcommit", "overcommit-factor", kUsualFactor);
    idle_.add(session.total, factor < 1 ? kUsualFactor : factor);
    idle_ = idle_.beyond(session.used);
    for (const Group& group : session.groups) promised_.add(promisedTo(group));
  }

  void consider(Group& group) {
    if (group.object->spec.minResources && !vote(group)) return;
    group.phase = Symbol("Inqueue");
    promised_.add(promisedTo(group));
  }

 private:
  bool vote(Group& group) const {
    for (const std::vector<Config::Plugin>& tier : config_.tiers) {
      bool approved = false;
      for (const Config::Plugin& plugin : tier) {
        const bool isOfShares = plugin.name == "proportion" || plugin.name == "capacity";
        if (!isOfShares && plugin.name != "overcommit") continue;
        if (isOfShares ? !fitsQueue(group) : !fitsCluster(group)) return false;
        approved = true;
      }
      if (approved) break;
    }
    return true;
  }

  bool fitsCluster(Group& group) const {
    Amounts needed = promised_;
    needed.add(group.minResources);
    const std::vector<Symbol> lacking = needed.exceeding(idle_, group.minResources);
    if (lacking.empty()) return true;
    group.hindrance = {Hindrance::Cause::Overcommit, lacking, needed.beyond(idle_)};
    group.enqueueMessage = itemized("resource in cluster is overused: ", "overused", lacking);
    return false;
  }

  static bool fitsQueue(Group& group) {
    Queue& queue = *group.queue;
    if (!queue.object->isOpen()) {
      group.hindrance = {Hindrance::Cause::Closed};
      return false;
    }
    Amounts needed = group.minResources;
    needed.add(queue.held);
    needed.add(queue.promised);
    needed.add(queue.elastic, -1);
    const std::vector<Symbol> lacking = needed.exceeding(queue.ceiling, group.minResources);
    if (lacking.empty()) {
      queue.promised.add(group.minResources.beyond(gatedRequestsOf(group)));
      return true;
    }
    group.hindrance = {Hindrance::Cause::Ceiling, lacking, needed};
    group.enqueueMessage = itemized("queue resource quota insufficient: ", "insufficient", lacking);
    return false;
  }

  const Config& config_;
  Amounts idle_;
  Amounts promised_;
};

}  // namespace

Amounts promisedTo(const Group& group) { return promiseOf(group, false); }

void divideShares(Session& session) {
  Amounts guarantees;
  for (const auto& entry : session.queues) guarantees.add(Amounts(entry.second.object->guarantee));
  for (auto& [name, queue] : session.queues) {
    queue.ceiling = session.total.beyond(guarantees);
    queue.ceiling.add(Amounts(queue.object->guarantee));
    for (const auto& [resource, most] : Amounts(queue.object->capability)) {
      if (most > 0 || (resource != api::kCpu && resource != api::kMemory))
        queue.ceiling.set(resource, std::min(most, queue.ceiling[resource]));
    }
    if (!session.config.has("capacity")) continue;
    queue.deserved = Amounts(queue.object->deserved);
    bound(queue.deserved, queue.ceiling, Amounts(queue.object->guarantee));
  }
  for (const Group& group : session.groups) {
    group.queue->promised.add(promiseOf(group, true));
    group.queue->elastic.add(group.held.beyond(group.minResources));
  }
  if (session.config.has("proportion")) divideByWeight(session);
}

QueueRank rankOf(const Session& session, const Queue& queue) {
  const bool lacksShare = session.config.has("capacity") && !statesDeserved(queue);
  std::tuple<std::int64_t, double, bool> byShare;
  if (hasShares(session.config))
    byShare = {-std::int64_t{queue.object->priority}, lacksShare ? 1 : queue.held.shareOf(queue.deserved), lacksShare};
  return {byShare, queue.object->metadata.creationTimestamp.value_or(Time{INT64_MAX}),
          queue.object->metadata.name.text()};
}

bool isOverused(const Session& session, const Queue& queue) {
  return session.config.has("proportion") && queue.deserved.isWithin(queue.held);
}

bool queueAllows(const Session& session, const Member& member) {
  if (!hasShares(session.config)) return true;
  const Queue& queue = *member.group->queue;
  const bool byCeiling = session.config.has("capacity");
  Amounts needed = queue.held;
  needed.add(member.request);
  std::vector<Symbol> lacking = needed.exceeding(byCeiling ? queue.ceiling : queue.deserved, member.request);
  if (queue.object->isOpen() && lacking.empty()) return true;
  member.group->hindrance = {!queue.object->isOpen() ? Hindrance::Cause::Closed : Hindrance::Cause::Share,
                             std::move(lacking), std::move(needed)};
  return false;
}

void enqueue(Session& session) {
  std::vector<Group*> waiting;
  for (Group& group : session.groups) {
    if (group.isPending()) waiting.push_back(&group);
  }
  std::ranges::stable_sort(waiting, [&](const Group* a, const Group* b) {
    return a->queue != b->queue ? queueGoesFirst(session, *a->queue, *b->queue) : session.goesFirst(*a, *b);
  });
  Gatekeeper gatekeeper(session);
  for (Group* group : waiting) gatekeeper.consider(*group);
}

}  // namespace ksched::volcano
