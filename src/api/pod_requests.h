#pragma once

#include "api/pod.h"
#include "release/release.h"

namespace ksched::api {

struct RequestOptions {
  bool useStatus = false;     // count a resize in flight, as for a bound pod
  bool fillMissing = false;   // 100m and 200Mi for each container that lacks the request, as NodeResourcesFit scores
  bool skipPodLevel = false;  // leave out spec.resources
};

// A pod's total: containers, init containers, sidecars, pod-level requests and overhead.
ResourceList podRequests(const Pod& pod, const release::Release& release, RequestOptions options = {});

// What a bound pod counts for in NodeResourcesFit's score; only cpu and memory are meant.
ResourceList scoredUsage(const Pod& pod, const release::Release& release);

bool resizeIsInfeasible(const Pod& pod, const release::Release& release);

}  // namespace ksched::api
