#pragma once

#include <string_view>

#include "base/symbol.h"

namespace ksched::api {

inline const Symbol kCpu{"cpu"};
inline const Symbol kMemory{"memory"};
inline const Symbol kEphemeralStorage{"ephemeral-storage"};
inline const Symbol kPods{"pods"};

inline const Symbol kHostnameLabel{"kubernetes.io/hostname"};
inline const Symbol kZoneLabel{"topology.kubernetes.io/zone"};
inline const Symbol kRegionLabel{"topology.kubernetes.io/region"};
inline const Symbol kBetaZoneLabel{"failure-domain.beta.kubernetes.io/zone"};
inline const Symbol kBetaRegionLabel{"failure-domain.beta.kubernetes.io/region"};
inline const Symbol kTemplateHashLabel{"pod-template-hash"};

inline constexpr std::string_view kRevisionAnnotation = "deployment.kubernetes.io/revision";

inline const Symbol kNodeNameField{"metadata.name"};  // the only key of matchFields
inline const Symbol kUnschedulableTaintKey{"node.kubernetes.io/unschedulable"};
inline const Symbol kUnreachableTaintKey{"node.kubernetes.io/unreachable"};
inline const Symbol kRevisionLabel{"controller-revision-hash"};

inline const Symbol kDefaultScheduler{"default-scheduler"};
inline const Symbol kDefaultNamespace{"default"};
inline const Symbol kSystemNamespace{"kube-system"};

inline const Symbol kDeletionCostAnnotation{"controller.kubernetes.io/pod-deletion-cost"};

}  // namespace ksched::api
