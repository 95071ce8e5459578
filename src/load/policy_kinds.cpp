#include "api/policies.h"
#include "load/kind_of.h"

namespace ksched::load {

Fields<api::LimitRangeItem> fieldsOf(Of<api::LimitRangeItem>) {
  using T = api::LimitRangeItem;
  return {{"type", &T::type},
          {"max", &T::max},
          {"min", &T::min},
          {"default", &T::defaultLimit},
          {"defaultRequest", &T::defaultRequest},
          {"maxLimitRequestRatio", &T::maxLimitRequestRatio}};
}

Fields<api::LimitRange> fieldsOf(Of<api::LimitRange>) { return {{"spec.limits", &api::LimitRange::limits}}; }

Fields<api::ScopeRequirement> fieldsOf(Of<api::ScopeRequirement>) {
  using T = api::ScopeRequirement;
  return {{"scopeName", &T::scopeName}, Field<T>("operator", &T::op).required(), {"values", &T::values}};
}

Fields<api::ResourceQuota> fieldsOf(Of<api::ResourceQuota>) {
  using T = api::ResourceQuota;
  return {{"spec.hard", &T::hard},
          {"spec.scopes", &T::scopes},
          {"spec.scopeSelector.matchExpressions", &T::scopeSelector},
          {"status.used", &T::used}};
}

Fields<api::RuntimeClass> fieldsOf(Of<api::RuntimeClass>) {
  using T = api::RuntimeClass;
  return {{"overhead.podFixed", &T::overhead},
          {"scheduling.nodeSelector", &T::nodeSelector},
          {"scheduling.tolerations", &T::tolerations}};
}

Kinds policyKinds() {
  const auto isNew = [](const api::Pod& pod) { return !pod.stored && !pod.remade; };
  const auto namesRuntime = [](const api::Pod& pod) {
    return !pod.stored && !pod.remade && !pod.spec.runtimeClassName.empty();
  };
  return {
      kindOf<api::LimitRange>({.shortNames = {"limits"},
                               .inDump = true,
                               .gap = {.use = "which may refuse a new pod or fill in its requests",
                                       .forPod = isNew,
                                       .oftenHasNone = true}}),
      kindOf<api::ResourceQuota>({.shortNames = {"quota"},
                                  .inDump = true,
                                  .gap = {.use = "which may refuse a new pod", .forPod = isNew, .oftenHasNone = true}}),
      kindOf<api::RuntimeClass>(
          {.inDump = true, .gap = {.use = "which add to a new pod's requests and selectors", .forPod = namesRuntime}}),
  };
}

}  // namespace ksched::load
