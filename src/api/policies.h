#pragma once

#include <vector>

#include "api/object.h"
#include "api/resource_list.h"
#include "api/selector.h"
#include "api/taint.h"

// What admission reads to change or refuse a pod.
namespace ksched::api {

struct LimitRangeItem {
  Symbol type;  // Container, Pod or PersistentVolumeClaim
  ResourceList max;
  ResourceList min;
  ResourceList defaultLimit;  // `default`
  ResourceList defaultRequest;
  ResourceList maxLimitRequestRatio;
};

struct LimitRange : ObjectOf<LimitRange> {
  static constexpr Kind kKind{"v1", "LimitRange", "limitranges", true};

  std::vector<LimitRangeItem> limits;
};

struct ScopeRequirement {
  Symbol scopeName;
  SelectorOperator op = SelectorOperator::Exists;  // `operator`
  std::vector<Symbol> values;
};

struct ResourceQuota : ObjectOf<ResourceQuota> {
  static constexpr Kind kKind{"v1", "ResourceQuota", "resourcequotas", true};

  ResourceList hard;
  std::vector<Symbol> scopes;
  std::vector<ScopeRequirement> scopeSelector;
  ResourceList used;  // of the status
};

struct RuntimeClass : ObjectOf<RuntimeClass> {
  static constexpr Kind kKind{"node.k8s.io/v1", "RuntimeClass", "runtimeclasses", false};

  ResourceList overhead;  // overhead.podFixed
  Labels nodeSelector;    // of `scheduling`, as are the tolerations
  std::vector<Toleration> tolerations;
};

}  // namespace ksched::api
