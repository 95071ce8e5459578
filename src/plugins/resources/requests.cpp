#include "plugins/resources/requests.h"

#include <algorithm>
#include <functional>
#include <string>

#include "api/container.h"
#include "api/pod.h"
#include "api/quantity.h"
#include "api/resource_list.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "base/text.h"
#include "cluster/owner.h"
#include "cluster/resources.h"
#include "evidence/change.h"
#include "evidence/patch.h"
#include "evidence/wording.h"
#include "plugins/resources/request_origin.h"

namespace ksched::plugins {
namespace {

// The step in which people write the resource, and in which the API takes huge pages.
std::int64_t stepOf(Symbol resource) {
  if (api::isHugePages(resource)) {
    const auto page = api::Quantity::parse(resource.text().substr(resource.text().find('-') + 1));
    return page ? std::max<std::int64_t>(page->value(), 1) : 1;
  }
  return api::isInBytes(resource) ? 1 << 20 : 1;
}

// The largest number from `low` to `high` that fits, given that `low` does.
std::int64_t largestThatFits(std::int64_t low, std::int64_t high, const std::function<bool(std::int64_t)>& fits) {
  while (low < high) {
    const std::int64_t middle = high - (high - low) / 2;
    if (fits(middle)) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

// Calls visit(path, resources) for each container that users can edit: not those that a webhook has added.
template <class Spec, class Visit>
void forOwnContainers(const Cycle& cycle, Spec& spec, Visit visit) {
  const api::PodTemplate* written = templateOf(cycle.cluster, cycle.pod);
  for (const auto& [list, field] : {std::pair(&api::PodSpec::containers, "spec/containers"),
                                    std::pair(&api::PodSpec::initContainers, "spec/initContainers")}) {
    for (api::Container& container : (spec.*list).edit()) {
      if (written != nullptr && std::ranges::count(*(written->spec.*list), container.name, &api::Container::name) == 0)
        continue;
      visit(Path(field) / Path::Named{container.name} / "resources", container.resources);
    }
  }
}

// The same, and for the pod's own resources.
template <class Visit>
void forAllResources(const Cycle& cycle, Visit visit) {
  api::PodSpec spec = cycle.pod.spec;
  forOwnContainers(cycle, spec, visit);
  visit(Path("spec/resources"), *spec.resources);
}

// Extended resources and huge pages cannot be overcommitted: their limit has to follow.
Ops requesting(const Path& resources, Symbol resource, const api::Quantity& amount) {
  Ops ops{Op::set(resources / "requests" / resource, toString(amount))};
  if (api::isScalarResource(resource)) ops.push_back(Op::set(resources / "limits" / resource, toString(amount)));
  return ops;
}

// 500 cpu for 500m, or 512Gi for 512Mi. Empty if the amount is one that someone may mean.
std::string inSmallerUnit(Symbol resource, const api::Quantity& amount, std::int64_t largestNode) {
  constexpr std::int64_t kLeastSlip = 100, kUsualStep = 50, kTimesTooLarge = 8;
  const std::string typed = toString(amount);
  if (amountOf(resource, amount) / kTimesTooLarge <= largestNode) return "";
  if (resource == api::kCpu)
    return amount.value() >= kLeastSlip && amount.value() % kUsualStep == 0 ? concat(amount.value(), 'm') : "";
  const std::int64_t gibibytes = amount.value() / (kMebibyte * 1024);
  if (resource != api::kMemory || gibibytes < kLeastSlip) return "";
  return typed.ends_with('G')   ? typed.substr(0, typed.size() - 1) + 'M'
         : typed.ends_with('i') ? concat(gibibytes, "Mi")
                                : "";
}

// A copy of a pod whose containers' requests for one resource can be capped.
class RequestCaps {
 public:
  RequestCaps(const Cycle& cycle, Symbol resource) : cycle_(cycle), resource_(resource), pod_(cycle.pod) {
    forOwnContainers(cycle, pod_.spec, [&](const Path& path, api::ResourceRequirements& resources) {
      const api::Quantity request = resources.requests.get(resource);
      if (!request.isZero()) asks_.push_back({path, &resources, request});
    });
  }

  // One cap for all, and then each container gets back what the total still allows. False if one would get nothing.
  bool fitWithin(std::int64_t most) {
    const std::int64_t step = stepOf(resource_);
    const auto fits = [&] { return totalOfContainers(pod_, resource_, cycle_.release) <= most; };
    const auto fitsWithAll = [&](std::int64_t steps) {
      for (Ask& ask : asks_) cap(ask, steps * step);
      return fits();
    };
    const std::int64_t shared = largestThatFits(0, most / step, fitsWithAll);
    if (shared == 0 || !fitsWithAll(shared)) return false;
    for (Ask& ask : asks_) {
      const auto fitsWith = [&](std::int64_t steps) {
        cap(ask, steps * step);
        return fits();
      };
      if (asks_.size() > 1 && isLowered(ask)) fitsWith(largestThatFits(shared, most / step, fitsWith));
    }
    return true;
  }

  Ops ops() const {
    Ops changes;
    for (const Ask& ask : asks_) {
      if (!isLowered(ask)) continue;
      std::ranges::move(requesting(ask.path, resource_, ask.resources->requests.get(resource_)),
                        std::back_inserter(changes));
    }
    return changes;
  }

  api::Pod& pod() { return pod_; }

 private:
  struct Ask {
    Path path;
    api::ResourceRequirements* resources;
    api::Quantity original;
  };

  void cap(Ask& ask, std::int64_t most) const {
    ask.resources->requests[resource_] = std::min(ask.original, quantityOf(resource_, most));
  }
  bool isLowered(const Ask& ask) const { return ask.resources->requests.get(resource_) != ask.original; }

  const Cycle& cycle_;
  Symbol resource_;
  api::Pod pod_;
  std::vector<Ask> asks_;
};

}  // namespace

void proposeLowerRequest(const Cycle& cycle, Symbol resource, std::int64_t most, Proposals& out) {
  RequestCaps caps(cycle, resource);
  if (most <= 0 || !caps.fitWithin(most)) return;
  Ops ops = caps.ops();
  api::Pod& pod = caps.pod();
  if (pod.spec.resources->requests.contains(resource)) {
    const std::int64_t room = most - requestIn(*pod.spec.overhead, resource);
    const api::Quantity request = quantityOf(resource, room - room % stepOf(resource));
    pod.spec.resources.edit().requests[resource] = request;
    std::ranges::move(requesting("spec/resources", resource, request), std::back_inserter(ops));
  }
  const std::int64_t lowered = requestIn(podRequests(pod, cycle.release), resource);
  const double kept =
      static_cast<double>(lowered) / static_cast<double>(cycle.cluster.footprint(cycle.podId).requests.get(resource));
  if (ops.empty()) return;
  Proposal proposal{Action::AskForLess,
                    concat("Lower ", resource, " to ", amountText(resource, lowered)),
                    {editing(cycle.cluster, cycle.podId, ops)},
                    1 - kept};
  // A pod runs with less cpu, only slower.
  proposal.unwise = resource != api::kCpu || kept < 0.5;
  if (proposal.unwise) {
    proposal.caution = concat("That is ", std::max(static_cast<int>(100 * kept), 1), "% of the ", resource,
                              " it asks for", resource == api::kMemory ? ": it may be killed if it uses more." : ".");
  }
  out.push_back(std::move(proposal));
}

Proposal askingForOther(const Cycle& cycle, Symbol resource, Symbol instead) {
  Ops ops;
  forAllResources(cycle, [&](const Path& path, const api::ResourceRequirements& resources) {
    for (const auto& [list, field] :
         {std::pair(&resources.requests, "requests"), std::pair(&resources.limits, "limits")}) {
      if (!list->contains(resource)) continue;
      ops.push_back(Op::remove(path / field / resource));
      if (!instead.empty()) ops.push_back(Op::set(path / field / instead, toString(list->get(resource))));
    }
  });
  Changes changes{editing(cycle.cluster, cycle.podId, ops)};
  if (!instead.empty()) return {Action::Respell, concat("Ask for ", instead, ", not ", resource), changes, 0.2};
  return {Action::AskForOther,           concat("Stop asking for ", resource), changes, 0.9,
          "Only if it can run without.", resource != api::kEphemeralStorage};
}

void proposeOtherUnit(const Cycle& cycle, Symbol resource, std::int64_t largestNode, Proposals& out) {
  Ops ops;
  std::string summary;
  forAllResources(cycle, [&](const Path& path, const api::ResourceRequirements& resources) {
    for (const auto& [list, field] :
         {std::pair(&resources.requests, "requests"), std::pair(&resources.limits, "limits")}) {
      const std::string meant = inSmallerUnit(resource, list->get(resource), largestNode);
      if (meant.empty()) return;
      ops.push_back(Op::set(path / field / resource, meant));
      if (summary.empty())
        summary = concat("Ask for ", meant, ' ', resource, ", not ", toString(list->get(resource)), ',');
    }
  });
  if (!ops.empty()) out.push_back({Action::Respell, summary, {editing(cycle.cluster, cycle.podId, ops)}, 0.1});
}

}  // namespace ksched::plugins
