#pragma once

#include "api/workloads.h"
#include "doc/reader.h"

namespace ksched::load {

// Knative's controller has the capacity of a pod in its environment, which is not kept. With the cursor on a
// Deployment's spec, this copies that one number to the annotation api::kPodCapacityAnnotation.
void notePodCapacity(doc::Reader& in, api::Deployment& deployment);

}  // namespace ksched::load
