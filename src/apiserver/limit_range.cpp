#include "apiserver/limit_range.h"

#include "apiserver/containers.h"
#include "apiserver/defaults.h"
#include "apiserver/usage.h"
#include "base/text.h"

namespace ksched::apiserver {
namespace {

void checkMinimums(const api::LimitRangeItem& item, const api::ResourceRequirements& used,
                   std::vector<std::string>& out) {
  for (const auto& [name, least] : item.min) {
    const std::string rule = concat("minimum ", name, " usage per ", item.type, " is ", toString(least));
    const api::Quantity* request = used.requests.find(name);
    const api::Quantity* limit = used.limits.find(name);
    if (request == nullptr) {
      out.push_back(rule + ".  No request is specified");
    } else if (*request < least) {
      out.push_back(concat(rule, ", but request is ", toString(*request)));
    } else if (limit != nullptr && *limit < least) {
      out.push_back(concat(rule, ", but limit is ", toString(*limit)));
    }
  }
}

void checkMaximums(const api::LimitRangeItem& item, const api::ResourceRequirements& used, bool needsLimit,
                   std::vector<std::string>& out) {
  for (const auto& [name, most] : item.max) {
    const std::string rule = concat("maximum ", name, " usage per ", item.type, " is ", toString(most));
    if (needsLimit && !used.limits.contains(name)) {
      out.push_back(rule + ".  No limit is specified");
    } else if (used.limits.get(name) > most) {
      out.push_back(concat(rule, ", but limit is ", toString(used.limits.get(name))));
    } else if (used.requests.get(name) > most) {
      out.push_back(concat(rule, ", but request is ", toString(used.requests.get(name))));
    }
  }
}

void checkRatios(const api::LimitRangeItem& item, const api::ResourceRequirements& used,
                 std::vector<std::string>& out) {
  for (const auto& [name, most] : item.maxLimitRequestRatio) {
    const std::string rule =
        concat(name, " max limit to request ratio per ", item.type, " is ", toString(most), ", but ");
    const api::Quantity request = used.requests.get(name);
    const api::Quantity limit = used.limits.get(name);
    if (request.isZero()) {
      out.push_back(rule + "no request is specified or request is 0");
    } else if (limit.isZero()) {
      out.push_back(rule + "no limit is specified or limit is 0");
    } else if (const double ratio = static_cast<double>(limit.nanos()) / static_cast<double>(request.nanos());
               ratio * 1000 > static_cast<double>(most.milliValue())) {
      out.push_back(concat(rule, "provided ratio is ", std::to_string(ratio)));
    }
  }
}

void checkItem(const api::LimitRangeItem& item, const api::ResourceRequirements& used, std::vector<std::string>& out) {
  checkMinimums(item, used, out);
  checkMaximums(item, used, /*needsLimit=*/true, out);
  checkRatios(item, used, out);
}

}  // namespace

void applyLimitRange(const api::LimitRange& range, api::PodSpec& spec) {
  // Of two items that name a resource, the later one counts.
  for (auto item = range.limits.rbegin(); item != range.limits.rend(); ++item) {
    if (item->type != "Container") continue;
    editContainers(spec, [&](api::Container& container) {
      fillFrom(container.resources.limits, item->defaultLimit);
      fillFrom(container.resources.requests, item->defaultRequest);
    });
  }
}

std::vector<std::string> checkLimitRange(const api::LimitRange& range, const api::Pod& pod,
                                         const release::Release& release) {
  std::vector<std::string> objections;
  for (const api::LimitRangeItem& item : range.limits) {
    if (item.type == "Container") {
      for (const api::Container& container : pod.spec.containers) checkItem(item, container.resources, objections);
      for (const api::Container& container : pod.spec.initContainers) checkItem(item, container.resources, objections);
    } else if (item.type == "Pod") {
      api::Pod bare = pod;
      bare.spec.overhead = {};
      checkItem(item, totalsOf(bare, release), objections);
    }
  }
  return objections;
}

std::vector<std::string> checkLimitRange(const api::LimitRange& range, const api::VolumeClaimSpec& claim) {
  std::vector<std::string> objections;
  for (const api::LimitRangeItem& item : range.limits) {
    if (item.type != "PersistentVolumeClaim") continue;
    checkMinimums(item, {.requests = claim.resources.requests}, objections);
    checkMaximums(item, {.requests = claim.resources.requests}, /*needsLimit=*/false, objections);
  }
  return objections;
}

}  // namespace ksched::apiserver
