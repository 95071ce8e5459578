#include "plugins/resources/requests.h"

#include <algorithm>
#include <functional>

#include "base/json_string.h"
#include "evidence/actions.h"
#include "evidence/patch_text.h"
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

// A copy of a pod whose containers' requests for one resource can be capped.
class RequestCaps {
 public:
  RequestCaps(const Cycle& cycle, Symbol resource) : cycle_(cycle), resource_(resource), pod_(cycle.pod) {
    for (std::vector<api::Container>* list : {&pod_.spec.containers.edit(), &pod_.spec.initContainers.edit()}) {
      for (api::Container& container : *list) {
        const api::Quantity request = container.resources.requests.get(resource);
        if (!request.isZero()) asks_.push_back({&container, request});
      }
    }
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

  // Extended resources and huge pages cannot be overcommitted: their limit has to follow.
  std::vector<PodPatch::Request> finish() {
    std::vector<PodPatch::Request> changes;
    for (const Ask& ask : asks_) {
      if (!isLowered(ask)) continue;
      api::ResourceRequirements& resources = ask.container->resources;
      const api::Quantity request = resources.requests.get(resource_);
      const bool limitToo = api::isScalarResource(resource_);
      if (limitToo) resources.limits[resource_] = request;
      changes.push_back({ask.container->name, concat(resource_, '=', toString(request)), limitToo});
    }
    return changes;
  }

  api::Pod& pod() { return pod_; }

 private:
  struct Ask {
    api::Container* container;
    api::Quantity original;
  };

  void cap(Ask& ask, std::int64_t most) const {
    ask.container->resources.requests[resource_] = std::min(ask.original, quantityOf(resource_, most));
  }
  bool isLowered(const Ask& ask) const { return ask.container->resources.requests.get(resource_) != ask.original; }

  const Cycle& cycle_;
  Symbol resource_;
  api::Pod pod_;
  std::vector<Ask> asks_;
};

}  // namespace

void proposeLowerRequest(const Cycle& cycle, Symbol resource, std::int64_t most, Proposals& out) {
  RequestCaps caps(cycle, resource);
  if (most <= 0 || !caps.fitWithin(most)) return;
  PodPatch patch{.requests = caps.finish()};
  api::Pod& pod = caps.pod();
  if (pod.spec.resources->requests.contains(resource)) {
    const std::int64_t room = most - requestIn(*pod.spec.overhead, resource);
    const api::Quantity request = quantityOf(resource, room - room % stepOf(resource));
    pod.spec.resources.edit().requests[resource] = request;
    patch.operations.push_back({"/spec/resources/requests/" + pathStep(resource), jsonQuoted(toString(request))});
  }
  const std::int64_t lowered = requestIn(podRequests(pod, cycle.release), resource);
  const double kept =
      static_cast<double>(lowered) / static_cast<double>(cycle.cluster.footprint(cycle.podId).requests.get(resource));
  Proposal proposal{.action = kLowerRequest,
                    .summary = concat("Lower ", resource, " to ", amountText(resource, lowered)),
                    .size = 1 - kept,
                    .edits = {Put{std::make_shared<api::Pod>(pod)}},
                    .patch = std::move(patch),
                    .patched = cycle.podId};
  if (kept < 0.5) {
    proposal.risk = kept < 0.05 ? Risk::LastResort : Risk::Serious;
    proposal.size = 0.5 - kept;
    proposal.caution =
        concat("That is only ", std::max(static_cast<int>(100 * kept), 1), "% of the ", resource, " it asks for.");
  }
  out.push_back(std::move(proposal));
}

void proposeOtherResource(const Cycle& cycle, Symbol resource, Symbol instead, Proposals& out) {
  PodPatch patch;
  // A template may have only the limit, and a patch cannot remove what is absent: each list is written whole.
  const auto rewrite = [&](api::ResourceList& list, const std::string& path) {
    if (!list.contains(resource)) return;
    const api::Quantity amount = list.get(resource);
    list.erase(resource);
    if (!instead.empty()) list[instead] = amount;
    std::vector<std::string> entries;
    for (const auto& [name, quantity] : list)
      entries.push_back(concat(jsonQuoted(name.text()), ':', jsonQuoted(toString(quantity))));
    patch.operations.push_back({path, concat('{', join(entries, ","), '}')});
  };
  const auto rewriteAll = [&](std::vector<api::Container>& containers, std::string_view field) {
    for (std::size_t i = 0; i < containers.size(); ++i) {
      rewrite(containers[i].resources.requests, concat("/spec/", field, '/', i, "/resources/requests"));
      rewrite(containers[i].resources.limits, concat("/spec/", field, '/', i, "/resources/limits"));
    }
  };
  Put edit = edited(cycle.pod, [&](api::Pod& copy) {
    rewriteAll(copy.spec.containers.edit(), "containers");
    rewriteAll(copy.spec.initContainers.edit(), "initContainers");
  });
  out.push_back({.action = "other-resource",
                 .summary = instead.empty() ? concat("Stop asking for ", resource)
                                            : concat("Ask for ", instead, ", not ", resource),
                 .risk = instead.empty() ? Risk::Serious : Risk::Slight,
                 .size = 0.9,
                 .edits = {std::move(edit)},
                 .patch = std::move(patch),
                 .patched = cycle.podId});
}

}  // namespace ksched::plugins
