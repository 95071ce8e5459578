#pragma once

#include "api/workloads.h"
#include "release/release.h"

namespace ksched::apiserver {

// Of both maxSurge and maxUnavailable.
constexpr api::CountOrPercent kDefaultDeploymentShare{.value = 25, .percent = true};

// What the API server fills in, rounds and drops in a workload's template.
void applyTemplateDefaults(api::PodSpec& spec, const release::Release& release);
// That, and what it fills in before any admission plugin sees the pod.
void applyDefaults(api::PodSpec& spec, const release::Release& release);
// Five minutes on a node that is not ready or unreachable, unless the pod says otherwise.
void addDefaultTolerations(api::PodSpec& spec);

// The manifest of any other kind as it would be stored; the object itself if nothing is missing.
api::ObjectPtr withDefaults(const api::ObjectPtr& object);

// Stands in for a template's hash. It depends on the workload's name alone, so that an expected file outlives a change
// to the template.
Symbol newRevision(const api::Object& workload);
// The labels that the API server gives a Job's template.
void addJobLabels(const api::Object& job, api::Labels& labels);

}  // namespace ksched::apiserver
