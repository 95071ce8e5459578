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
  return {
      kindOf<api::LimitRange>({.shortNames = {"limits"}, .inDump = true}),
      kindOf<api::ResourceQuota>({.shortNames = {"quota"}, .inDump = true}),
      kindOf<api::RuntimeClass>({.inDump = true}),
  };
}

}  // namespace ksched::load
